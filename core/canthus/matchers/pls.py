"""Relational disparity features and an ensemble of partial least squares models.

Vareto, Silva, Costa and Schwartz, "Face Verification based on Relational Disparity Features and
Partial Least Squares Models", 2017.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from canthus.arrays import Booleans, Floats, Integers

SAME_ABOVE = 0.5  # midway between the targets: 0 for two people, 1 for one
BLOCK = 1 << 17  # numbers worked on at once, so that they stay in the processor's cache
BATCH = 1 << 21  # numbers in the training sets of the models that are fitted together
EXHAUSTED = 1e-5  # this much of the first covariance is rounding error in single precision


@dataclass(frozen=True)
class Training:
    """The defaults are the paper's."""

    models: int = 300
    pairs: int = 300  # of each kind, for each model
    components: int = 10
    seed: int = 0


@dataclass(frozen=True)
class Votes:
    same: int
    models: int
    mean_response: float


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Linear models of a pair's disparity. Each responds near 1 for one person, near 0 for two."""

    weights: Floats  # (models, D)
    offsets: Floats  # (models,)

    @cached_property
    def _mean(self) -> tuple[Floats, float]:
        """The mean of linear responses is the response of the mean model."""
        return self.weights.mean(0), float(self.offsets.mean())

    def responses(self, a: Floats, b: Floats) -> Floats:
        """(N, models) for the N pairs of rows of two (N, D) arrays."""
        return disparity(a, b) @ self.weights.T + self.offsets

    def vote_share(self, a: Floats, b: Floats) -> Floats:
        """(N,): the paper's score, the share of models that say "same"."""
        return np.asarray(np.mean(self.responses(a, b) > SAME_ABOVE, axis=1))

    def votes(self, a: Floats, b: Floats) -> Votes:
        """For one pair of (D,) descriptors."""
        responses = self.responses(a, b)
        return Votes(int(np.sum(responses > SAME_ABOVE)), len(responses), float(responses.mean()))

    def score_pairs(self, a: Floats, b: Floats) -> Floats:
        """(N,): the mean response, which still ranks where the vote is unanimous."""
        weights, offset = self._mean
        return disparity(a, b) @ weights + offset

    def score(self, probes: Floats, references: Floats) -> Floats:
        """(N, M) mean responses of (N, D) against (M, D), at the cost of a single model."""
        weights, offset = self._mean
        scores = np.empty((len(probes), len(references)), np.float32)
        step = BLOCK // len(weights)
        for start in range(0, len(references), step):
            block = references[start : start + step]
            for row, probe in zip(scores, probes):
                row[start : start + step] = disparity(probe, block) @ weights
        scores += offset
        return scores


def disparity(a: Floats, b: Floats) -> Floats:
    """A pair's feature, |a - b|."""
    difference = a - b
    return np.asarray(np.abs(difference, out=difference))


def train(a: Floats, b: Floats, same: Booleans, training: Training) -> Ensemble:
    """Each model learns from its own draw of the pairs (a, b), as many of one kind as the other."""
    draws = draw_pairs(same, training)
    return fit(disparity(a, b), same, draws, training.components)


def draw_pairs(same: Booleans, training: Training) -> Integers:
    """(models, 2 x pairs) row numbers, none twice in a model."""
    random = np.random.default_rng(training.seed)
    kinds = np.flatnonzero(same), np.flatnonzero(~same)
    count = min(training.pairs, *map(len, kinds))
    return np.array(
        [
            np.concatenate([random.choice(rows, count, replace=False) for rows in kinds])
            for _ in range(training.models)
        ]
    )


def fit(features: Floats, same: Booleans, draws: Integers, components: int) -> Ensemble:
    """One regression of `same` on the (P, D) `features` for each row of `draws`."""
    features = features.astype(np.float32)
    targets = same.astype(np.float32)
    step = max(1, BATCH // (draws.shape[1] * features.shape[1]))
    batches = (draws[start : start + step] for start in range(0, len(draws), step))
    return join([nipals(features[rows], targets[rows], components) for rows in batches])


def join(ensembles: list[Ensemble]) -> Ensemble:
    return Ensemble(
        np.concatenate([ensemble.weights for ensemble in ensembles]),
        np.concatenate([ensemble.offsets for ensemble in ensembles]),
    )


def nipals(x: Floats, y: Floats, components: int) -> Ensemble:
    """PLS on a batch of training sets: x is (models, n, D) and y is (models, n).

    With one target, NIPALS's inner loop ends at once, with the weight w = X'y. Deflating X, its
    costly step, is left out: the latent score t that the deflated X gives along w is the one that
    X itself gives along r = w - R P'w (Dayal and MacGregor, 1997). Centring X is left out too,
    since it only shifts t, and y and t sum to zero.
    """
    y_mean = y.mean(1)
    shares = np.stack([np.full_like(y, 1 / y.shape[1]), y - y_mean[:, None]], 1)
    x_mean, w = (shares @ x).swapaxes(0, 1)
    floor = EXHAUSTED**2 * np.vecdot(w, w)
    rotations, loadings = np.zeros((2, len(x), components, x.shape[2]), x.dtype)
    weights = np.zeros_like(w)
    for k in range(components):
        r = w - np.vecmat(np.matvec(loadings, w), rotations)
        t = np.matvec(x, r) - np.vecdot(x_mean, r)[:, None]
        # Few pairs are fitted exactly by few components. The rest would divide noise by noise.
        energy = np.where(np.vecdot(w, w) > floor, np.vecdot(t, t), np.inf)[:, None]
        covariance = np.vecdot(w, r)[:, None]  # y't
        rotations[:, k], loadings[:, k] = r, np.vecmat(t, x) / energy
        weights += r * covariance / energy
        w = w - loadings[:, k] * covariance
    return Ensemble(weights, y_mean - np.vecdot(x_mean, weights))
