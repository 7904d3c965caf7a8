"""Values of any length, one after another in a dataset of bytes.

HDF5's own variable-length values are freed without being overwritten, so they cannot be erased.
"""

import json
import zlib
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import h5py
import numpy as np

from canthus.storage.damage import DamageError
from canthus.storage.table import Column

Span: TypeAlias = tuple[int, int, int]
SPAN = [("start", "<u8"), ("length", "<u4"), ("crc", "<u4")]
NOTHING: Span = (0, 0, 0)
GAP = 4096  # values nearer than this are read in one go


class Heap:
    def __init__(self, root: h5py.File, name: str) -> None:
        self.column = Column(root, name, np.uint8)
        self._pending = bytearray()

    def add(self, value: bytes) -> Span:
        start = self.column.length + len(self._pending)
        self._pending += value
        return start, len(value), zlib.crc32(value)

    def __getitem__(self, span: Span) -> bytes:
        return self._verified(span, self._read(span[0], span[1]))

    def take(self, spans: Sequence[Span]) -> list[bytes]:
        values = [b""] * len(spans)
        for run in _runs(spans):
            first = spans[run[0]][0]
            data = self._read(first, sum(spans[run[-1]][:2]) - first)
            for i in run:
                start, length, _ = spans[i]
                values[i] = self._verified(spans[i], data[start - first : start - first + length])
        return values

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
        return self.column.read(start, length).tobytes()

    def _verified(self, span: Span, value: bytes) -> bytes:
        if zlib.crc32(value) != span[2]:
            raise DamageError(f"the value at {span[0]} in {self.column.name} fails its checksum")
        return value


def _runs(spans: Sequence[Span]) -> Iterable[list[int]]:
    run: list[int] = []
    end = 0
    for i in sorted(range(len(spans)), key=spans.__getitem__):
        start, length, _ = spans[i]
        if run and start > end + GAP:
            yield run
            run = []
        run.append(i)
        end = start + length
    if run:
        yield run


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def as_json(value: Any) -> bytes:
    """File names can hold lone surrogates, which `json.loads` reads back from this."""
    return _ENCODER.encode(value).encode(errors="surrogatepass")
