"""Placing the 79 points inside a frame, and judging whether it holds a face at all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from canthus.arrays import Pixels
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import LANDMARKER_SIDE, CropFrame, crop, inside, transform
from canthus.face.ranges import shipped_ranges
from canthus.runtime.network import Network, as_batch
from canthus_resources import FOLDER

SHARP = -1.5  # as `LandmarkFit.error`
AGREED = 0.025  # eye distances between two fits' points, on average


@dataclass(frozen=True, eq=False)
class LandmarkFit:
    face: Face
    # The mean logarithm of the points' expected errors: about -1.5 for a sharp portrait, 0 for a
    # profile, and over 0.5 where the points are a guess.
    error: float

    @cached_property
    def frame(self) -> CropFrame:
        return CropFrame.of(self.face.camera)


class Landmarker:
    def __init__(self, threads: int = 0, name: str = "landmarker") -> None:
        shape = (1, 3, LANDMARKER_SIDE, LANDMARKER_SIDE)
        self._network = Network(
            FOLDER / f"{name}.onnx", shape, threads=threads, ranges=shipped_ranges(name)
        )

    def fit(self, pixels: Pixels, frame: CropFrame, mirrored: bool = False) -> LandmarkFit:
        """With `mirrored`, the network sees the mirror image, which gives a second opinion."""
        to_photo = frame.to_photo()
        view = crop(pixels, to_photo, LANDMARKER_SIDE, LANDMARKER_SIDE)
        logit, (out,) = self._network(as_batch(view[:, ::-1] if mirrored else view))
        if mirrored:
            out = out[landmarks.MIRROR] * (-1, 1, 1, 1)
        points = transform(out[:, :2] * LANDMARKER_SIDE / 4 + (LANDMARKER_SIDE - 1) / 2, to_photo)
        confidence = float(0.5 + np.tanh(logit[0] / 2) / 2)
        face = Face(points.astype(np.float32), (out[:, 3] > 0) & inside(points, pixels), confidence)
        return LandmarkFit(face, float(out[:, 2].mean()))

    def fit_both_ways(self, pixels: Pixels, frame: CropFrame) -> LandmarkFit:
        """The mean of the fits to the photo and to its mirror image."""
        return _mean(self.fit(pixels, frame), self.fit(pixels, frame, mirrored=True))

    def refine(self, pixels: Pixels, rough: LandmarkFit) -> LandmarkFit:
        """As `fit_both_ways` in its frame. A sharp face's rough fit can serve as one of the two."""
        mirrored = self.fit(pixels, rough.frame, mirrored=True)
        apart = np.linalg.norm(mirrored.face.points - rough.face.points, axis=1).mean()
        settled = rough.error < SHARP and apart < AGREED * rough.face.camera.scale
        return _mean(rough if settled else self.fit(pixels, rough.frame), mirrored)


def _mean(first: LandmarkFit, second: LandmarkFit) -> LandmarkFit:
    one, other = first.face, second.face
    confidence = (one.confidence + other.confidence) / 2
    face = Face((one.points + other.points) / 2, one.visible & other.visible, confidence)
    return LandmarkFit(face, (first.error + second.error) / 2)
