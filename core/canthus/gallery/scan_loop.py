"""The inner loop of a scan with one query, compiled."""

import os
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from canthus.arrays import Floats
from canthus.runtime.threads import Threads

PER_THREAD = 1 << 24  # values; fewer do not repay starting one


def dot_codes(query: Floats, codes: NDArray[np.int8], products: Floats) -> None:
    """(D,) with each of (n, D), into (n,)."""
    threads = min(codes.size // PER_THREAD, os.cpu_count() or 1)
    if threads < 2:
        _dot(query, codes, products)
        return
    with Threads(threads) as pool:
        shares = (np.array_split(rows, threads) for rows in (codes, products))
        list(pool.map(partial(_dot, query), *shares))


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})  # type: ignore[untyped-decorator]
def _dot(query: Floats, codes: NDArray[np.int8], products: Floats) -> None:
    """Widening the bytes first takes longer than the sums."""
    for row in range(len(codes)):
        total = np.float32(0)
        for i in range(len(query)):
            total += query[i] * np.float32(codes[row, i])
        products[row] = total
