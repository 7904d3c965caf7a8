"""Proposing where faces may be, at every size. The landmarker has the last word."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.frame import GREY, CropFrame
from canthus.runtime.network import Network, as_batch

STRIDES = (8, 16, 32)
LEAST_SCORE = 0.4
PYRAMID_STEP = 4  # one level finds faces from about 16 to 180 pixels high
WHOLE_SIDE = 88  # at the coarsest level, which finds a face that fills or overflows the photo
WHOLE_MARGIN = 20
TILE = 2048  # bounds the memory that a large photo takes
TILE_OVERLAP = 192

Proposal: TypeAlias = tuple[CropFrame, float]  # with its score


@dataclass(frozen=True, eq=False)
class _Level:
    pixels: Pixels
    stretch: Floats  # the photo's pixels in one of these, across and down
    coarsest: bool


class Detector:
    """Runs a network with YuNet's outputs: scores, a box and five points for each cell."""

    def __init__(self, path: Path, *, bgr: bool = False, threads: int = 0) -> None:
        # A network is slow to adapt to another size, so the coarsest level has its own.
        self._fine = Network(path, (1, 3, -1, -1), threads=threads)
        self._coarse = Network(path, (1, 3, -1, -1), threads=threads)
        self._channels = slice(None, None, -1 if bgr else 1)

    def propose(self, pixels: Pixels, finest: float, largest: float = np.inf) -> list[Proposal]:
        """Frames and their scores, best first. `finest` is the largest scale to look at.

        Faces that are more than `largest` pixels high may be missed, which is quicker.
        """
        return _distinct([self._look(level) for level in _pyramid(pixels, finest, largest)])

    def propose_by_stages(self, pixels: Pixels, finest: float) -> Iterator[list[Proposal]]:
        """First those of the coarsest level, which is quick, and then all that `propose` gives."""
        *finer, coarsest = _pyramid(pixels, finest, np.inf)
        yield _distinct([coarse := self._look(coarsest)])
        yield _distinct([*map(self._look, finer), coarse])

    def _look(self, level: _Level) -> Floats:
        rows = np.concatenate(list(self._tiles(level.pixels, level.coarsest)))
        rows[:, :2] = rows[:, :2] * level.stretch - 0.5
        rows[:, 2] *= level.stretch.mean()
        return rows

    def _tiles(self, pixels: Pixels, coarsest: bool) -> Iterator[Floats]:
        network, margin = (self._coarse, WHOLE_MARGIN) if coarsest else (self._fine, 0)
        starts = (range(0, max(n - TILE_OVERLAP, 1), TILE - TILE_OVERLAP) for n in pixels.shape[:2])
        for top, left in product(*starts):
            tile = pixels[top : top + TILE, left : left + TILE]
            below, beside = (margin + -(n + 2 * margin) % STRIDES[-1] for n in tile.shape[:2])
            padded = cv2.copyMakeBorder(
                tile, margin, below, margin, beside, cv2.BORDER_CONSTANT, value=GREY
            )
            rows = self._decode(network, np.asarray(padded, np.uint8))
            rows[:, :2] += (left - margin, top - margin)
            yield rows

    def _decode(self, network: Network, pixels: Pixels) -> Floats:
        """(n, 5): x, y, height, roll and score."""
        outputs, found = network(as_batch(pixels[..., self._channels])), [np.empty((0, 5))]
        for level, stride in enumerate(STRIDES):
            kind, presence, boxes, points = (output[0] for output in outputs[level :: len(STRIDES)])
            scores = np.sqrt(kind[:, 0] * presence[:, 0])
            if not len(cells := np.flatnonzero(scores > LEAST_SCORE)):
                continue
            corners = np.column_stack(np.divmod(cells, pixels.shape[1] // stride)[::-1])
            boxes, points = boxes[cells], points[cells].reshape(-1, 5, 2)
            down = points[:, 3:].sum(1) - points[:, :2].sum(1)  # from the eyes to the mouth
            place = stride * np.column_stack([corners + boxes[:, :2], np.exp(boxes[:, 3])])
            roll = np.arctan2(-down[:, 0], down[:, 1])
            found.append(np.column_stack([place, roll, scores[cells]]))
        return np.concatenate(found)


def _pyramid(pixels: Pixels, scale: float, largest: float) -> Iterator[_Level]:
    """From the finest level to the coarsest."""
    size = np.array(pixels.shape[1::-1])
    level, coarsest = pixels, False
    while not coarsest:
        coarsest = scale * size.max() < 1.7 * WHOLE_SIDE
        wanted = np.maximum(size * (WHOLE_SIDE / size.max() if coarsest else scale), 1)
        finer = _resize(level, *np.round(wanted).astype(int).tolist())
        level = finer if len(finer) < len(level) else level
        yield _Level(finer, size / finer.shape[1::-1], coarsest)
        if scale * largest < 200:  # this level finds them
            return
        scale /= PYRAMID_STEP


def _distinct(levels: list[Floats]) -> list[Proposal]:
    """Best first, without those that lie on a better one."""
    rows = np.concatenate(levels)
    rows = rows[np.argsort(-rows[:, 4])]
    proposals = []
    while len(rows):
        x, y, height, roll, score = rows[0].tolist()
        proposals.append((CropFrame(x, y, height, roll), score))
        near = np.hypot(rows[:, 0] - x, rows[:, 1] - y) < 0.4 * np.maximum(rows[:, 2], height)
        rows = rows[~(near & (np.abs(np.log(rows[:, 2] / height)) < 0.7))]
    return proposals


def _resize(pixels: Pixels, width: int, height: int) -> Pixels:
    if (height, width) == pixels.shape[:2]:
        return pixels
    method = cv2.INTER_AREA if width < pixels.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)
