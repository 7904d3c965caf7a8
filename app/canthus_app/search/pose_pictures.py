"""Synthesized views as the Poses panel shows them. Each picture says what it is in its pixels."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.matchers.spartans.walsh import walsh_picture
from canthus.synthesis.model import FaceModel
from canthus.synthesis.render import MAX_PITCH, MAX_YAW, render
from canthus.synthesis.stamp import stamp
from canthus.synthesis.window import WINDOWS, Region, RenderWindow
from canthus.synthesis.yaw_range import YawRange
from canthus_app.widgets.pictures import filled, oversampling, reduced, shade

Look: TypeAlias = Literal["face", "periocular", "walsh", "depth"]

LOOKS: dict[Look, str] = {
    "face": "Face",
    "periocular": "Periocular",
    "walsh": "Walsh LBP",
    "depth": "Depth",
}
PITCHES = (MAX_PITCH, 0.0, -MAX_PITCH)
GUTTER = 2
# The face fills more of its picture here than in the matchers' window.
_FRAMES: dict[Region, RenderWindow] = {
    **WINDOWS,
    "face": RenderWindow(128, 128, 44, 47, pivot_depth=0.3),
}
_NEAREST, _FARTHEST = -0.7, 1.3  # eye distances behind the eyes


@dataclass(frozen=True, eq=False)
class PosePainter:
    model: FaceModel
    look: Look
    ground: tuple[int, int, int]  # beside the face

    @property
    def region(self) -> Region:
        return "periocular" if self.look in ("periocular", "walsh") else "face"

    @property
    def yaws(self) -> Floats:
        """Those of the grid that the photo can give."""
        every = np.linspace(-MAX_YAW, MAX_YAW, 7 if self.region == "face" else 5)
        return np.array([yaw for yaw in every if yaw in YawRange.of(self.model.yaw)])

    def view(self, yaw: float, pitch: float, width: int, height: int) -> Pixels:
        return stamp(self._picture(yaw, pitch, width, height))

    def sheet(self, width: int, height: int) -> Pixels:
        """Every yaw at every pitch, in equal cells."""
        cell = width // max(len(self.yaws), 3), height // len(PITCHES)
        sheet = np.vstack(
            [
                np.hstack([self._picture(yaw, pitch, *cell) for yaw in self.yaws])
                for pitch in PITCHES
            ]
        )
        corner = sheet[:, : 2 * width // 5]  # the word grows with what it is stamped on
        corner[:] = stamp(corner)
        return sheet

    def _picture(self, yaw: float, pitch: float, width: int, height: int) -> Pixels:
        """The view in the middle of a picture of that size."""
        window = _FRAMES[self.region]
        zoom = min((width - 2 * GUTTER) / window.width, (height - 2 * GUTTER) / window.height)
        wide, high = int(zoom * window.width), int(zoom * window.height)
        fine = oversampling(wide, high)
        view = render(self.model, yaw, pitch, window, (fine * wide, fine * high))
        pixels = walsh_picture(view.pixels) if self.look == "walsh" else view.pixels
        if self.look == "depth":
            pixels = _relief(view.depth, fine * zoom * window.eye_distance)
        face = np.isfinite(view.depth).view(np.uint8)
        pixels = np.asarray(cv2.copyTo(pixels, face, filled(fine * wide, fine * high, self.ground)))
        picture = filled(width, height, self.ground)
        left, top = (width - wide) // 2, (height - high) // 2
        picture[top : top + high, left : left + wide] = reduced(pixels, wide, high)
        return picture


def _relief(depth: Floats, eye_distance: float) -> Pixels:
    """Nearer is yellower, and a light from the upper left brings out the shape."""
    down, across = np.gradient(depth)
    light = 0.85 + 0.15 * np.tanh(np.nan_to_num(down + across) * -eye_distance)
    nearness = (_FARTHEST - np.nan_to_num(depth)) / (_FARTHEST - _NEAREST)
    return np.asarray(shade(nearness) * light[..., None], np.uint8)
