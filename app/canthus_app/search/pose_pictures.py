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
from canthus.synthesis.window import WINDOWS, Region, Window
from canthus_app.widgets.pictures import shade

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
_FRAMES: dict[Region, Window] = {**WINDOWS, "face": Window(128, 128, 44, 47, pivot_depth=0.3)}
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
        return np.linspace(-MAX_YAW, MAX_YAW, 7 if self.region == "face" else 5)

    def view(self, yaw: float, pitch: float, width: int, height: int) -> Pixels:
        """One view, as large as fits in that size."""
        return stamp(self._picture(yaw, pitch, width, height))

    def sheet(self, width: int, height: int) -> Pixels:
        """Every yaw at every pitch, in equal cells."""
        cell = width // len(self.yaws) - GUTTER, height // len(PITCHES) - GUTTER
        cells = np.array([[self._picture(y, p, *cell) for y in self.yaws] for p in PITCHES])
        rows, columns, high, wide, _ = cells.shape
        sheet = np.full((rows, columns, high + GUTTER, wide + GUTTER, 3), self.ground, np.uint8)
        sheet[:, :, GUTTER // 2 : -GUTTER // 2, GUTTER // 2 : -GUTTER // 2] = cells
        return stamp(np.hstack(list(np.hstack(list(sheet)))))

    def _picture(self, yaw: float, pitch: float, width: int, height: int) -> Pixels:
        window = _FRAMES[self.region]
        zoom = min(width / window.width, height / window.height)
        size = max(int(zoom * window.width), 8), max(int(zoom * window.height), 8)
        view = render(self.model, yaw, pitch, window, size)
        pixels = view.pixels
        if self.look == "walsh":
            pixels = walsh_picture(pixels)
        elif self.look == "depth":
            nearness = np.interp(np.nan_to_num(view.depth), (_NEAREST, _FARTHEST), (1, 0))
            pixels = shade(nearness)
        cover = cv2.GaussianBlur(np.isfinite(view.depth).astype(np.float32), (3, 3), 0.7)
        ground = np.full_like(pixels, self.ground)
        cover = np.maximum(2 * cover - 1, 0)  # a soft edge that stays within the face
        return np.asarray(cv2.blendLinear(pixels, ground, cover, 1 - cover), np.uint8)
