"""Datasets of fixed-width rows. Nothing is compressed or moved, so writing zeros erases."""

import zlib
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, Generic, TypeVar

import h5py
import numpy as np
from numpy.typing import DTypeLike, NDArray

from canthus.arrays import Integers
from canthus.storage.damage import DamageError, hdf5_errors

CHUNK = 1 << 16  # bytes
BLOCK = 1 << 13  # rows that are read at a time

Row = TypeVar("Row", bound=tuple[Any, ...])


def blocks(count: int, size: int = BLOCK) -> Iterator[Integers]:
    """The rows up to `count`, a block at a time."""
    for start in range(0, count, size):
        yield np.arange(start, min(start + size, count))


class Column:
    """A growing list of values of one type. What was never written reads as zero."""

    def __init__(self, root: h5py.File, name: str, dtype: DTypeLike, chunk: int = CHUNK) -> None:
        self.name = name
        self.dtype = np.dtype(dtype)
        self._root = root
        self._chunk = chunk

    def create(self) -> None:
        rows = max(self._chunk // self.dtype.itemsize, 1)
        with hdf5_errors(self.name):
            self._root.create_dataset(self.name, (0,), self.dtype, maxshape=(None,), chunks=(rows,))

    @cached_property
    def _dataset(self) -> Any:
        # h5py's low level, which spares a tenth of a millisecond on every access.
        with hdf5_errors(self.name):
            dataset = h5py.h5d.open(self._root.id, self.name.encode())
            if dataset.rank != 1 or dataset.dtype != self.dtype:
                raise DamageError(f"{self.name} has the wrong type")
        return dataset

    @cached_property
    def _type(self) -> Any:
        return self._dataset.get_type()

    @cached_property
    def _spaces(self) -> tuple[Any, Any]:
        """In memory and in the file. They are used again, since making them takes half a read."""
        return h5py.h5s.create_simple((1,)), self._dataset.get_space()

    @cached_property
    def length(self) -> int:
        return int(self._dataset.shape[0])

    def read(self, start: int, count: int) -> NDArray[Any]:
        values = np.zeros(count, self.dtype)
        stored = min(count, self.length - start)
        if stored > 0:
            with hdf5_errors(self.name):
                self._dataset.read(*self._run(start, stored), values, self._type)
        return values

    def write(self, start: int, values: NDArray[Any]) -> None:
        if len(values):
            self._grow(start + len(values))
            self._write(self._run(start, len(values)), values)

    def take(self, rows: Integers) -> NDArray[Any]:
        if _is_run(rows):
            return self.read(int(rows[0]), len(rows))
        values = np.zeros(len(rows), self.dtype)
        stored = rows < self.length
        if stored.any():
            found = values[stored]
            with hdf5_errors(self.name):
                self._dataset.read(*self._points(rows[stored]), found, self._type)
            values[stored] = found
        return values

    def put(self, rows: Integers, values: NDArray[Any]) -> None:
        if _is_run(rows):
            self.write(int(rows[0]), values)
        elif len(rows):
            self._grow(int(rows.max()) + 1)
            self._write(self._points(rows), values)

    def _write(self, spaces: tuple[Any, Any], values: NDArray[Any]) -> None:
        plain = np.ascontiguousarray(values, self.dtype.base)
        if plain.shape[1:] != self.dtype.shape:  # HDF5 would read past the array's end
            raise ValueError(f"{self.name} takes {self.dtype.shape}, not {plain.shape[1:]}")
        with hdf5_errors(self.name):
            self._dataset.write(*spaces, plain, self._type)

    def _grow(self, length: int) -> None:
        if length > self.length:
            with hdf5_errors(self.name):
                self._dataset.set_extent((length,))
            self.length = length
            vars(self).pop("_spaces", None)

    def _run(self, start: int, count: int) -> tuple[Any, Any]:
        memory, file = self._spaces
        memory.set_extent_simple((count,))
        file.select_hyperslab((start,), (count,))
        return memory, file

    def _points(self, rows: Integers) -> tuple[Any, Any]:
        memory, file = self._spaces
        memory.set_extent_simple((len(rows),))
        file.select_elements(rows.astype(np.uint64)[:, None])
        return memory, file


def _is_run(rows: Integers) -> bool:
    return len(rows) > 0 and bool((np.diff(rows) == 1).all())


class Table(Generic[Row]):
    """Rows with named columns and a checksum. Changes are gathered, and written by `flush`."""

    def __init__(
        self,
        root: h5py.File,
        name: str,
        columns: list[Any],
        make: Callable[[Any], Row],
        chunk: int = CHUNK,
    ) -> None:
        self.column = Column(root, name, [*columns, ("crc", "<u4")], chunk)
        self._make = make
        self._pending: dict[int, Row] = {}
        self._end = 0
        # Checksums are relative to that of zeros, so that an erased or unwritten row is valid.
        self._zero = zlib.crc32(bytes(self.column.dtype.itemsize - 4))
        self.blank = make(np.zeros(1, self.column.dtype)[0].item()[:-1])

    def __len__(self) -> int:
        return max(self.column.length, self._end)

    def __getitem__(self, row: int) -> Row:
        if row in self._pending:
            return self._pending[row]
        if row >= self.column.length:
            return self.blank
        return self._make(self.verified([row], self.column.read(row, 1))[0].item()[:-1])

    def __setitem__(self, row: int, value: Row) -> None:
        self._pending[row] = value
        self._end = max(self._end, row + 1)

    def take(self, rows: Integers) -> NDArray[Any]:
        """The rows as one structured array."""
        self.flush()
        return self.verified(rows, self.column.take(rows))

    def rows(self, rows: Integers) -> list[Row]:
        return [self._make(values[:-1]) for values in self.take(rows).tolist()]

    def flush(self) -> None:
        if self._pending:
            rows = sorted(self._pending)
            values = np.array([(*self._pending[row], 0) for row in rows], self.column.dtype)
            values["crc"] = self._checksums(values)
            self.column.put(np.array(rows), values)
            self._pending.clear()

    def _checksums(self, values: NDArray[Any]) -> list[int]:
        data, size = values.view(np.uint8).data, values.itemsize
        starts = range(0, len(data), size)
        return [zlib.crc32(data[start : start + size - 4]) ^ self._zero for start in starts]

    def verified(self, rows: Integers | list[int], values: NDArray[Any]) -> NDArray[Any]:
        for row, found, expected in zip(rows, self._checksums(values), values["crc"].tolist()):
            if found != expected:
                raise DamageError(f"row {row} of {self.column.name} fails its checksum")
        return values
