"""The face finder: the detector proposes, and the landmarker confirms and places."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from canthus.arrays import Floats, Pixels
from canthus.errors import InputError
from canthus.face.choice import off_centre
from canthus.face.detector import Detector, Proposal
from canthus.face.face import Face
from canthus.face.frame import CropFrame, inside
from canthus.face.landmarker import SHARP, Landmarker, LandmarkFit
from canthus.face.profile import ProfileLandmarker, doubt
from canthus.face.shape import PROFILE
from canthus_resources import FOLDER

SEARCHED_AREA = 4e6  # pixels. A larger photo is searched at full size only if that finds nothing.
LEAST_SIDE = 200  # a smaller photo is enlarged to this, up to twice
LEAST_HEIGHT = 14  # pixels. Any blob can pass for a smaller face.
# The two networks' odds, multiplied. Faces far exceed this; ears, hair and leaves seldom reach it.
LEAST_ODDS = 1000
ASKEW_ODDS = 300_000  # for a face that is not the same way up as the photo's surest one
MAYBE_PROFILE = 40  # degrees of yaw, which the first landmarker reads too low
LEAST_CONFIDENCE = 0.9
LIKELY_SCORE = 0.7  # a proposal this good that the first landmarker refuses goes to the second
MOST_ERROR, DOUBTFUL_ERROR = 0.3, 0.9  # as `LandmarkFit.error`: beside other faces, and alone
DOUBTFUL_HEADS, HEAD_SHARE = 2, 0.25  # proposals tried, and their least share of the photo's side
CROWD = 4  # faces
CENTRAL = 0.2  # eye distances from the centre. A nearer face would overlap this one.
SURE_WAY_UP = 0.98  # a confidence that a whole face seldom gets when it is fitted upside down
SURE_SCORE = 0.8  # a proposal this good is also tried on its sides and upside down
# A portrait's face has at least this score, and this share of the photo's longer side.
PORTRAIT_SCORE, PORTRAIT_SHARE = 0.98, 0.3


class Finder:
    """With `second_detector`, the optional YuNet, for crowds and empty photos."""

    def __init__(self, second_detector: Path | None = None, threads: int = 0) -> None:
        self._detector = Detector(FOLDER / "detector.onnx", threads=threads)
        self._landmarker = Landmarker(threads)
        self._second_path, self._threads = second_detector, threads

    @cached_property
    def _profiles(self) -> ProfileLandmarker:
        """For the faces that the landmarker refuses, finds turned, or is unsure of."""
        return ProfileLandmarker(self._threads)

    @cached_property
    def _second(self) -> Detector | None:
        if self._second_path is None:
            return None
        return Detector(self._second_path, bgr=True, threads=self._threads)

    def find(self, pixels: Pixels, *, until_central: bool = False) -> list[Face]:
        """Every face, the largest first.

        With `until_central`, it stops at a face so near the photo's centre that none can be nearer.
        """
        faces = []
        for face in self._search(pixels):
            faces.append(face)
            if until_central and off_centre(face, pixels) < CENTRAL * face.camera.scale:
                break
        return sorted(faces, key=lambda face: -face.camera.scale)

    def _search(self, pixels: Pixels) -> Iterator[Face]:
        height, width = pixels.shape[:2]
        enlarged = float(np.clip(LEAST_SIDE / max(height, width), 1, 2))
        scale = min(enlarged, (SEARCHED_AREA / (height * width)) ** 0.5)
        taken: list[CropFrame] = []
        # A portrait's face shows at the coarsest level, so a caller who stops there saves the rest.
        stages = self._detector.propose_by_stages(pixels, scale)
        if (coarse := next(stages)) and (portrait := self._portrait(pixels, *coarse[0])):
            taken.append(CropFrame.of(portrait.camera))
            yield portrait
        yield from self._confirm(pixels, proposals := next(stages), taken)
        if not taken and scale < 1:
            yield from self._confirm(pixels, self._detector.propose(pixels, 1), taken)
        if (not taken or len(taken) >= CROWD) and self._second:
            yield from self._confirm(pixels, self._second.propose(pixels, scale), taken)
        if not taken:
            yield from self._doubtful(pixels, proposals)

    def place(self, pixels: Pixels, eyes: ArrayLike) -> Face:
        """The face with these eye centres, (2, 2), whether or not anything is detected there.

        They can come in either order. Where the photo does not show which way up the face is, it
        is not upside down, and on its side the first eye is the person's right.
        """
        eyes = np.asarray(eyes, float)
        if not inside(eyes, pixels).all():
            height, width = pixels.shape[:2]
            raise InputError(f"Both eyes must lie inside the photo, which is {width} x {height}.")
        if np.linalg.norm(eyes[1] - eyes[0]) < 3:
            raise InputError("The two eyes must be at least 3 pixels apart.")
        across, down = eyes[1] - eyes[0]
        if -across > abs(down):  # far likelier than a face that is upside down
            eyes = eyes[::-1]
        face, confidence = self._fit_eyes(pixels, eyes)
        if confidence < SURE_WAY_UP:
            turned, confidence = self._fit_eyes(pixels, eyes[::-1])
            if confidence > SURE_WAY_UP:
                return turned
        return face

    def _fit_eyes(self, pixels: Pixels, eyes: Floats) -> tuple[Face, float]:
        """With the first eye as the person's right; and how sure the network is of such a face."""
        from canthus.face.masm import fit_from_eyes

        face = fit_from_eyes(pixels, eyes)
        seen = self._landmarker.fit(pixels, CropFrame.of(face.camera)).face
        if seen.confidence > 0.5:  # where it sees no face, it cannot say what is covered either
            face = replace(face, visible=face.visible & seen.visible)
        elif self._profiles.confidence(pixels, CropFrame.of(face.camera)) < LEAST_CONFIDENCE:
            face = replace(face, confidence=seen.confidence)
        return face, seen.confidence

    def _portrait(self, pixels: Pixels, frame: CropFrame, score: float) -> Face | None:
        """A large, sharp and nearly frontal face. A finer level frames any other one better."""
        if score < PORTRAIT_SCORE or frame.height < PORTRAIT_SHARE * max(pixels.shape[:2]):
            return None
        if (rough := self._landmarker.fit(pixels, frame)).error > SHARP:
            return None
        fit = self._landmarker.refine(pixels, rough)
        return fit.face if _is_face(fit, score) and abs(fit.face.pose.yaw) < MAYBE_PROFILE else None

    def _confirm(
        self, pixels: Pixels, proposals: list[Proposal], taken: list[CropFrame]
    ) -> Iterator[Face]:
        """The new faces among the proposals. Their frames are added to `taken`."""
        for frame, score in proposals:
            if _overlaps(frame, taken):
                continue
            face = next(filter(None, self._tries(pixels, frame, score)), None)
            if not face or _overlaps(settled := CropFrame.of(face.camera), taken):
                continue
            askew = taken and math.cos(settled.roll - taken[0].roll) < 0.5
            if not askew or _reaches(ASKEW_ODDS, score, face.confidence):
                taken.append(settled)
                yield face

    def _tries(self, pixels: Pixels, frame: CropFrame, score: float) -> Iterator[Face | None]:
        yield self._settle(pixels, frame, score)
        if score > LIKELY_SCORE:
            fit = self._profiles.fit(pixels, frame)
            yield fit.face if _is_face(fit, score) and doubt(fit, pixels) < MOST_ERROR else None
        for quarters in (2, 1, 3) if score > SURE_SCORE else ():
            turned = replace(frame, roll=frame.roll + quarters * np.pi / 2)
            yield self._settle(pixels, turned, score, MOST_ERROR)

    def _settle(
        self, pixels: Pixels, frame: CropFrame, score: float, most_error: float = math.inf
    ) -> Face | None:
        """Fit roughly, and then again in the frame that this gives."""
        rough = self._landmarker.fit(pixels, frame)
        if rough.face.confidence < 0.1 or rough.frame.height < LEAST_HEIGHT:
            return None
        if not _is_face(fit := self._landmarker.refine(pixels, rough), score):
            return None
        if abs(fit.face.pose.yaw) > MAYBE_PROFILE or fit.error > MOST_ERROR:
            other = self._profiles.fit(pixels, frame)
            placed = other.error < max(fit.error, MOST_ERROR)
            if (
                placed
                and other.face.confidence > LEAST_CONFIDENCE
                and abs(other.face.pose.yaw) > PROFILE
            ):
                return replace(other.face, confidence=fit.face.confidence)
        return fit.face if fit.error < most_error else None

    def _doubtful(self, pixels: Pixels, proposals: list[Proposal]) -> Iterator[Face]:
        """In a photo with no sure face, the one that can be placed on a head that fills it."""
        height, width = pixels.shape[:2]
        heads = [frame for frame, _ in proposals if frame.height > HEAD_SHARE * min(height, width)]
        whole = CropFrame(width / 2, height / 2, 0.85 * min(height, width), 0)
        fits = (self._profiles.fit(pixels, head) for head in (*heads[:DOUBTFUL_HEADS], whole))
        best = min(fits, key=lambda fit: doubt(fit, pixels))
        most = DOUBTFUL_ERROR if heads else MOST_ERROR
        if doubt(best, pixels) < most and best.frame.height >= LEAST_HEIGHT:
            yield best.face


def _is_face(fit: LandmarkFit, score: float) -> bool:
    confidence, large = fit.face.confidence, fit.frame.height >= LEAST_HEIGHT
    return large and confidence >= LEAST_CONFIDENCE and _reaches(LEAST_ODDS, score, confidence)


def _reaches(odds: float, score: float, confidence: float) -> bool:
    return score * confidence >= odds * (1 - score) * (1 - confidence)


def _overlaps(frame: CropFrame, others: list[CropFrame]) -> bool:
    return any(
        math.hypot(frame.x - other.x, frame.y - other.y) < 0.35 * max(frame.height, other.height)
        for other in others
    )
