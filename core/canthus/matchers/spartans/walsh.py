"""Walsh local binary patterns (section III-B of the paper, eq. 3-6)."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Pixels

LOWEST = 3  # the rows and columns of G, the slowest in changing sign, that a histogram's codes use
# The first k Walsh functions of eq. 3, each sampled at 0, 1/k, 2/k and so on.
_ROWS = {
    3: "+++ --+ -++",
    5: "+++++ ---++ --++- ++-+- +-++-",
    7: "+++++++ ----+++ --++++- ++--++- +--++-- -++-+-- -+-++-+",
}
_TIE = 1e-3  # grey levels; a margin this small is rounding error, and gives a bit of 0


@dataclass(frozen=True)
class Pattern:
    """One way to turn the patch around a pixel into a code."""

    size: int = 3  # the kernel's side: 3, 5 or 7
    pivot: int = 1  # the coefficient that the others are compared with, counted row by row from 0
    base: float = 2.0  # bit i is worth base^i, where the code is used as a number
    dilation: int = 1  # pixels between the patch's samples


def walsh_matrix(size: int) -> Floats:
    """W, (size, size), with a sampled Walsh function in each row."""
    return np.array([[1.0 if s == "+" else -1.0 for s in row] for row in _ROWS[size].split()])


@cache
def _kernels(size: int, dilation: int) -> Floats:
    """The columns of W's inverse as rows, spread out by the dilation."""
    kernels = np.zeros((size, (size - 1) * dilation + 1), np.float32)
    kernels[:, ::dilation] = np.linalg.inv(walsh_matrix(size)).T
    return kernels


def to_grey(pixels: Pixels | Floats) -> Floats:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)


def walsh_coefficients(
    grey: Floats, size: int, dilation: int = 1, lowest: int | None = None
) -> Floats:
    """Eq. 6: G = (W^-1)' Y W^-1 for the patch Y around each pixel, (size * size, height, width).

    An odd W is not orthogonal, so eq. 4 does not apply. The picture is reflected at its edges.
    With `lowest`, only that many of G's first rows and columns are computed.
    """
    kernels = _kernels(size, dilation)[:lowest]
    return np.array(
        [cv2.sepFilter2D(grey, -1, across, down) for down in kernels for across in kernels]
    )


def walsh_margins(grey: Floats, pattern: Pattern, lowest: int | None = None) -> Floats:
    """How far each other coefficient lies above the pivot, (coefficients - 1, height, width)."""
    coefficients = walsh_coefficients(grey, pattern.size, pattern.dilation, lowest)
    margins: Floats = np.delete(coefficients, pattern.pivot, 0) - coefficients[pattern.pivot]
    return margins


def walsh_bits(grey: Floats, pattern: Pattern) -> Booleans:
    """Which coefficients exceed the pivot. The paper shows this in figure 5, with no equation."""
    return walsh_margins(grey, pattern) > _TIE


def walsh_codes(grey: Floats, pattern: Pattern) -> Floats:
    """The bits summed with weights base^i, (height, width), scaled to 0-1."""
    bits = walsh_bits(grey, pattern)
    weights = pattern.base ** np.arange(len(bits))
    return np.tensordot((weights / weights.sum()).astype(np.float32), bits, 1)


def walsh_picture(pixels: Pixels) -> Pixels:
    """A view's 3 x 3 codes as a grey picture, with patches in proportion to its size."""
    dilation = max(round(pixels.shape[1] / 128), 1)
    grey = np.asarray(cv2.GaussianBlur(to_grey(pixels), (0, 0), 0.6 * dilation), np.float32)
    codes = walsh_codes(grey, Pattern(base=1.3, dilation=dilation))
    return np.repeat(np.rint(255 * codes).astype(np.uint8)[..., None], 3, -1)
