"""The templates of one kind, in the photos' rows: exact, and as int8 codes for scanning."""

from typing import Any
from urllib.parse import quote

import h5py
import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.storage.table import Column, Table

CODES_CHUNK = 1 << 18  # bytes; large, since a first search reads all the codes from the disk


def quantise(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    """(n, d) -> codes (n, d) and scales (n,), which are never zero: vector = scale * codes."""
    scales = np.maximum(np.abs(vectors).max(1) / np.float32(127), np.float32(1e-30))
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


class TemplateStore:
    def __init__(self, root: h5py.File, kind: str, size: int, sealed: bool) -> None:
        self.name = f"templates/{quote(kind, safe='')}"
        self.size = size
        self.vectors: Table[tuple[Any]]
        self.vectors = Table(root, f"{self.name}/vectors", [("vector", "<f4", (size,))], tuple)
        self.codes = Column(root, f"{self.name}/codes", ("i1", (size,)), CODES_CHUNK)
        self.scales = Column(root, f"{self.name}/scales", "<f4")  # zero where a row has none
        self.seals = Column(root, f"{self.name}/seals", "<u8")  # see `canthus.gallery.seals`
        self.columns = [self.vectors.column, self.codes, self.scales, *[self.seals] * sealed]

    def create(self) -> None:
        for column in self.columns:
            column.create()

    def put(self, rows: Integers, vectors: Floats) -> int:
        """Returns how many of the rows had no template before."""
        added = int((self.scales.take(rows) == 0).sum())
        for row, vector in zip(rows.tolist(), vectors):
            self.vectors[row] = (vector,)
        self.vectors.flush()
        codes, scales = quantise(vectors)
        self.codes.put(rows, codes)
        self.scales.put(rows, scales)
        return added

    def wipe(self, rows: Integers) -> int:
        """Returns how many of the rows had a template."""
        rows = rows[self.scales.take(rows) != 0]
        for column in self.columns:
            column.put(rows, np.zeros(len(rows), column.dtype))
        return len(rows)
