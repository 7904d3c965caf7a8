"""Values of any length, one after another in a dataset of bytes.

HDF5's own variable-length values are freed without being overwritten, so they cannot be erased.
"""

import json
import zlib
from typing import Any, TypeAlias

import h5py
import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Integers
from canthus.storage.damage import DamageError
from canthus.storage.table import Column

Span: TypeAlias = tuple[int, int, int]
SPAN = [("start", "<u8"), ("length", "<u4"), ("crc", "<u4")]
GAP = 4096  # values nearer than this are read in one go
PIECE = 1 << 22  # bytes that are copied at a time, since a copy holds up every other thread


class Heap:
    def __init__(self, root: h5py.File, name: str) -> None:
        self.column = Column(root, name, np.uint8)
        self._pending = bytearray()

    def add(self, value: bytes) -> Span:
        start = self.column.length + len(self._pending)
        for offset in range(0, len(value), PIECE):
            self._pending += value[offset : offset + PIECE]
        return start, len(value), zlib.crc32(value)

    def __getitem__(self, span: Span) -> bytes:
        return self._verified(span, self._read(span[0], span[1]))

    def take(self, spans: NDArray[Any]) -> list[bytes]:
        """`spans` is an array of `SPAN`."""
        values = np.full(len(spans), b"", object)
        for run in _runs(spans):
            first = int(spans["start"][run[0]])
            starts = spans["start"][run] - first
            ends = starts + spans["length"][run]
            data = self._read(first, int(ends.max()))
            found = [data[start:end] for start, end in zip(starts.tolist(), ends.tolist())]
            for i in np.flatnonzero(spans["crc"][run] != list(map(zlib.crc32, found))):
                self._verified(spans[run[i]].item(), found[i])
            values[run] = np.array(found, object)
        return list(values)

    def wipe(self, span: Span) -> None:
        start, length, _ = span
        if start >= self.column.length:
            start -= self.column.length
            self._pending[start : start + length] = bytes(length)
        else:
            self.column.write(start, np.zeros(length, np.uint8))

    def flush(self) -> None:
        if self._pending:
            self.column.write(self.column.length, np.frombuffer(self._pending, np.uint8))
            self._pending = bytearray()

    def _read(self, start: int, length: int) -> bytes:
        if start + length > self.column.length:
            self.flush()
        pieces = ((start + done, min(PIECE, length - done)) for done in range(0, length, PIECE))
        return b"".join([self.column.read(*piece).tobytes() for piece in pieces])

    def _verified(self, span: Span, value: bytes) -> bytes:
        if zlib.crc32(value) != span[2]:
            raise DamageError(f"the value at {span[0]} in {self.column.name} fails its checksum")
        return value


def _runs(spans: NDArray[Any]) -> list[Integers]:
    """The spans' indices, in groups that lie close together."""
    order = np.argsort(spans["start"], stable=True)
    starts, lengths = spans["start"][order], spans["length"][order]
    apart = starts[1:] > (starts + lengths + GAP)[:-1]
    return np.split(order, np.flatnonzero(apart) + 1) if len(spans) else []


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def as_json(value: Any) -> bytes:
    """File names can hold lone surrogates, which `json.loads` reads back from this."""
    return _ENCODER.encode(value).encode(errors="surrogatepass")
