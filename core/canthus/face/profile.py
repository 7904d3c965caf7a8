"""Placing profiles, views from above and very poor faces, with a landmarker trained on those."""

import math
from collections.abc import Iterator

from canthus.arrays import Pixels
from canthus.face.frame import CropFrame, inside
from canthus.face.landmarker import Landmarker, LandmarkFit

SETTLED = -0.3  # an error under which no other start is tried
LEAST_HEAD = 40  # pixels. Other starts are not tried in a smaller frame.
# The detector often frames a turned head whole, and the face is then at one side of it. These are
# such places: across, down and the face's height, in the head's height, and its tilt in radians.
_PLACES = ((0.3, 0.12, 0.7, 0.0), (0.3, 0.3, 0.55, 0.4))


class ProfileLandmarker:
    def __init__(self, threads: int = 0) -> None:
        self._landmarker = Landmarker(threads, "profile_landmarker")

    def fit(self, pixels: Pixels, head: CropFrame) -> LandmarkFit:
        """The surest fit from anywhere in this frame, however unsure that is."""
        fits = [self._from(pixels, head)]
        if fits[0].error > SETTLED and head.height >= LEAST_HEAD:
            fits += [self._from(pixels, start) for start in _starts(head)]
        best = min(fits, key=lambda fit: doubt(fit, pixels))
        return self._landmarker.fit_both_ways(pixels, best.frame)

    def confidence(self, pixels: Pixels, frame: CropFrame) -> float:
        """That this very frame holds a face."""
        return self._landmarker.fit(pixels, frame).face.confidence

    def _from(self, pixels: Pixels, start: CropFrame) -> LandmarkFit:
        return self._landmarker.fit(pixels, self._landmarker.fit(pixels, start).frame)


def doubt(fit: LandmarkFit, pixels: Pixels) -> float:
    """The error, and more for a face that overflows the photo, as one laid on a whole head does."""
    outside = 1 - inside(fit.face.points, pixels).mean()
    return float(fit.error + 2 * (1 - fit.face.confidence) + 2 * outside)


def _starts(head: CropFrame) -> Iterator[CropFrame]:
    """The detector's tilt of a profile is unsure, so only a clear quarter turn is believed."""
    quarters = round(head.roll / (math.pi / 2))
    turned = abs(head.roll - quarters * math.pi / 2) < 0.3
    upright = quarters * math.pi / 2 if turned else 0.0
    axes = head.height * complex(math.cos(upright), math.sin(upright))
    for across, down, height, tilt in _PLACES:
        for side in (-1, 1):
            shift = axes * complex(side * across, down)
            x, y = head.x + shift.real, head.y + shift.imag
            yield CropFrame(x, y, height * head.height, upright + side * tilt)
