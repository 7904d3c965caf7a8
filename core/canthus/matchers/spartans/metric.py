"""The learned metric W (eq. 21). A template is W x at unit length."""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.matchers.spartans.projection import Projection
from canthus.matchers.spartans.recipe import Metric

STEPS = 5000
RATE = 0.03
SHRINKAGE = 0.7  # the identity added to the same-person covariance, in units of its mean variance
FIRST_GAIN = 1.5  # W's first gain, which sets the hinge's margin of 1 against distances of about 2


@dataclass(frozen=True, eq=False)
class Hinge:
    weights: Floats  # W, (rank, d)
    threshold: float  # b


def learn_metric(kind: Metric, rows: Floats, pairs: Integers, same: Booleans) -> Projection:
    """From unit `rows` (n, d), `pairs` (P, 2) of them, and whether each shows one person.

    A photo that failed has a row of NaN, and its pairs are left out.
    """
    differences = rows[pairs[:, 0]] - rows[pairs[:, 1]]
    usable = ~np.isnan(differences[:, 0])
    differences, same = differences[usable], same[usable]
    if kind == "whitening":
        return Projection.of(whitening(differences[same], SHRINKAGE))
    order = np.random.default_rng(0).integers(len(same), size=STEPS)
    return Projection.of(hinge(differences[order], same[order], rows.shape[1]).weights.T)


def hinge(differences: Floats, same: Booleans, rank: int) -> Hinge:
    """One step down max(0, 1 - y (b - |W d|^2)) for each of `differences` (P, d) in turn.

    W starts as the first `rank` axes, which are the principal ones, and b between the two kinds.
    """
    weights = FIRST_GAIN * np.eye(rank, differences.shape[1], dtype=differences.dtype)
    threshold = float(np.mean(np.sum((differences @ weights.T) ** 2, axis=1)))
    for difference, label in zip(differences, np.where(same, 1, -1).tolist()):
        projected = weights @ difference
        if label * (threshold - projected @ projected) < 1:
            weights -= np.outer(RATE * label * projected, difference)
            threshold += RATE * label
    return Hinge(weights, threshold)


def whitening(differences: Floats, shrinkage: float) -> Floats:
    """(d, d): shrinks each direction by how much photos of one person differ along it."""
    covariance = differences.T @ differences
    covariance /= np.trace(covariance) / len(covariance)
    return np.linalg.cholesky(np.linalg.inv(covariance + shrinkage * np.eye(len(covariance))))


def guess_pairs(rows: Floats, count: int) -> tuple[Integers, Booleans]:
    """With no labels, the closest `count` pairs stand for one person and the farthest for two."""
    first, second = np.triu_indices(len(rows), 1)
    order = np.argsort((rows @ rows.T)[first, second])
    chosen = np.concatenate([order[-count:], order[:count]])
    return np.column_stack([first[chosen], second[chosen]]), np.arange(2 * count) < count
