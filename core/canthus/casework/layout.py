"""A case is a list of steps that only grows. See docs/case-format.md.

A log entry holds the hash of its step, and a step the hashes of its photos and arrays. The log's
last hash thus stands for everything in the case.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import h5py
import numpy as np

from canthus.casework.records import Digest
from canthus.storage.damage import DamageError, hdf5_errors
from canthus.storage.file_format import VERSION, FileFormat
from canthus.storage.heap import SPAN, Heap, Span
from canthus.storage.log import Log
from canthus.storage.table import Table


def digest_of(data: bytes) -> Digest:
    return Digest(hashlib.sha256(data).hexdigest())


class CaseLayout:
    def __init__(self, root: h5py.File) -> None:
        self._root = root
        self.log = Log(root)
        self._index: Table[tuple[bytes, Span]]
        self._index = Table(root, "index", [("sha256", "S64"), ("span", SPAN)], tuple)
        self._values = Heap(root, "values")
        self._parts: list[Table[Any] | Heap] = [self.log.table, self._index, self._values]
        self._spans: dict[Digest, Span] | None = None

    def create(self) -> None:
        for part in self._parts:
            part.column.create()

    def set_version(self, version: int) -> None:
        self._root.attrs[VERSION] = version

    def __iter__(self) -> Iterator[Digest]:
        return iter(self._known())

    def __getitem__(self, digest: Digest) -> bytes:
        if digest not in self._known():
            raise DamageError(f"the value with the hash {digest} is missing")
        value = self._values[self._known()[digest]]
        if digest_of(value) != digest:
            raise DamageError(f"the value with the hash {digest} has been changed")
        return value

    def keep(self, values: Mapping[Digest, bytes]) -> None:
        """Each is stored once, however many steps name it."""
        spans = self._known()
        for digest, value in values.items():
            if digest not in spans:
                spans[digest] = self._values.add(value)
                self._index[len(self._index)] = digest.encode(), spans[digest]

    def log_event(self, action: str, _: Sequence[str]) -> None:
        """Every entry needs a step, so one about the file as a whole repeats the latest details."""
        steps = (Digest(entry.ids[0]) for entry in reversed(self.log.entries(0, len(self.log))))
        self.log.add(action, next(s for s in steps if json.loads(self[s])["kind"] == "details"))

    def check_unused_room(self) -> None:
        """A dataset's last chunk is zeros past its end."""
        for column in (part.column for part in self._parts):
            with hdf5_errors(column.name):
                dataset = self._root[column.name]
                used = (column.length - 1) % dataset.chunks[0] + 1
                _, chunk = dataset.id.read_direct_chunk((column.length - used,))
            if chunk[used * column.dtype.itemsize :].strip(b"\0"):
                raise DamageError(f"the unused room in {column.name} is not blank")

    def flush(self) -> None:
        for part in self._parts:
            part.flush()

    def _known(self) -> dict[Digest, Span]:
        if self._spans is None:
            rows = self._index.rows(np.arange(len(self._index)))
            self._spans = {Digest(digest.decode()): span for digest, span in rows}
        return self._spans


FORMAT = FileFormat("case", 2, CaseLayout, CaseLayout.log_event)
