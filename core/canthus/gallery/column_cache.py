"""Columns kept in memory for scanning and sorting. The log says which rows to read again."""

import weakref
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Integers
from canthus.gallery.layout import GalleryLayout, parse_id
from canthus.storage.table import blocks

Loader: TypeAlias = Callable[[GalleryLayout, Integers], NDArray[Any]]
Rows: TypeAlias = Literal["subjects", "photos"]
Value = TypeVar("Value")

MOST_ENTRIES = 20_000  # beyond that, reading everything again is quicker
MOST_DERIVED = 32
SCATTERED_COST = 4  # of reading a row by itself, in rows that are read in a run


@dataclass
class _CachedColumn:
    table: Rows
    load: Loader
    values: NDArray[Any]  # with room to grow


class ColumnCache:
    def __init__(self) -> None:
        self._columns: dict[Hashable, _CachedColumn] = {}
        self._derived: dict[Hashable, Any] = {}
        self._asked: Counter[Hashable] = Counter()
        self._revision = 0
        self._hash = ""
        self._compared: weakref.ref[GalleryLayout] | None = None  # the layout that gave those two

    def get(self, layout: GalleryLayout, table: Rows, key: Hashable, load: Loader) -> NDArray[Any]:
        """One value for each of the table's rows. It is shared: do not change it."""
        self.update(layout)
        count = len(getattr(layout, table))
        if key not in self._columns:
            none = load(layout, np.arange(0))
            values = np.zeros((count + count // 8 + 1024, *none.shape[1:]), none.dtype)
            for rows in blocks(count):
                values[rows[0] : rows[-1] + 1] = load(layout, rows)
            self._columns[key] = _CachedColumn(table, load, values)
        return self._columns[key].values[:count]

    def repays(self, key: Hashable, asked: int, rows: int) -> bool:
        """Whether the rows asked for so far, with these, have cost as much as reading them all."""
        self._asked[key] += asked
        return self._asked[key] * SCATTERED_COST >= rows

    def derived(self, layout: GalleryLayout, key: Hashable, derive: Callable[[], Value]) -> Value:
        """Kept until the gallery next changes. It is shared: do not change it."""
        self.update(layout)
        if len(self._derived) > MOST_DERIVED:
            self._derived.clear()
        if key not in self._derived:
            self._derived[key] = derive()
        value: Value = self._derived[key]
        return value

    def clear(self) -> None:
        self._columns.clear()
        self._derived.clear()

    def update(self, layout: GalleryLayout) -> None:
        log = layout.log
        if self._compared and self._compared() is layout and len(log) == self._revision:
            return
        if log.hash_at(self._revision) != self._hash or len(log) > self._revision + MOST_ENTRIES:
            self.clear()
        if self._columns and len(log) > self._revision:
            entries = log.entries(self._revision, len(log))
            if not all(entry.ids for entry in entries):  # as from a rebuild, which names no rows
                self._columns = {k: m for k, m in self._columns.items() if m.table == "subjects"}
            self._reload(layout, {parse_id(name) for entry in entries for name in entry.ids})
        if self._revision != len(log) or not self._columns:
            self._derived.clear()
            self._revision, self._hash = len(log), log.hash_at(len(log))
        self._compared = weakref.ref(layout)

    def _reload(self, layout: GalleryLayout, ids: set[tuple[str, int, int]]) -> None:
        for key, cached in list(self._columns.items()):
            if len(getattr(layout, cached.table)) > len(cached.values):
                del self._columns[key]  # its user may no longer want so large a table in memory
                continue
            rows = np.array(sorted(row for letter, row, _ in ids if letter == cached.table[0]), int)
            cached.values[rows] = cached.load(layout, rows)
