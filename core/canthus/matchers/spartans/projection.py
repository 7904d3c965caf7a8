"""A linear map that can be stored, and applied, at one byte a weight."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from canthus.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Projection:
    """(x - centre) @ weights * scales."""

    centre: Floats  # (inputs,)
    weights: Floats | Integers  # (inputs, outputs)
    scales: Floats  # (outputs,)

    @classmethod
    def of(cls, weights: Floats, centre: Floats | float = 0.0) -> "Projection":
        inputs, outputs = weights.shape
        return cls(
            np.full(inputs, centre, np.float32),
            np.ascontiguousarray(weights, np.float32),
            np.ones(outputs, np.float32),
        )

    def __call__(self, rows: Floats) -> Floats:
        """(n, inputs) -> (n, outputs)."""
        centred = np.asarray(rows - self.centre, np.float32)
        return centred @ self._floats * self.scales

    @cached_property
    def _floats(self) -> Floats:
        return self.weights.astype(np.float32, copy=False)

    def quantized(self) -> "Projection":
        """The same map with each weight rounded to a byte."""
        if self.weights.dtype == np.int8:
            return self
        steps = np.abs(self.weights).max(0) / 127 + 1e-30
        weights = np.rint(self.weights / steps).astype(np.int8)
        return Projection(self.centre, weights, (self.scales * steps).astype(np.float32))


def unit(rows: Floats) -> Floats:
    """Each row at length one; a row of zeros stays so."""
    lengths: Floats = np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-20)
    return rows / lengths
