"""Who did what and when. Each entry's hash covers the one before, so history cannot be edited.

Entries hold opaque ids and nothing about a subject, and so can outlive an erasure. While a file is
protected, the hashes have a key that only its inside holds.
"""

import hashlib
import hmac
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

import h5py
import numpy as np

from canthus.arrays import Integers
from canthus.storage.damage import DamageError, hdf5_errors
from canthus.storage.lock_holders import account
from canthus.storage.table import Table

_COLUMNS = [("time", "<i8"), ("user", "S48"), ("action", "S16"), ("ids", "S64"), ("hash", "S64")]

_KEYS, _KEY_COLUMNS = "log_keys", [("start", "<u8"), ("key", "S64")]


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
        self._root = root
        self._key_table: Table[tuple[int, bytes]] = Table(root, _KEYS, _KEY_COLUMNS, tuple, 1024)

    @cached_property
    def _keys(self) -> list[tuple[int, bytes]]:
        """Each with the first row that it is for. A file that was never protected has none."""
        with hdf5_errors(_KEYS):
            if _KEYS not in self._root:
                return []
        return self._key_table.rows(np.arange(len(self._key_table)))

    def key_at(self, row: int) -> bytes:
        """Empty where the hash has no key."""
        return next((key for start, key in reversed(self._keys) if start <= row), b"")

    def use_key(self, key: bytes) -> None:
        """For the entries from now on."""
        if key != self.key_at(len(self)):
            if not self._keys:
                self._key_table.column.create()
            self._key_table[len(self._keys)] = len(self), key
            self._key_table.flush()
            self._keys.append((len(self), key))

    def renew_key(self, keyed: bool) -> None:
        self.use_key(secrets.token_hex(32).encode() if keyed else b"")

    def __len__(self) -> int:
        return len(self.table)

    def hash_at(self, revision: int) -> str:
        return self.table[revision - 1][-1].decode() if revision else ""

    def add(self, action: str, *ids: str, at: datetime | None = None) -> None:
        """`at` is for what was done before the file existed."""
        seconds = at.timestamp() if at else time.time()
        user, row = account().encode(errors="replace")[:48], len(self)
        entry = int(seconds), user, action.encode(), " ".join(ids).encode()
        self.table[row] = (*entry, _hash(self.key_at(row), self.hash_at(row).encode(), *entry))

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
            if _hash(self.key_at(row), previous, seconds, user, action, ids) != digest:
                raise DamageError(f"the log's chain of hashes breaks at entry {row + 1}")
            previous = digest


def _hash(key: bytes, previous: bytes, seconds: int, *texts: bytes) -> bytes:
    lines = b"\n".join([previous, b"%d" % seconds, *texts])
    return (hmac.new(key, lines, "sha256") if key else hashlib.sha256(lines)).hexdigest().encode()
