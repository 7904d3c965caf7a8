"""Spending one false-alarm rate over a wait that has no known end.

An unsolved face is compared again and again. Each comparison gets a part of its rate, and the parts
add up to no more than the whole, however many there are. The chance of any false hit is at most the
sum of those parts.
"""

import numpy as np
from numpy.typing import ArrayLike

from canthus.arrays import Floats

# The shares of the rate: for photos that are enrolled later, for searches of the whole gallery,
# and for links with other unsolved faces.
LATER, WHOLE_GALLERY, LINKS = 0.7, 0.15, 0.15
# Half of a share is spent after 3 * scale comparisons, and nine tenths after 99 * scale. A quarter
# of the photos' share goes quickly, for a laboratory that enrols only some hundreds.
SHORT_SCALE, LONG_SCALE, SHORT_PART = 30, 1000, 0.25
REPEAT = 0.25  # each search with a new matcher gets so much of what the one before it got


def later_share(before: ArrayLike, count: int) -> Floats:
    """For each of `count` photos that follow the `before` that a face has been compared with."""
    short, long = (_spent(before, count, scale) for scale in (SHORT_SCALE, LONG_SCALE))
    return LATER * (SHORT_PART * short + (1 - SHORT_PART) * long) / count


def whole_gallery_share(searches: int, photos: int) -> float:
    """For each photo of the gallery, when it has been searched so often with that face before."""
    return WHOLE_GALLERY * _repeat(searches) / photos


def link_share(searches: int, older: int) -> float:
    """For each pair of a face with one of the `older` faces that were added before it.

    The pair counts against both. Face n is in n - 1 such pairs as the newer one, and in one more
    for each later face. Since the parts only shrink, those add up to no more than the whole share.
    """
    return LINKS * _repeat(searches) * float(_spent(older - 1, 1, SHORT_SCALE))


def _spent(before: ArrayLike, count: int, scale: int) -> Floats:
    """After n comparisons, 1 / sqrt(1 + n / scale) of a share is left."""
    start = 1 + np.asarray(before) / scale
    return np.asarray(start**-0.5 - (start + count / scale) ** -0.5)


def _repeat(searches: int) -> float:
    return (1 - REPEAT) * REPEAT ** min(searches, 100)
