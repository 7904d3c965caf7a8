"""Putting one describer's similarities on the scale of strangers' scores, for one condition.

A mask or a crop shifts every probe the same way, blanks some directions of the descriptor, and
brings some references nearer to all probes. Each is undone with moments of unlabelled photos.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from canthus.arrays import Floats


@dataclass(frozen=True, eq=False)
class StandardScore:
    probe_mean: Floats  # (D,)
    reference_mean: Floats  # (D,)
    # (D, D): what a reference would look like as such a probe. (1, 1): as it is.
    forecast: Floats
    spread: Floats  # (D, D) or (1, 1): |reference @ spread| is the deviation of strangers' scores

    def __call__(self, probes: Floats, references: Floats) -> Floats:
        """(N, D), (M, D) -> (N, M)."""
        centred = references - self.reference_mean
        deviations = np.linalg.norm(_times(centred, self.spread), axis=1) + 1e-12
        scores: Floats = self.query(probes) @ centred.T / deviations
        return scores

    @property
    def flat(self) -> bool:
        """Whether it only rescales the cosine, as `plain` does."""
        return self.forecast.size == 1

    def query(self, probes: Floats) -> Floats:
        return _times(_directions(probes - self.probe_mean), self.forecast.T)

    @classmethod
    def fit(
        cls, probes: Floats, references: Floats, trust: float, doubt: float = 0
    ) -> "StandardScore":
        """Row by row, (n, D) each, they come from one photo: degraded, and as it was.

        `trust`, from 0 to 1, moves the forecast from the identity to the least-squares one.
        `doubt`, from 0 to 1, moves the probes' covariance towards the same in all directions.
        """
        probe_mean, reference_mean = probes.mean(0), references.mean(0)
        y, x = _directions(probes - probe_mean), references - reference_mean
        identity = np.eye(x.shape[1])
        regression = np.linalg.solve(x.T @ x + len(x) * 5e-4 * identity, x.T @ y)
        regression *= len(identity) / np.trace(regression)
        forecast = trust * regression + (1 - trust) * identity
        covariance = (1 - doubt) * y.T @ y / len(y) + doubt * identity / len(identity)
        return cls(probe_mean, reference_mean, forecast, forecast @ np.linalg.cholesky(covariance))

    @classmethod
    def plain(cls, probes: Floats, references: Floats) -> "StandardScore":
        """The cosine over the strangers' deviation, for templates that are whitened already."""
        deviation, zero = np.std(probes[::2] @ references[1::2].T), np.zeros(1)
        return cls(zero, zero, np.ones((1, 1)), np.full((1, 1), deviation))

    @classmethod
    def centred(cls, probes: Floats, references: Floats) -> "StandardScore":
        """As `plain`, for templates whose mean need not be 0."""
        means = probes.mean(0), references.mean(0)
        plain = cls.plain(_directions(probes - means[0]), _directions(references - means[1]))
        return cls(*means, plain.forecast, plain.spread)

    @classmethod
    def read(cls, arrays: Mapping[str, Floats], key: str) -> "StandardScore":
        return cls(*(arrays[f"{key} {field.name}"] for field in fields(cls)))

    def arrays(self, key: str) -> dict[str, Floats]:
        return {f"{key} {field.name}": getattr(self, field.name) for field in fields(self)}


def _directions(vectors: Floats) -> Floats:
    directions: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
    return directions


def _times(vectors: Floats, matrix: Floats) -> Floats:
    product: Floats = vectors * matrix[0, 0] if matrix.size == 1 else vectors @ matrix
    return product
