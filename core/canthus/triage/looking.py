"""Running the detector on only those parts of a frame where a face can have come or gone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

import cv2
import numpy as np

from canthus.arrays import Booleans, Pixels
from canthus.face.face import Face
from canthus.face.finder import SEARCHED_AREA, Finder
from canthus.face.frame import CropFrame
from canthus.triage.changes import CELL

Proposal: TypeAlias = tuple[CropFrame, float]  # with the detector's score
Window: TypeAlias = tuple[int, int, int, int]  # left, top, right and bottom

BUDGET = 500_000  # pixels a frame. Where more have changed, they are looked at smaller,
LEAST_SCALE = 0.5  # but never so small that a face that can be searched would be lost.
_MARGIN = 2  # cells around a change
_AROUND = 1.0  # face heights each way from where a known face is expected
_KNOWN_HEIGHT = 48  # pixels, to which a known face is shrunk


class FrameFinder(Finder):
    """The finder's two steps apart, since most frames need only the first."""

    def propose(self, pixels: Pixels, scale: float) -> list[Proposal]:
        return self._detector.propose(pixels, scale)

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
    """The proposals, best first, and whether every change was seen in full detail."""
    height, width = pixels.shape[:2]
    whole = (0, 0, width, height)
    windows = [whole] if thorough else _windows(changed, width, height)
    area = sum(map(_area, windows))
    if area > 0.7 * width * height:
        windows, area = [whole], width * height
    finest = min(1, (SEARCHED_AREA / (width * height)) ** 0.5)
    scale = finest if thorough else float(np.clip((BUDGET / max(area, 1)) ** 0.5, LEAST_SCALE, 1))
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
    return distinct, scale >= finest


def _windows(changed: Booleans, width: int, height: int) -> list[Window]:
    """Rectangles around the changes, none of which overlap."""
    marked = cv2.dilate(changed.astype(np.uint8), np.ones((2 * _MARGIN + 1,) * 2, np.uint8))
    while True:
        boxes, before = cv2.connectedComponentsWithStats(marked)[2][1:, :4], marked.sum()
        for x, y, across, down in boxes.tolist():
            marked[y : y + down, x : x + across] = 1
        if marked.sum() == before:
            return [
                (x * CELL, y * CELL, min((x + w) * CELL, width), min((y + h) * CELL, height))
                for x, y, w, h in boxes.tolist()
            ]


def _propose(finder: FrameFinder, pixels: Pixels, window: Window, scale: float) -> list[Proposal]:
    left, top, right, bottom = window
    if min(right - left, bottom - top) < CELL:
        return []
    return [
        (replace(frame, x=frame.x + left, y=frame.y + top), score)
        for frame, score in finder.propose(pixels[top:bottom, left:right], scale)
    ]


def _area(window: Window) -> int:
    return (window[2] - window[0]) * (window[3] - window[1])


def _same_place(one: CropFrame, other: CropFrame) -> bool:
    return bool(np.hypot(one.x - other.x, one.y - other.y) < 0.35 * max(one.height, other.height))
