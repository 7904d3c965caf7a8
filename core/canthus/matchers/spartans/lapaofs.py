"""Laplacian regularized A-optimal feature selection (eq. 7-12)."""

from collections.abc import Iterator

import numpy as np

from canthus.arrays import Floats

NEIGHBOURS = 4
SMOOTHNESS = RIDGE = 0.01  # the paper's lambda 1 and lambda 2


def laplacian(images: Floats) -> Floats:
    """(m, m), of the graph that joins each of m feature rows to its nearest neighbours."""
    gram = images @ images.T
    distances = np.diag(gram) - 2 * gram  # squared, but for a constant in each row
    np.fill_diagonal(distances, np.inf)
    joined = np.zeros(gram.shape)
    np.put_along_axis(joined, np.argsort(distances)[:, :NEIGHBOURS], 1, axis=1)
    joined = np.maximum(joined, joined.T)
    result: Floats = np.diag(joined.sum(1)) - joined
    return result


def select_features(images: Floats, count: int) -> Iterator[int]:
    """Eq. 12: `count` columns of `images` (m, D), in the order in which LapAOFS chooses them.

    Write M for lambda 2 (I + lambda 1 L)^-1, and A for M plus s s' of each feature chosen so far.
    The next is the feature s with the highest score s' A^-1 M A^-1 s / (1 + s' A^-1 s).

    With M = R R' and t = R^-1 s, that score is |B^-1 t|^2 / (1 + t' B^-1 t), where B is the
    identity plus t t' of each chosen feature. A choice changes B^-1 by rank one, so the numerators
    and denominators of all scores are updated and never computed afresh.
    """
    identity = np.eye(len(images))
    whitened = np.linalg.cholesky((identity + SMOOTHNESS * laplacian(images)) / RIDGE).T @ images
    inverse = identity
    numerators = np.einsum("md,md->d", whitened, whitened)
    denominators = 1 + numerators
    for _ in range(count):
        best = int(np.argmax(numerators / denominators))
        yield best
        once = inverse @ whitened[:, best] / np.sqrt(denominators[best])
        first, second = once @ whitened, inverse @ once @ whitened
        numerators += first * (first * (once @ once) - 2 * second)
        denominators -= first**2
        inverse = inverse - np.outer(once, once)
        numerators[best] = -np.inf
