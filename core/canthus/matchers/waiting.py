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
# Half of a share is spent after 3 * SCALE comparisons, and nine tenths after 99 * SCALE.
PHOTO_SCALE, LINK_SCALE = 1000, 100
REPEAT = 0.25  # each search with a new matcher gets so much of what the one before it got


def later_share(before: ArrayLike, count: int) -> Floats:
    """For each of `count` photos that follow the `before` that a face has been compared with."""
    first = np.asarray(before, float)
    return LATER * (_unspent(first, PHOTO_SCALE) - _unspent(first + count, PHOTO_SCALE)) / count


def whole_gallery_share(searches: int, photos: int) -> float:
    """For each photo of the gallery, when it has been searched so often with that face before."""
    return WHOLE_GALLERY * _repeat(searches) / photos


def link_share(searches: int, older: int) -> float:
    """For each pair of a face with one of the `older` faces that were added before it.

    The pair counts against both. Face n is in n - 1 such pairs as the newer one, and in one more
    for each later face. Since the parts only shrink, those add up to no more than the whole share.
    """
    part = _unspent(older - 1, LINK_SCALE) - _unspent(older, LINK_SCALE)
    return LINKS * _repeat(searches) * float(part)


def _unspent(comparisons: ArrayLike, scale: int) -> Floats:
    return np.asarray((1 + np.asarray(comparisons) / scale) ** -0.5)


def _repeat(searches: int) -> float:
    return (1 - REPEAT) * REPEAT ** min(searches, 100)
