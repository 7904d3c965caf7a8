"""A correlation plane and its peak-to-sidelobe ratio (PSR)."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.storage.spreadsheet import write_csv

MASK_RADIUS = 2  # the 5 x 5 values on the peak are no sidelobes
WINDOW_RADIUS = 10  # the sidelobes are the rest of 21 x 21


def _shifts(count: int) -> Integers:
    return np.arange(count) - count // 2


@dataclass(frozen=True, eq=False)
class Plane:
    """A filter's response at every shift of the probe, with no shift in the middle.

    The correlation is circular, so the mask and the sidelobe window wrap round the edges.
    """

    values: Floats  # (len(y), len(x)); the views that the filter was designed from peak at 1

    @property
    def x(self) -> Integers:
        """Each column's shift to the right, in steps: a view's pixels, or the maps' half cells."""
        return _shifts(self.values.shape[1])

    @property
    def y(self) -> Integers:
        """Each row's shift downwards."""
        return _shifts(self.values.shape[0])

    @cached_property
    def peak_index(self) -> tuple[int, int]:
        """Row and column of the highest value."""
        return divmod(int(self.values.argmax()), len(self.x))

    @property
    def peak(self) -> float:
        return float(self.values[self.peak_index])

    @property
    def shift(self) -> tuple[int, int]:
        """How far the probe lies to the right of and below the reference."""
        row, column = self.peak_index
        return int(self.x[column]), int(self.y[row])

    @property
    def profiles(self) -> tuple[Floats, Floats]:
        """The values through the peak: along `x`, and along `y`."""
        row, column = self.peak_index
        return self.values[row], self.values[:, column]

    @cached_property
    def sidelobes(self) -> Floats:
        """The values in the window round the peak, without the mask."""
        steps = np.arange(-WINDOW_RADIUS, WINDOW_RADIUS + 1)
        row, column = self.peak_index
        window = self.values.take(row + steps, 0, mode="wrap").take(column + steps, 1, mode="wrap")
        outside_mask: Floats = window[np.maximum.outer(abs(steps), abs(steps)) > MASK_RADIUS]
        return outside_mask

    @property
    def sidelobe_mean(self) -> float:
        return float(self.sidelobes.mean())

    @property
    def sidelobe_deviation(self) -> float:
        return float(self.sidelobes.std())

    @property
    def psr(self) -> float:
        """(peak - sidelobe mean) / sidelobe deviation; 0 for the flat plane of a blank view."""
        deviation = self.sidelobe_deviation
        return (self.peak - self.sidelobe_mean) / deviation if deviation else 0.0

    def save_csv(self, path: Path) -> None:
        """Write every value, with `x` in the first row and `y` in the first column."""
        rows = ([y, *row] for y, row in zip(self.y.tolist(), self.values.tolist()))
        write_csv(path, [["y/x", *self.x.tolist()], *rows])
