"""How alike two sets of views are, on the matcher's scale for strangers."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.matchers.allowance import unmeasured
from canthus.matchers.sample import stack
from canthus.matchers.traits import Traits
from canthus.triaging.material import FaceView

Views: TypeAlias = Sequence[FaceView]

_BLOCK = 96  # views a side. Scoring a block all against all is far quicker than pair by pair.


class Likeness:
    def __init__(self, engine: Engine) -> None:
        matcher = engine.matcher()
        self.matcher = matcher if matcher.stranger_scores else matcher.lender or matcher

    def line(self, comparisons: float, rate: float) -> float:
        """What the best of so many look-alikes reaches at that rate."""
        strangers = self.matcher.strangers("clean")
        assert strangers
        return float(strangers.floor(comparisons, rate))

    def scores(self, one: Views, other: Views) -> Floats:
        """(N, M): the mean of both directions, less the allowance for shared handicaps.

        It is NaN where nothing is known of how high such strangers score.
        """
        a, b = ([view.sample for view in views] for views in (one, other))
        score, kinds = self.matcher.score, self.matcher.kinds
        scores = (score(a, stack(b, kinds)) + score(b, stack(a, kinds)).T) / 2
        return np.where(unmeasured(Traits.of_all(a), Traits.of_all(b)) == 0, scores, np.nan)

    def of_pairs(self, pairs: Sequence[tuple[Views, Views]]) -> list[Floats]:
        """`scores` for each pair."""
        found = []
        for block in _blocks(pairs):
            rows, columns = (
                {
                    view: place
                    for place, view in enumerate({v: 0 for pair in block for v in pair[s]})
                }
                for s in (0, 1)
            )
            scores = self.scores(list(rows), list(columns))
            for one, other in block:
                found.append(scores[[rows[v] for v in one]][:, [columns[v] for v in other]])
        return found


def mean_score(scores: Floats) -> float:
    """Over the measured pairs; minus infinity if there is none."""
    measured = scores[~np.isnan(scores)]
    return float(measured.mean()) if measured.size else -np.inf


def _blocks(pairs: Sequence[tuple[Views, Views]]) -> Iterator[Sequence[tuple[Views, Views]]]:
    start, held = 0, 0
    for end, (one, other) in enumerate(pairs, 1):
        held += max(len(one), len(other))
        if held >= _BLOCK or end == len(pairs):
            yield pairs[start:end]
            start, held = end, 0
