"""Where a frame differs from the last one, once the camera's own movement is allowed for."""

from dataclasses import dataclass

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Pixels

CELL = 16  # pixels. Change is judged for squares of this side.
_SHRINK = 4  # which also averages away grain
_LEAST_STEP = 8  # grey levels
_GRAIN_STEP = 4  # the least step in a noisy picture, in median differences
_LEAST_PIXELS = 2  # of a cell's, after shrinking
_MOVED = 0.03  # the share of changed cells from which the camera itself may have moved
_STILL = np.eye(2, 3)


@dataclass(frozen=True, eq=False)
class Change:
    cells: Booleans  # (rows, columns)
    motion: Floats  # (2, 3): from a place in the last frame to the same one in this


def shrunk(pixels: Pixels) -> Pixels:
    """In grey, and padded to whole cells."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    below, beside = (-side % CELL for side in grey.shape)
    grey = cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    for _ in range(_SHRINK // 2):  # halving has a fast path
        grey = cv2.resize(grey, None, None, 0.5, 0.5, cv2.INTER_AREA)
    return np.asarray(grey, np.uint8)


def change(before: Pixels | None, now: Pixels) -> Change:
    """Between two shrunk frames. With no frame before, or one of another size, all has changed."""
    if before is None or before.shape != now.shape:
        return Change(np.ones([side * _SHRINK // CELL for side in now.shape], bool), _STILL)
    cells = _changed_cells(cv2.absdiff(before, now))
    if cells.mean() > _MOVED and (motion := _camera_motion(before, now)) is not None:
        moved = cv2.warpAffine(before.astype(np.float32), motion, now.shape[::-1], borderValue=1e4)
        # An edge never lands exactly, so a pixel may match a blend with any of its neighbours.
        low, high = ((moved + extreme(moved, None)) / 2 for extreme in (cv2.erode, cv2.dilate))  # type: ignore[call-overload]
        level = now - np.float32(np.median((now - moved)[::4, ::4]))
        # What has just come into view is a thin rim, which `travel` accounts for as it adds up.
        steps = np.where(high > 255, 0, np.maximum(low - level, level - high))
        left = _changed_cells(steps, np.abs(level - moved))
        if left.sum() < cells.sum():
            return Change(left, motion * (1, 1, _SHRINK))
    return Change(cells, _STILL)


def travel(motion: Floats, pixels: Pixels) -> Floats:
    """(4, 2): how far that movement of the camera takes each corner of the frame."""
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * pixels.shape[1::-1]
    return np.asarray(corners @ motion[:, :2].T + motion[:, 2] - corners)


def _changed_cells(steps: cv2.typing.MatLike, grain: Floats | None = None) -> Booleans:
    usual = np.median((steps if grain is None else grain)[::4, ::4])
    least = np.clip(_GRAIN_STEP * usual, _LEAST_STEP, 2 * _LEAST_STEP)
    side = CELL // _SHRINK
    marked = (steps > least).astype(np.float32)
    shares = cv2.resize(marked, None, None, 1 / side, 1 / side, cv2.INTER_AREA)
    return np.asarray(shares * side**2 > _LEAST_PIXELS - 0.5)


def _camera_motion(before: Pixels, now: Pixels) -> Floats | None:
    """The shift, turn and zoom that most corners share."""
    corners = cv2.goodFeaturesToTrack(before, 80, 0.01, min(before.shape) / 12)
    if corners is None or len(corners) < 8:
        return None
    moved, found, _ = cv2.calcOpticalFlowPyrLK(before, now, corners, None, winSize=(15, 15))
    kept = found.ravel() > 0
    if kept.sum() < 8:
        return None
    motion, agree = cv2.estimateAffinePartial2D(corners[kept], moved[kept], ransacReprojThreshold=1)
    return None if motion is None or agree.sum() < len(corners) / 3 else np.asarray(motion, float)
