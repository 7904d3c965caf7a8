"""Joining one camera's pieces into tracks, where both their places and their faces agree."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from canthus.arrays import Floats
from canthus.triaging.likeness import Likeness
from canthus.triaging.material import LOOK_INTERVAL, Track
from canthus.triaging.views import best_and_varied, vector_of

LONGEST_GAP = 2.0  # seconds for which a face can be hidden
# How often a look-alike who took a face's place would pass for it: after a gap; at once; and at
# once while it moves on at its own speed with no one else near, which hardly any cut would give.
CHANCE_AFTER_GAP, CHANCE_AT_ONCE, CHANCE_IN_STRIDE = 0.005, 0.02, 0.5
CHANCE_IN_PASSING = 0.1  # the last, but with someone else near
_REACH, _DRIFT = 1.0, 1.5  # face heights from where it is expected, and more for each second
_SMOOTH, _EXACT = 0.5, 0.3  # face heights from there
_SAME_LOOK = 0.8  # a cosine that no two strangers of an unmeasured kind reached, in 33,000 pairs
_STRIDE = 0.8  # face heights a second


@dataclass(frozen=True)
class _Course:
    """How well a piece goes on from a track. Distances are in face heights."""

    gap: float  # seconds
    off: float  # from where it would be, had it stopped or gone on
    in_stride: bool

    @property
    def smooth(self) -> bool:
        return self.gap < 2.5 * LOOK_INTERVAL and self.off < _SMOOTH


@dataclass(eq=False)
class _OpenTrack:
    track: Track
    last: Track  # its latest piece


class Linker:
    """Give it each stretch's pieces in turn."""

    def __init__(self, likeness: Likeness, in_stride: float = CHANCE_IN_STRIDE) -> None:
        self._likeness, self._in_stride = likeness, in_stride
        self._open: list[_OpenTrack] = []
        self._ended: list[Track] = []

    @property
    def tracks(self) -> list[Track]:
        """So far, in order of their start."""
        tracks = [*self._ended, *(each.track for each in self._open)]
        return sorted(tracks, key=lambda track: (track.times[0], track.boxes[0, 0]))

    def finished_tracks(self) -> list[Track]:
        """Linked once more, since a track can show who it is where its first piece could not."""
        # A track's best view does not tell whether someone else was near as it began.
        again = Linker(self._likeness, CHANCE_IN_PASSING)
        again.add(self.tracks)
        return again.tracks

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
            (each, piece, course)
            for piece in pieces
            for each in self._open
            if (course := _course(each.track, piece))
        ]
        scores = self._likeness.of_pairs(
            [((*each.last.views, *each.track.views), piece.views) for each, piece, _ in pairs]
        )
        claims = Counter(end for *ends, course in pairs if course.off < _REACH for end in ends)
        margins = [
            self._margin(each, piece, course, claims[each] == claims[piece] == 1, score)
            for (each, piece, course), score in zip(pairs, scores)
        ]
        linked: set[Track | _OpenTrack] = set()
        for place in np.argsort(margins)[::-1]:
            each, piece, _ = pairs[place]
            if margins[place] >= 0 and not linked & {each, piece}:
                linked |= {each, piece}
                each.track, each.last = _joined(each.track, piece), piece
        self._open += (_OpenTrack(piece, piece) for piece in pieces if piece not in linked)

    def _margin(
        self, track: _OpenTrack, piece: Track, course: _Course, unrivalled: bool, scores: Floats
    ) -> float:
        """By how much the piece's claim to go on with the track exceeds what it needs."""
        if np.isnan(scores).all():
            return 0 if _goes_on_unscored(track, piece, course.smooth and unrivalled) else -1
        chance = CHANCE_AT_ONCE if course.smooth else CHANCE_AFTER_GAP
        if course.in_stride:
            alone = unrivalled and not piece.views[0].overlapped
            chance = self._in_stride if alone else CHANCE_IN_PASSING
        return float(np.nanmax(scores) + np.nanmean(scores)) / 2 - self._likeness.line(1, chance)


def _goes_on_unscored(track: _OpenTrack, piece: Track, only_it: bool) -> bool:
    """For faces whose scores mean nothing, because they are too poor or unusual in the same way.

    Args:
        only_it: the piece lies on the track's very course, and no other does.
    """
    poor = [each.views[0].quality.unsuitable for each in (track.track, piece)]
    if any(poor):
        # Faces that cannot be told apart go by their places alone. A usable face never joins
        # them, or one person could be handed on to the next through a poor stretch.
        return all(poor) and only_it
    return float(vector_of(track.last.views[0]) @ vector_of(piece.views[0])) > _SAME_LOOK


def _course(track: Track, piece: Track) -> _Course | None:
    """None if the piece cannot be where the track goes on."""
    gap = float(piece.times[0] - track.times[-1])
    recent, first = track.boxes[-4:], piece.boxes[0]
    if gap <= 0 or not 0.5 < (growth := first[3] / recent[-1, 3]) < 2:
        return None
    height = max(first[3], recent[-1, 3])
    centres, there = (
        (recent[:, :2] + recent[:, 2:] / 2) / height,
        (first[:2] + first[2:] / 2) / height,
    )
    speed = (centres[-1] - centres[0]) / max(track.times[-1] - track.times[-len(recent)], 1e-3)
    if len(recent) == 1 and len(piece.times) > 1:  # one sighting has no speed, so take the piece's
        last = piece.boxes[-1]
        speed = ((last[:2] + last[2:] / 2) / height - there) / np.ptp(piece.times)
    stopped, gone_on = np.linalg.norm(there - centres[-1] - [0 * speed, gap * speed], axis=1)
    if (off := float(min(stopped, gone_on))) > _REACH + _DRIFT * gap:
        return None
    moving = np.linalg.norm(speed) > _STRIDE and gone_on < min(_EXACT, stopped)
    return _Course(gap, off, bool(moving and gap < 1.5 * LOOK_INTERVAL and 0.8 < growth < 1.25))


def _joined(track: Track, piece: Track) -> Track:
    return Track(
        np.concatenate([track.times, piece.times]),
        np.concatenate([track.boxes, piece.boxes]),
        best_and_varied((*track.views, *piece.views)),
    )
