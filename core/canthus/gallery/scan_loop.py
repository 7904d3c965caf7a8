"""The inner loop of a scan with one query, compiled."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from canthus.arrays import Floats


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})  # type: ignore[untyped-decorator]
def dot_codes(query: Floats, codes: NDArray[np.int8], products: Floats) -> None:
    """(D,) with each of (n, D), into (n,). Widening the bytes first takes longer than the sums."""
    for row in range(len(codes)):
        total = np.float32(0)
        for i in range(len(query)):
            total += query[i] * np.float32(codes[row, i])
        products[row] = total
