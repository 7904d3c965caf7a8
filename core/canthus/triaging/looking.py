"""Running the detector on only those parts of a frame where a face can have come or gone."""

from collections.abc import Iterable
from typing import TypeAlias

import cv2
import numpy as np

from canthus.arrays import Booleans, Pixels
from canthus.face.detector import Proposal
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.face.frame import CropFrame
from canthus.triaging.changes import CELL

Window: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom

# The detector finds faces from 16 pixels high, and one that can be searched is 27 or more.
USUAL_SCALE, LEAST_SCALE = 2 / 3, 0.5
BUDGET = 400_000  # pixels a frame, after shrinking. Where more have changed, they are shrunk more.
# The same for a look at the whole frame, the one chance for a small face that stands still.
THOROUGH_BUDGET = 1_400_000
_STEP = 96  # of a window's sides, since the network is slow to adapt to each new size
_MARGIN = 2  # cells around a change
_AROUND = 1.0  # face heights each way from where a known face is expected
_KNOWN_HEIGHT = 48  # pixels, to which a known face is shrunk


class FrameFinder(Finder):
    """The finder's two steps apart, since most frames need only the first."""

    def propose(self, pixels: Pixels, scale: float) -> list[Proposal]:
        """Of the faces that fit in those pixels."""
        return self._detector.propose(pixels, scale, largest=min(pixels.shape[:2]))

    def confirm(self, pixels: Pixels, frame: CropFrame, score: float) -> Face | None:
        return next(self._confirm(pixels, [(frame, score)], []), None)

    @classmethod
    def sharing(cls, finder: Finder) -> "FrameFinder":
        """It runs that finder's own networks."""
        shared = cls.__new__(cls)
        shared.__dict__ = vars(finder)
        return shared


def look(
    finder: FrameFinder,
    pixels: Pixels,
    changed: Booleans,
    known: Iterable[CropFrame],
    thorough: bool,
) -> tuple[list[Proposal], bool]:
    """The proposals, best first, and whether every change was seen in enough detail."""
    height, width = pixels.shape[:2]
    windows = [_rounded(window, width, height) for window in _windows(changed)]
    if thorough or sum(map(_area, windows)) > 0.7 * width * height:
        windows = [(0, 0, width, height)]
    affordable = (BUDGET / max(sum(map(_area, windows)), 1)) ** 0.5
    scale = USUAL_SCALE if affordable >= USUAL_SCALE else LEAST_SCALE
    if thorough or width * height <= BUDGET:
        scale = float(np.clip((THOROUGH_BUDGET / (width * height)) ** 0.5, USUAL_SCALE, 1))
    found = [each for window in windows for each in _propose(finder, pixels, window, scale)]
    for frame in known:
        if not any(_same_place(frame, other) for other, _ in found):
            reach = _AROUND * frame.height
            edges = np.add((frame.x, frame.y) * 2, (-reach, -reach, reach, reach))
            left, top, right, bottom = edges.clip(0, (width, height) * 2).astype(int).tolist()
            near = min(1, _KNOWN_HEIGHT / frame.height)
            found += _propose(finder, pixels, (left, top, right, bottom), near)
    distinct: list[Proposal] = []
    for frame, score in sorted(found, key=lambda proposal: -proposal[1]):
        if not any(_same_place(frame, other) for other, _ in distinct):
            distinct.append((frame, score))
    return distinct, scale >= USUAL_SCALE


def _windows(changed: Booleans) -> list[Window]:
    """Rectangles around the changes, none of which overlap."""
    marked = cv2.dilate(changed.astype(np.uint8), np.ones((2 * _MARGIN + 1,) * 2, np.uint8))
    while True:
        boxes, before = cv2.connectedComponentsWithStats(marked)[2][1:, :4], marked.sum()
        for x, y, across, down in boxes.tolist():
            marked[y : y + down, x : x + across] = 1
        if marked.sum() == before:
            edges = CELL * np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])
            return list(map(tuple, edges.tolist()))


def _rounded(window: Window, width: int, height: int) -> Window:
    """Grown to whole steps, within the frame."""
    start, stop, size = np.array(window[:2]), np.array(window[2:]), np.array((width, height))
    sides = np.minimum(np.maximum(-((start - stop) // _STEP), 3) * _STEP, size)
    start = np.clip((start + stop - sides) // 2, 0, size - sides)
    left, top, right, bottom = map(int, np.concatenate([start, start + sides]))
    return left, top, right, bottom


def _propose(finder: FrameFinder, pixels: Pixels, window: Window, scale: float) -> list[Proposal]:
    left, top, right, bottom = window
    if min(right - left, bottom - top) < CELL:
        return []
    part = pixels[top:bottom, left:right]
    # Down to a half, plain interpolation skips no pixel, and is far quicker than averaging.
    if (first := max(scale, LEAST_SCALE)) < 1:
        part = np.asarray(cv2.resize(part, None, None, first, first, cv2.INTER_LINEAR), np.uint8)
    return [
        (CropFrame(at.x / first + left, at.y / first + top, at.height / first, at.roll), score)
        for at, score in finder.propose(part, scale / first)
    ]


def _area(window: Window) -> int:
    return (window[2] - window[0]) * (window[3] - window[1])


def _same_place(one: CropFrame, other: CropFrame) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) < 0.35 * max(one.height, other.height))
