"""The datasets of unsolved faces and their hits. See docs/gallery-format.md.

They are apart from the subjects and photos, so no search can list an unsolved face. A gallery has
none of them until its first unsolved face is added.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote

import h5py
import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.storage.damage import hdf5_errors
from canthus.storage.heap import SPAN, Heap, Span, as_json
from canthus.storage.table import Table

GROUP = "unsolved"
MATCHERS_KEPT = 4


class HitState(IntEnum):
    ERASED = 0
    OPEN = 1
    CONFIRMED = 2
    DISMISSED = 3
    WITHDRAWN = 4  # its photo's landmarks were corrected, and it no longer reaches the threshold


class UnsolvedRow(NamedTuple):
    tag: int
    images: int  # how many; 0 once it is erased
    first: int  # the row of its first image, which the others follow
    legal_hold: int
    review_by: bytes
    rate: float  # of false alarms, over its whole wait
    since: int  # `UnsolvedTotals.compared` when its wait began
    searches: int  # how often the whole gallery has been searched with it
    matchers: Any  # the CRC-32 of each version of the matcher that did so lately
    runners_up: float  # their mean score in the last search by the first of those matchers
    text: Span


class ImageRow(NamedTuple):
    sha256: bytes
    weight: float  # in its face's score
    original: Span
    thumbnail: Span


class HitRow(NamedTuple):
    tag: int
    state: int
    face: int
    photo: int  # a row, or -1
    other: int  # for a link, the row of an older unsolved face; or else -1
    score: float
    threshold: float
    raised: int  # Unix seconds
    decided: int
    decided_by: bytes


_WAIT = ["<f8", "<u8", "<u4", ("<u4", (MATCHERS_KEPT,)), "<f4"]
_UNSOLVED = ["<u4", "<u4", "<u4", "u1", "S10", *_WAIT, SPAN]
_IMAGE = ["S64", "<f4", SPAN, SPAN]
_HIT = ["<u4", "u1", "<u4", "<i8", "<i8", "<f8", "<f8", "<i8", "<i8", "S48"]


@dataclass
class UnsolvedTotals:
    faces: int = 0
    checked: int = 0  # the revision up to which enrolled photos have been compared with them
    compared: int = 0  # how many photos that was
    turn: int = 0  # counts the commits of comparisons, so that two writers do not cross
    sizes: dict[str, int] = field(default_factory=dict)  # of each kind's vectors


class UnsolvedStore:
    def __init__(self, root: h5py.File) -> None:
        self._root = root
        self.faces = Table(
            root, f"{GROUP}/faces", [*zip(UnsolvedRow._fields, _UNSOLVED)], UnsolvedRow._make
        )
        self.images = Table(
            root, f"{GROUP}/images", [*zip(ImageRow._fields, _IMAGE)], ImageRow._make
        )
        self.hits = Table(root, f"{GROUP}/hits", [*zip(HitRow._fields, _HIT)], HitRow._make)
        self.text = Heap(root, f"{GROUP}/text")
        self.files = Heap(root, f"{GROUP}/files")
        self._totals: Table[tuple[Span]]
        self._totals = Table(root, f"{GROUP}/totals", [("text", SPAN)], tuple, chunk=1)
        self._vectors: dict[str, Table[tuple[Any]]] = {}

    @cached_property
    def exists(self) -> bool:
        with hdf5_errors(GROUP):
            return GROUP in self._root

    @cached_property
    def totals(self) -> UnsolvedTotals:
        if not self.exists:
            return UnsolvedTotals()
        return UnsolvedTotals(**json.loads(self.text[self._totals[0][0]]))

    @property
    def _parts(self) -> list[Table[Any] | Heap]:
        return [self.faces, self.images, self.hits, self._totals, self.text, self.files]

    def create(self) -> None:
        for part in self._parts:
            part.column.create()
        self.exists, self.totals = True, UnsolvedTotals()

    def flush(self) -> None:
        if "totals" in vars(self) and self.exists:
            (span,), text = self._totals[0], as_json(vars(self.totals))
            if self.text[span] != text:
                self.text.wipe(span)
                self._totals[0] = (self.text.add(text),)
        for part in (*self._parts, *self._vectors.values()):
            part.flush()

    def whole(self, table: Table[Any], *, verify: bool = True) -> NDArray[Any]:
        """Every row of `faces`, `images` or `hits`, erased ones too.

        The checksums take most of the time, so a reader who only sifts the rows leaves them.
        """
        if not self.exists:
            return np.zeros(0, table.column.dtype)
        return _take(table, np.arange(len(table)), verify)

    def templates(self, kind: str, rows: Integers, *, verify: bool = True) -> Floats:
        """(n, D), for rows of `images`. An image that has none of that kind gives zeros."""
        if kind not in self.totals.sizes:
            return np.zeros((len(rows), 0), np.float32)
        return np.asarray(_take(self._table(kind), rows, verify)["vector"])

    def put_templates(self, row: int, templates: Mapping[str, Floats]) -> None:
        for kind, vector in templates.items():
            if kind not in self.totals.sizes:
                self.totals.sizes[kind] = len(vector)
                self._table(kind).column.create()
            self._table(kind)[row] = (vector,)

    def wipe_templates(self, kind: str, rows: Sequence[int]) -> None:
        for row in rows:
            self._table(kind)[row] = self._table(kind).blank

    def remove_kind(self, kind: str) -> None:
        """Its vectors must have been wiped in an earlier commit."""
        del self._root[self._table(kind).column.name], self._vectors[kind], self.totals.sizes[kind]

    def hits_on(self, photos: Sequence[int]) -> list[int]:
        hits = self.whole(self.hits)
        return np.flatnonzero((hits["state"] > 0) & np.isin(hits["photo"], photos)).tolist()

    def forget_photos(self, photos: Sequence[int]) -> None:
        """Erase the hits on photos that are being erased."""
        for row in self.hits_on(photos):
            self._search_again(self.hits[row])
            self.hits[row] = self.hits.blank

    def reopen_hits_on(self, photos: Sequence[int]) -> None:
        """For photos that go to another subject, of whom no one has decided anything yet."""
        for row in self.hits_on(photos):
            self._search_again(hit := self.hits[row])
            if hit.state != HitState.WITHDRAWN:
                self.hits[row] = hit._replace(state=HitState.OPEN, decided=0, decided_by=b"")

    def _search_again(self, hit: HitRow) -> None:
        """A hit holds only its subject's best photo, and one of their others may match too."""
        if hit.state in (HitState.OPEN, HitState.CONFIRMED):
            none = np.zeros(MATCHERS_KEPT, np.uint32)
            self.faces[hit.face] = self.faces[hit.face]._replace(matchers=none)

    def _table(self, kind: str) -> Table[tuple[Any]]:
        if kind not in self._vectors:
            columns = [("vector", "<f4", (self.totals.sizes[kind],))]
            name = f"{GROUP}/templates/{quote(kind, safe='')}"
            self._vectors[kind] = Table(self._root, name, columns, tuple)
        return self._vectors[kind]


def _take(table: Table[Any], rows: Integers, verify: bool) -> NDArray[Any]:
    table.flush()
    return table.take(rows) if verify else table.column.take(rows)
