"""The datasets of a gallery and what their rows mean. See docs/gallery-format.md.

A subject or a photo keeps its row for good, and an erased row is all zeros.
"""

import json
import re
import secrets
from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import h5py

from canthus.face import landmarks
from canthus.gallery.access_log import AccessLog
from canthus.gallery.template_store import TemplateStore
from canthus.gallery.unsolved_store import UnsolvedStore
from canthus.storage.file_format import VERSION, FileFormat, version_of
from canthus.storage.hash_index import HashIndex
from canthus.storage.heap import SPAN, Heap, Span, as_json
from canthus.storage.log import Log
from canthus.storage.table import Table


class State(IntEnum):
    ERASED = 0
    WAITING = 1  # a photo in the review queue, or a subject who has had only those
    ENROLLED = 2


class SubjectRow(NamedTuple):
    tag: int
    state: int
    legal_hold: int
    review_by: bytes
    photos: int
    text: Span


class PhotoRow(NamedTuple):
    tag: int
    state: int
    subject: int
    sha256: bytes
    text: Span
    original: Span
    thumbnail: Span


class FaceRow(NamedTuple):
    points: Any
    visible: Any
    confidence: float
    quality: float


_SUBJECT = ["<u4", "u1", "u1", "S10", "<u4", SPAN]
_PHOTO = ["<u4", "u1", "<u4", "S64", SPAN, SPAN, SPAN]
_FACE = [("<f4", (landmarks.COUNT, 2)), ("u1", (landmarks.COUNT,)), "<f8", "<f8"]


@dataclass
class Totals:
    """What would otherwise take a pass over the whole gallery."""

    subjects: int = 0
    photos: int = 0
    reviews: int = 0
    fields: dict[str, int] = field(default_factory=dict)  # subjects that have each
    kinds: dict[str, int] = field(default_factory=dict)  # photos that have each
    sizes: dict[str, int] = field(default_factory=dict)  # of each kind's vectors

    def count_fields(self, before: dict[str, str], after: dict[str, str]) -> None:
        if before.keys() != after.keys():
            counts = Counter(self.fields)
            counts.update(after.keys())
            counts.subtract(before.keys())
            self.fields = {name: count for name, count in counts.items() if count}


