"""A named calibration: a fit for each matcher and pair of conditions that its photos covered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from canthus.ratios.curve import Curve
from canthus.ratios.distributions import Distributions


@dataclass(frozen=True)
class Fit:
    """It holds counts only: no name, photo or template."""

    version: str  # the matcher's, which begins with its name
    conditions: str  # from `pair_conditions`
    curve: Curve
    cllr: float  # on people whom the curve was fitted without
    cllr_min: float  # the least that any calibration of these scores could reach
    people: int  # in the same-person pairs
    others: int  # in the different-person pairs
    edges: tuple[float, ...]
    same: tuple[int, ...]  # pairs in each bin of scores
    different: tuple[int, ...]

    @property
    def matcher(self) -> str:
        return self.version.partition(" ")[0]

    @property
    def extent(self) -> str:
        return (
            f"{sum(self.same):,} same-person pairs of {self.people:,} people, and "
            f"{sum(self.different):,} different-person pairs of {self.others:,} people"
        )

    def distributions(self, name: str) -> Distributions:
        pairs = f"{sum(self.same):,} and {sum(self.different):,} pairs"
        source = f"{name}, {self.conditions}: {pairs}"
        return Distributions.from_counts(self.edges, self.same, self.different, source)


@dataclass(frozen=True)
class Calibration:
    name: str
    population: str  # who the pairs showed
    adopted: str  # when, in ISO form; empty for the one that ships
    fits: tuple[Fit, ...]


def scope(fits: Sequence[Fit], titles: Mapping[str, str]) -> str:
    """The matchers and conditions, in words. A matcher that is not in `titles` keeps its name."""
    matchers = "; ".join(dict.fromkeys(titles.get(fit.matcher, fit.matcher) for fit in fits))
    return f"{matchers} ({'; '.join(dict.fromkeys(fit.conditions for fit in fits))})"
