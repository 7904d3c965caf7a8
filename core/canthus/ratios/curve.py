"""From a score to a log10 likelihood ratio: a straight line, cut off where its data ends."""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats
from canthus.ratios.metrics import reaching

STEP = 0.01  # between the log10 ratios that are tried as bounds


@dataclass(frozen=True)
class Curve:
    slope: float
    offset: float
    lowest: float
    highest: float

    def __call__(self, scores: Floats) -> Floats:
        return np.clip(self.slope * scores + self.offset, self.lowest, self.highest)


def fit_curve(same: Floats, different: Floats, people: int, others: int) -> Curve:
    """`people` and `others` count who is in each kind of pair.

    Pairs that share a person are not independent, so no ratio may exceed the number of people.
    """
    slope, offset = _logistic(same, different, people, others)
    lowest, highest = elub(slope * same + offset, slope * different + offset)
    bounds = max(lowest, -np.log10(people)), min(highest, np.log10(others))
    return Curve(*(round(float(each), 12) for each in (slope, offset, *bounds)))


def elub(same: Floats, different: Floats) -> tuple[float, float]:
    """The empirical lower and upper bounds of log10 ratios.

    Going out from 1, they end where deciding by the ratios would first cost more than ignoring
    them, had there been one more misleading pair of each kind.
    """
    reach = np.log10(max(len(same), len(different)) + 1)
    levels = np.arange(0, reach + 2 * STEP, STEP)

    def bound(favoured: Floats, other: Floats) -> float:
        missed = (len(favoured) * (1 - reaching(favoured, levels)) + 1) / (len(favoured) + 1)
        misled = (len(other) * reaching(other, levels) + 1) / (len(other) + 1)
        return float(levels[max(int(np.argmax(missed + 10**levels * misled > 1)) - 1, 0)])

    return -bound(-different, -same), bound(same, different)


def _logistic(same: Floats, different: Floats, people: int, others: int) -> tuple[float, float]:
    """Logistic regression with equal weight on both kinds, which makes its odds a ratio.

    Platt's softened targets keep the slope finite where the two kinds do not overlap.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    counts, scores = (len(same), len(different)), np.concatenate([same, different]).astype(float)
    centre, spread = scores.mean(), scores.std() or 1.0
    standard = (scores - centre) / spread
    weights = np.repeat(1 / np.array(counts), counts)
    targets = np.repeat([1 - 1 / (people + 2), 1 / (others + 2)], counts)

    def loss(line: Floats) -> tuple[float, Floats]:
        odds = line[0] * standard + line[1]
        errors = weights * (expit(odds) - targets)
        cost = weights @ (np.logaddexp(0, odds) - targets * odds)
        return float(cost), np.array([errors @ standard, errors.sum()])

    slope, offset = minimize(loss, [1, 0], jac=True, bounds=[(0, None), (None, None)], tol=1e-10).x
    return slope / spread / np.log(10), (offset - slope * centre / spread) / np.log(10)
