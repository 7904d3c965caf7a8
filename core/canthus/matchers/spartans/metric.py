"""The learned metric W. A template is W x at unit length."""

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.errors import InputError
from canthus.matchers.spartans.projection import Projection
from canthus.matchers.spartans.recipe import Metric

SHRINKAGE = 0.7  # the identity added to the same-person covariance, in units of its mean variance
STEPS = 5000
# The hinge's settings, chosen on LFW View 1 for unit vectors.
RATE = 1 / 16_000  # tau, for each dimension: longer vectors share a step among more directions
THRESHOLD = 1.0  # b; with the margin of 1, every pair of one person is drawn closer
FIRST_GAIN = 1.5  # W starts as this times the identity, which puts strangers well beyond b + 1


def learn_metric(kind: Metric, rows: Floats, pairs: Integers, same: Booleans) -> Projection:
    """From unit `rows` (n, d), `pairs` (P, 2) of them, and whether each shows one person.

    A photo that failed has a row of NaN, and its pairs are left out. So is a pair of two copies.
    """
    differences = rows[pairs[:, 0]] - rows[pairs[:, 1]]
    usable = np.linalg.norm(differences, axis=1) > 1e-4
    differences, same = differences[usable], same[usable]
    if not same.any():
        raise InputError("Spartans' metric needs two different photos of one person at least.")
    if kind == "whitening":
        return Projection.of(whitening(differences[same], SHRINKAGE))
    order = _alternating(same)
    return Projection.of(hinge(differences[order], same[order]).T)


def hinge(differences: Floats, same: Booleans) -> Floats:
    """Eq. 21: W after a step down max(0, 1 - y (b - |W d|^2)) for each of `differences` in turn.

    y is 1 for one person and -1 for two. W is square, as principal axes have already cut the rank.
    """
    from scipy.linalg.blas import dger  # adds an outer product in place; slow to import

    size = differences.shape[1]
    weights: Floats = FIRST_GAIN * np.eye(size, order="F")
    for difference, label in zip(differences, np.where(same, 1, -1).tolist()):
        projected = weights @ difference
        if label * (THRESHOLD - projected @ projected) < 1:
            step = -RATE * size * label
            weights = dger(step, projected, difference, a=weights, overwrite_a=True)
    return weights


def _alternating(same: Booleans) -> Integers:
    """The pair for each step: the two kinds in turn, each shuffled and repeated as needed."""
    random = np.random.default_rng(0)
    kinds = [np.flatnonzero(kind) for kind in (same, ~same) if kind.any()]
    return np.column_stack([np.resize(random.permutation(k), STEPS // 2) for k in kinds]).ravel()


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
