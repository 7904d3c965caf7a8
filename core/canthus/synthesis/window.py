"""What part of a face a picture frames."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.face.frame import crop

Region: TypeAlias = Literal["face", "periocular"]


@dataclass(frozen=True)
class RenderWindow:
    """Pixels. A frontal face's eyes are level and centred, `eye_distance` apart on `eye_row`."""

    width: int
    height: int
    eye_distance: float
    eye_row: float
    pivot_depth: float = 0.0  # the face turns about a point this many eye distances behind the eyes

    @property
    def origin(self) -> Floats:
        """Column and row of the point between the eyes."""
        return np.array([(self.width - 1) / 2, self.eye_row], np.float32)

    def resized(self, width: int, height: int) -> "RenderWindow":
        """The same part of the face, as large as fits in the middle of another size."""
        zoom = min(width / self.width, height / self.height)
        row = (height - 1) / 2 + zoom * (self.eye_row - (self.height - 1) / 2)
        return replace(
            self, width=width, height=height, eye_distance=zoom * self.eye_distance, eye_row=row
        )


WINDOWS: dict[Region, RenderWindow] = {
    "face": RenderWindow(128, 128, 38, 47, pivot_depth=0.3),
    "periocular": RenderWindow(128, 50, 52, 29),
}


def cut_out(pixels: Pixels, points: Floats, zoom: float) -> tuple[Pixels, Floats]:
    """The photo around `points` (n, 2), shrunk without aliasing if `zoom` is under 1, and the
    points' places in that."""
    size = np.array(pixels.shape[1::-1])
    margin = 2 / min(zoom, 1)
    axes = np.array(points.T, order="C")  # NumPy is slow along rows of two
    low = np.clip(axes.min(1) - margin, 0, size - 1).astype(int)
    high = np.clip(axes.max(1) + margin + 1, low + 1, size).astype(int)
    part = pixels[low[1] : high[1], low[0] : high[0]]
    shrunk = np.maximum(np.round((high - low) * min(zoom, 1)), 1)
    resized = cv2.resize(part, shrunk.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    places = (axes - low[:, None] + 0.5) * (shrunk / (high - low))[:, None] - 0.5
    return np.asarray(resized, np.uint8), places.astype(np.float32).T


def level_window(pixels: Pixels, face: Face, window: RenderWindow) -> Pixels:
    """The paper's window: the photo with its eyes levelled and scaled, and no turn undone."""
    left, right = face.eyes
    across = (right - left) / window.eye_distance
    axes = np.array([across, (-across[1], across[0])]).T
    to_photo = np.column_stack([axes, (left + right) / 2 - axes @ window.origin])
    return crop(pixels, to_photo, window.width, window.height)
