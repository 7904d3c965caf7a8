"""A measure's values on pairs of one person and of two, against which one pair is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from canthus.arrays import Floats


@dataclass(frozen=True, eq=False)
class Distributions:
    """Histograms. The first and last bins also hold every value beyond them."""

    edges: Floats  # (bins + 1,)
    same: Floats  # (bins,): the share of same-person pairs in each
    different: Floats
    source: str  # the pairs that were measured, in words

    @classmethod
    def from_counts(
        cls, edges: Sequence[float], same: Sequence[int], different: Sequence[int], source: str
    ) -> Self:
        one, two = (np.array(counts) / sum(counts) for counts in (same, different))
        return cls(np.array(edges), one, two, source)

    def shares_reaching(self, value: float) -> tuple[float, float]:
        """The shares of same-person and different-person pairs in `value`'s bin or above."""
        first = np.searchsorted(self.edges[1:-1], value, side="right")
        return float(self.same[first:].sum()), float(self.different[first:].sum())
