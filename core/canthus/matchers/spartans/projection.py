"""A linear map that can be stored, and applied, at one byte a weight."""

from dataclasses import dataclass

import numpy as np
from numba import njit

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
        if len(rows) == 1 and self.weights.dtype == np.int8:
            return np.asarray(_times_bytes(centred[0], self.weights)[None] * self.scales)
        return centred @ self.weights.astype(np.float32, copy=False) * self.scales

    def quantized(self) -> "Projection":
        """The same map with each weight rounded to a byte."""
        if self.weights.dtype == np.int8:
            return self
        steps = np.abs(self.weights).max(0) / 127 + 1e-30
        weights = np.rint(self.weights / steps).astype(np.int8)
        return Projection(self.centre, weights, (self.scales * steps).astype(np.float32))


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _times_bytes(row: Floats, weights: Integers) -> Floats:
    """One face's product is bound by memory, so reading bytes beats BLAS on floats."""
    product = np.zeros(weights.shape[1], np.float32)
    for i in range(len(row)):
        value, line = row[i], weights[i]
        for j in range(len(line)):
            product[j] += value * np.float32(line[j])
    return product


def unit(rows: Floats) -> Floats:
    """Each row at length one; a row of zeros stays so."""
    lengths: Floats = np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-20)
    return rows / lengths