class GalleryLayout:
    def __init__(self, root: h5py.File) -> None:
        self._root = root
        self.version = version_of(root)  # format 1 is only ever read
        self.subjects = Table(
            root, "subjects", [*zip(SubjectRow._fields, _SUBJECT)], SubjectRow._make
        )
        self.photos = Table(root, "photos", [*zip(PhotoRow._fields, _PHOTO)], PhotoRow._make)
        self.faces = Table(root, "faces", [*zip(FaceRow._fields, _FACE)], FaceRow._make)
        self.text = Heap(root, "text")
        self.images = Heap(root, "images")
        self.by_label = HashIndex(root, "index/subjects_by_label")
        self.by_hash = HashIndex(root, "index/photos_by_hash")
        self.by_subject = HashIndex(root, "index/photos_by_subject")
        self.key: Table[tuple[bytes]] = Table(root, "key", [("key", "S64")], tuple, chunk=1)
        self.erased: Table[tuple[bytes]] = Table(root, "erased", [("hash", "S64")], tuple, 4096)
        self.by_erased = HashIndex(root, "index/erased_by_hash")
        self.log = Log(root)
        self.access = AccessLog(root)
        self.unsolved = UnsolvedStore(root)
        self._totals: Table[tuple[Span]] = Table(root, "totals", [("text", SPAN)], tuple, chunk=1)
        self._stores: dict[str, TemplateStore] = {}

    @cached_property
    def totals(self) -> Totals:
        return Totals(**json.loads(self.text[self._totals[0][0]]))

    @property
    def parts(self) -> list[Table[Any] | Heap]:
        """Every dataset but the templates, the access log and the unsolved faces."""
        chains = self.by_label, self.by_hash, self.by_subject
        return [
            *(self.subjects, self.photos, self.faces, self.log.table, self._totals),
            *(table for index in chains for table in (index.first, index.next)),
            *(self.text, self.images),
            *(self._since_format_2 if self.version > 1 else ()),
        ]

    @property
    def _since_format_2(self) -> list[Table[Any]]:
        return [self.key, self.erased, self.by_erased.first, self.by_erased.next]

    @property
    def identity(self) -> str:
        """Random, and shared with the gallery's backups."""
        return self.log.entries(0, 1)[0].ids[0]

    @property
    def extent(self) -> dict[str, int]:
        """How many rows there are, erased ones too, by the letter of their ids."""
        unsolved = len(self.unsolved.faces) if self.unsolved.exists else 0
        return {"s": len(self.subjects), "p": len(self.photos), "u": unsolved}

    def create(self) -> None:
        for part in self.parts:
            part.column.create()
        self.access.create()
        self.totals = Totals()
        self._make_key()
        self.log.add("create", secrets.token_hex(16))
        self.flush()

    def extend_to_format_2(self) -> None:
        """Add the datasets that format 1 lacks. The seals are left for the caller to fill."""
        self._root.attrs[VERSION] = self.version = 2
        self._stores.clear()
        for part in self._since_format_2:
            part.column.create()
        self.access.create()
        for kind in self.totals.kinds:
            self.store(kind).seals.create()
        self._make_key()

    def _make_key(self) -> None:
        self.key[0] = (secrets.token_hex(32).encode(),)

    def store(self, kind: str) -> TemplateStore:
        if kind not in self._stores:
            self._stores[kind] = TemplateStore(
                self._root, kind, self.totals.sizes[kind], self.version > 1
            )
        return self._stores[kind]

    def add_store(self, kind: str, size: int) -> None:
        self.totals.sizes[kind], self.totals.kinds[kind] = size, 0
        self.store(kind).create()

    def remove_store(self, kind: str) -> None:
        del self._root[self.store(kind).name]
        del self._stores[kind], self.totals.sizes[kind], self.totals.kinds[kind]

    def flush(self) -> None:
        if "totals" in vars(self):  # logging a search never reads them
            (span,), text = self._totals[0], as_json(vars(self.totals))
            if self.text[span] != text:
                self.text.wipe(span)
                self._totals[0] = (self.text.add(text),)
        for part in self.parts:
            part.flush()
        self.access.flush()
        self.unsolved.flush()


FORMAT = FileFormat("gallery", 2, GalleryLayout, other_logs=lambda layout: [layout.access.chain])

_ID = re.compile(r"([spuh])(0|[1-9][0-9]{0,9})-([0-9a-f]{8})")


def new_tag() -> int:
    """Keeps an id from fitting whoever has its row in another gallery, or after a restore."""
    return secrets.randbits(32)


def subject_id(row: int, tag: int) -> str:
    return f"s{row}-{tag:08x}"


def photo_id(row: int, tag: int) -> str:
    return f"p{row}-{tag:08x}"


def unsolved_id(row: int, tag: int) -> str:
    return f"u{row}-{tag:08x}"


def hit_id(row: int, tag: int) -> str:
    return f"h{row}-{tag:08x}"


def parse_id(text: str) -> tuple[str, int, int]:
    """The letter, the row and the tag. The letter is empty if the text is no id."""
    match = _ID.fullmatch(text)
    return (match[1], int(match[2]), int(match[3], 16)) if match else ("", 0, 0)


def living_row(table: Table[SubjectRow] | Table[PhotoRow], letter: str, text: str) -> int | None:
    """The row that an id names, unless it has been erased."""
    found, row, tag = parse_id(text)
    if found != letter:
        return None
    stored = table[row]
    return row if stored.state != State.ERASED and stored.tag == tag else None
