"""Who did what and when. Each entry's hash covers the one before, so history cannot be edited.

Entries hold opaque ids and nothing about a subject, and so can outlive an erasure.
"""

import getpass
import hashlib
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache

import h5py
import numpy as np

from canthus.arrays import Integers
from canthus.storage.damage import DamageError
from canthus.storage.table import Table

_COLUMNS = [("time", "<i8"), ("user", "S48"), ("action", "S16"), ("ids", "S64"), ("hash", "S64")]


@dataclass(frozen=True)
class LogEntry:
    number: int  # from 1; the revision that it made
    time: datetime
    user: str
    action: str
    ids: tuple[str, ...]
    hash: str


class Log:
    def __init__(self, root: h5py.File) -> None:
        self.table: Table[tuple[int, bytes, bytes, bytes, bytes]]
        self.table = Table(root, "log", _COLUMNS, tuple)

    def __len__(self) -> int:
        return len(self.table)

    def hash_at(self, revision: int) -> str:
        return self.table[revision - 1][-1].decode() if revision else ""

    def add(self, action: str, *ids: str, at: datetime | None = None) -> None:
        """`at` is for what was done before the file existed."""
        seconds = at.timestamp() if at else time.time()
        entry = int(seconds), _user(), action.encode(), " ".join(ids).encode()
        self.table[len(self)] = (*entry, _hash(self.hash_at(len(self)).encode(), *entry))

    def entries(self, start: int, stop: int) -> list[LogEntry]:
        rows = self.table.rows(np.arange(start, min(stop, len(self))))
        return [
            LogEntry(
                number,
                datetime.fromtimestamp(seconds, UTC),
                user.decode(errors="ignore"),
                action.decode(),
                tuple(ids.decode().split()),
                digest.decode(),
            )
            for number, (seconds, user, action, ids, digest) in enumerate(rows, start + 1)
        ]

    def verify(self, rows: Integers) -> None:
        """Check a run of entries against their hashes."""
        previous = self.hash_at(int(rows[0])).encode()
        for row, (seconds, user, action, ids, digest) in zip(rows, self.table.rows(rows)):
            if _hash(previous, seconds, user, action, ids) != digest:
                raise DamageError(f"the log's chain of hashes breaks at entry {row + 1}")
            previous = digest


def _hash(previous: bytes, seconds: int, *texts: bytes) -> bytes:
    return hashlib.sha256(b"\n".join([previous, b"%d" % seconds, *texts])).hexdigest().encode()


@cache
def _user() -> bytes:
    try:
        return getpass.getuser().encode(errors="replace")[:48]
    except (KeyError, OSError):  # an account without a name, as in containers
        return b"unknown"
