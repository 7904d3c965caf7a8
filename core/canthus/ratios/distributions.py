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

    def reading(self, value: float, measure: str) -> str:
        """Where `value` lies, in words."""
        same, different = (_of_1000(share) for share in self.shares_reaching(value))
        return (
            f"Of 1,000 pairs of one person, {same} reach this {measure}; of 1,000 pairs of "
            f"different people, {different} ({self.source})."
        )


def _of_1000(share: float) -> str:
    return f"about {1000 * share:,.0f}" if share >= 0.001 else "fewer than 1"
