"""Grouping tracks and photos by person: average linkage on the matcher's scores.

Two groups join when each is the other's best match and their mean score passes the cut. Only the
few nearest groups by the descriptor alone are scored, so the cost grows about as the faces do.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from canthus.arrays import Floats
from canthus.matchers.traits import shipped_cohort
from canthus.progress import Progress, Workflow
from canthus.triaging.company import seen_together
from canthus.triaging.likeness import Likeness, mean_score
from canthus.triaging.material import FaceView, Track
from canthus.triaging.views import vector_of

# The cut is what a face's best match among so many look-alikes reaches at this rate.
RATE, LEAST_COMPARISONS = 0.75, 400
FEW_VIEWS = 0.3  # what two single views need beyond it. A mean of many pairs is less of a fluke.
DECISIVE = 1.5  # beyond the cut: a few matches from there count, however low the mean
NEIGHBOURS = 5
MOST_SCORED = 8  # views that stand for a group
_LEAST_COSINE = 0.15  # no pair under it comes near the cut
_JITTER = 1e-3
_LARGE = 8  # tracks, and times another group's, from which one more hardly changes a group
_ROWS = 256  # groups whose neighbours are sought at once


@dataclass(eq=False)
class _Group:
    tracks: list[Track]
    views: list[FaceView]  # drawn evenly from its tracks
    mean: Floats  # of its tracks' centred vectors
    apart: set[Track]  # the tracks that one of its own is seen with
    scores: "dict[_Group, float]" = field(default_factory=dict)  # of the matches that pass the cut

    def take(self, other: "_Group") -> None:
        share = len(other.tracks) / (len(self.tracks) + len(other.tracks))
        count = max(round(share * MOST_SCORED), MOST_SCORED - len(self.views))
        theirs = _spread(other.views, count)
        self.views = _spread(self.views, MOST_SCORED - len(theirs)) + theirs
        self.mean = (1 - share) * self.mean + share * other.mean
        self.tracks += other.tracks
        self.apart |= other.apart


def cut(likeness: Likeness, faces: int) -> float:
    """It rises with the number of faces, since each is another chance of a look-alike."""
    return likeness.line(max(faces, LEAST_COMPARISONS), RATE)


def group(
    likeness: Likeness, tracks: Sequence[Track], earlier: Sequence[Sequence[Track]] = ()
) -> Workflow[list[list[Track]]]:
    """A track that is too poor to tell from others is a group by itself.

    Args:
        earlier: groups of some of the tracks, to build on. That is quicker, and less sure.
    """
    poor = [[track] for track in tracks if track.views[0].quality.unsuitable]
    usable = {track: set[Track]() for track in tracks if not track.views[0].quality.unsuitable}
    for one, other in seen_together(usable):
        usable[one].add(other)
        usable[other].add(one)
    kept = (part for each in earlier if (part := [track for track in each if track in usable]))
    groups = [_group_of(part, usable) for part in kept]
    placed = {track for each in groups for track in each.tracks}
    fresh = [_group_of([track], usable) for track in usable if track not in placed]
    groups += fresh
    line = cut(likeness, len(usable))
    while fresh:
        means = np.array([each.mean for each in groups])
        for start in range(0, len(fresh), _ROWS):
            yield Progress("Grouping the faces")
            _score_neighbours(likeness, fresh[start : start + _ROWS], groups, means, line)
        groups, fresh = _join_best(groups)
    return [each.tracks for each in groups] + poor


def _group_of(tracks: list[Track], company: dict[Track, set[Track]]) -> _Group:
    views = [view for track in tracks for view in track.views]
    centred = np.array(list(map(vector_of, views))) - shipped_cohort().centre
    mean = (centred / np.linalg.norm(centred, axis=1, keepdims=True)).mean(0)
    apart = {other for track in tracks for other in company[track]}
    return _Group(tracks, _spread(views, MOST_SCORED), mean, apart)


def _spread(views: list[FaceView], count: int) -> list[FaceView]:
    count = min(count, len(views))
    return [views[place * len(views) // count] for place in range(count)]


def _score_neighbours(
    likeness: Likeness, fresh: list[_Group], groups: list[_Group], means: Floats, line: float
) -> None:
    cosines = np.array([each.mean for each in fresh]) @ means.T
    pairs, random = [], np.random.default_rng(len(groups))
    for one, row in zip(fresh, cosines):
        near = np.flatnonzero(row > _LEAST_COSINE)
        if len(near) > (most := NEIGHBOURS + 1 + len(one.apart)):
            # Among copies of one photo, not all may choose the same few.
            jittered = row[near] + _JITTER * random.random(len(near), np.float32)
            near = near[np.argpartition(-jittered, most)[:most]]
        others = (groups[place] for place in near[np.argsort(-row[near], stable=True)])
        allowed = (g for g in others if g is not one and one.apart.isdisjoint(g.tracks))
        pairs += [(one, other) for other in islice(allowed, NEIGHBOURS) if other not in one.scores]
    scores = likeness.of_pairs([(one.views, other.views) for one, other in pairs])
    for (one, other), each in zip(pairs, scores):
        score = max(mean_score(each), _surest(each) - DECISIVE)
        if score > line + FEW_VIEWS / each.size:
            one.scores[other] = other.scores[one] = score


def _surest(scores: Floats) -> float:
    """What two views of each side reach, so that one misplaced view cannot join two people."""
    known = np.nan_to_num(scores, nan=-1e9)
    if min(known.shape) == 1:
        return float(known.max())
    return float(min(np.sort(known.max(side))[-2] for side in (0, 1)))


def _join_best(groups: list[_Group]) -> tuple[list[_Group], list[_Group]]:
    """All the groups after a round, and those whose neighbours must be sought again."""
    best = {each: max(each.scores.values()) for each in groups if each.scores}
    sizes = {each: len(each.tracks) for each in best}
    grown: dict[_Group, None] = {}
    gone: set[_Group] = set()
    for one in sorted(best, key=lambda each: (-best[each], sizes[each])):
        for other in (g for g, score in one.scores.items() if score == best[one]):
            mutual = other not in grown and best[other] == best[one]
            # A large group takes many small ones in a round, which saves as many rounds.
            large = other in grown and sizes[other] >= _LARGE * sizes[one]
            free = one not in grown and gone.isdisjoint((one, other))
            if free and (mutual or large) and one.apart.isdisjoint(other.tracks):
                other.take(one)
                grown[other] = None
                gone.add(one)
    changed, fresh = gone | grown.keys(), list(grown)
    for each in best:
        each.scores = {g: s for g, s in each.scores.items() if changed.isdisjoint((each, g))}
        if each not in changed and not each.scores:
            fresh.append(each)
    return [each for each in groups if each not in gone], fresh
