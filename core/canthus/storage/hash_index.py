"""An index on the disk: for each key, a linked list of rows. It never needs rebuilding to grow."""

import hashlib
from collections.abc import Collection, Iterator

import h5py
import numpy as np

from canthus.arrays import Integers
from canthus.storage.damage import DamageError
from canthus.storage.table import Table

BUCKETS = 1 << 20
_LINK = [("link", "<u4")]  # a row plus one; zero ends a list
_CHUNK = 4096  # small, since a chunk takes up room only once a key in it is used


def bucket(text: str) -> int:
    """The key of a text. Other texts share it, so compare what the rows hold."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:4], "little") % BUCKETS


class HashIndex:
    def __init__(self, root: h5py.File, name: str) -> None:
        self.name = name
        self.first: Table[tuple[int]] = Table(root, f"{name}/first", _LINK, tuple, _CHUNK)
        self.next: Table[tuple[int]] = Table(root, f"{name}/next", _LINK, tuple)

    def __getitem__(self, key: int) -> list[int]:
        """The rows under a key, in rising order."""
        return sorted(self.newest_first(key))

    def add(self, key: int, row: int) -> None:
        self.next[row] = self.first[key]
        self.first[key] = (row + 1,)

    def remove(self, key: int, rows: Collection[int]) -> None:
        """In one walk, which ends at the last of them."""
        left, kept = set(rows), None
        walk = self.newest_first(key)
        while left:
            row = next(walk, None)
            if row is None:
                raise DamageError(f"row {min(left)} is missing from {self.name}")
            if row not in left:
                kept = row
                continue
            left.remove(row)
            if kept is None:
                self.first[key] = self.next[row]
            else:
                self.next[kept] = self.next[row]
            self.next[row] = (0,)

    def keys(self, count: int) -> Integers:
        """(count,): the key under which each row is found, or -1."""
        keys = np.full(count, -1)
        following = self.next.take(np.arange(count))["link"]
        links = self.first.column.read(0, len(self.first))
        current = np.flatnonzero(links.view(np.uint64))
        rows = self.first.verified(current, links[current])["link"] - 1
        while len(rows):
            if rows.max() >= count or (keys[rows] >= 0).any() or len(np.unique(rows)) < len(rows):
                raise DamageError(f"the lists of {self.name} are tangled")
            keys[rows] = current
            more = following[rows] > 0
            current, rows = current[more], following[rows][more] - 1
        return keys

    def newest_first(self, key: int) -> Iterator[int]:
        """The rows under a key. The one just given may be removed meanwhile."""
        (link,), count = self.first[key], 0
        while link:
            if (count := count + 1) > len(self.next):
                raise DamageError(f"a list of {self.name} has no end")
            row, (link,) = link - 1, self.next[link - 1]
            yield row
