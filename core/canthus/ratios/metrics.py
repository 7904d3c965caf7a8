"""How good likelihood ratios are. `same` and `different` hold the values for each kind of pair."""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats


@dataclass(frozen=True, eq=False)
class Ratios:
    """The log10 ratios of pairs whose truth is known."""

    same: Floats
    different: Floats

    @property
    def cllr(self) -> float:
        return cllr(self.same, self.different)


def cllr(same: Floats, different: Floats) -> float:
    """The cost of log10 ratios, in bits: 0 is perfect, and always answering 1 costs 1."""
    costs = (np.logaddexp2(0, np.log2(10) * wrong).mean() for wrong in (-same, different))
    return float(sum(costs) / 2)


def cllr_min(same: Floats, different: Floats) -> float:
    """Cllr after the best map that keeps the values' order. Equal values stay equal."""
    from scipy.optimize import isotonic_regression

    values, places = np.unique(np.concatenate([same, different]), return_inverse=True)
    one, other = np.split(places, [len(same)])
    mates, strangers = (np.bincount(p, minlength=len(values)) / len(p) for p in (one, other))
    chance = isotonic_regression(mates / (mates + strangers), weights=mates + strangers).x
    return float(np.log2(1 / chance[one]).mean() + np.log2(1 / (1 - chance[other])).mean()) / 2


def reaching(values: Floats, levels: Floats) -> Floats:
    """For each level, the share of the values at or above it: one curve of a Tippett plot."""
    return 1 - np.searchsorted(np.sort(values), levels) / len(values)
