"""Joining one camera's pieces into tracks, where both their places and their faces agree."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from canthus.arrays import Floats
from canthus.triage.likeness import Likeness
from canthus.triage.material import LOOK_INTERVAL, Track
from canthus.triage.views import best_and_varied

LONGEST_GAP = 2.0  # seconds for which a face can be hidden
# How often a look-alike who took a face's place would pass for it: at once, and after a gap.
CHANCE_AT_ONCE, CHANCE_AFTER_GAP = 0.03, 0.005
_REACH, _DRIFT = 1.0, 1.5  # face heights from where it is expected, and more for each second
_SMOOTH = 0.5  # face heights


@dataclass(eq=False)
class _OpenTrack:
    track: Track
    last: Track  # its latest piece


class Linker:
    """Give it each stretch's pieces in turn."""

    def __init__(self, likeness: Likeness) -> None:
        self._likeness = likeness
        self._open: list[_OpenTrack] = []
        self._ended: list[Track] = []

    @property
    def tracks(self) -> list[Track]:
        """So far, in order of their start."""
        tracks = [*self._ended, *(each.track for each in self._open)]
        return sorted(tracks, key=lambda track: (track.times[0], track.boxes[0, 0]))

    def add(self, pieces: Iterable[Track]) -> None:
        ordered = sorted(pieces, key=lambda piece: (piece.times[0], piece.boxes[0, 0]))
        for start, together in groupby(ordered, lambda piece: float(piece.times[0])):
            over = [each for each in self._open if each.track.times[-1] < start - LONGEST_GAP]
            self._ended += (each.track for each in over)
            self._open = [each for each in self._open if each not in over]
            self._link(list(together))

    def _link(self, pieces: list[Track]) -> None:
        """They all start in one frame."""
        pairs = [
            (each, piece, off)
            for piece in pieces
            for each in self._open
            if (off := _off_course(each.track, piece)) is not None
        ]
        scores = self._likeness.of_pairs(
            [((*each.last.views, *each.track.views), piece.views) for each, piece, _ in pairs]
        )
        margins = [self._margin(*pair, score) for pair, score in zip(pairs, scores)]
        linked: set[Track | _OpenTrack] = set()
        for place in np.argsort(margins)[::-1]:
            each, piece, _ = pairs[place]
            if margins[place] >= 0 and not linked & {each, piece}:
                linked |= {each, piece}
                each.track, each.last = _joined(each.track, piece), piece
        self._open += (_OpenTrack(piece, piece) for piece in pieces if piece not in linked)

    def _margin(self, each: _OpenTrack, piece: Track, off: float, scores: Floats) -> float:
        """By how much the piece's claim to go on with the track exceeds what it needs."""
        gap = piece.times[0] - each.track.times[-1]
        smooth = gap < 2.5 * LOOK_INTERVAL and off < _SMOOTH
        if np.isnan(scores).all():
            # Faces that cannot be told apart go by their places alone. A usable face never joins
            # them, or one person could be handed on to the next through a poor stretch.
            both_poor = all(t.views[0].quality.unsuitable for t in (each.track, piece))
            return 1e-3 * (_SMOOTH - off) if smooth and both_poor else -1
        line = self._likeness.line(1, CHANCE_AT_ONCE if smooth else CHANCE_AFTER_GAP)
        return float(np.nanmax(scores) + np.nanmean(scores)) / 2 - line


def _off_course(track: Track, piece: Track) -> float | None:
    """In face heights, or None if the piece cannot be where the track goes on."""
    gap = float(piece.times[0] - track.times[-1])
    recent, first = track.boxes[-4:], piece.boxes[0]
    if gap <= 0 or not 0.5 < first[3] / recent[-1, 3] < 2:
        return None
    centres, there = recent[:, :2] + recent[:, 2:] / 2, first[:2] + first[2:] / 2
    speed = (centres[-1] - centres[0]) / max(track.times[-1] - track.times[-len(recent)], 1e-3)
    expected = np.array([centres[-1], centres[-1] + gap * speed])
    off = float(np.linalg.norm(expected - there, axis=1).min() / max(first[3], recent[-1, 3]))
    return off if off < _REACH + _DRIFT * gap else None


def _joined(track: Track, piece: Track) -> Track:
    return Track(
        np.concatenate([track.times, piece.times]),
        np.concatenate([track.boxes, piece.boxes]),
        best_and_varied((*track.views, *piece.views)),
    )
