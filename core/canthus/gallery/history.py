"""Reading a gallery's log of changes and its log of access as one, for all or for one person."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.gallery import audit, photos, subjects
from canthus.gallery.access_log import Access, Note
from canthus.gallery.browse import labels_among
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, parse_id
from canthus.gallery.naming import hide_names, name_keys_in
from canthus.storage.damage import failing_to
from canthus.storage.log import LogEntry
from canthus.storage.spreadsheet import write_csv
from canthus.storage.table import blocks

PAGE = 1000  # entries that are read at a time, so that others can use the gallery in between
MOST_NAMED = 200  # ids of an entry whose subjects' single words are hidden in its note
HEADINGS = ("time", "user", "action", "ids", "purpose", "copy", "log", "number", "hash")
COPY_HEADINGS = ("kind", "date", "user", "path")
LONGEST_CELL = 2000  # ids; a spreadsheet's cell holds 32,767 characters


@dataclass(frozen=True)
class HistoryEntry:
    log: Literal["changes", "access"]
    number: int  # in that log, from 1
    time: datetime
    user: str
    action: str
    ids: tuple[str, ...]
    hash: str
    purpose: str = ""  # in this and in `copy`, subjects' names are hidden
    copy: str = ""

    @property
    def purpose_and_copy(self) -> str:
        return "; ".join(filter(None, (self.purpose, self.copy and f"copied to {self.copy}")))

    def brief_ids(self, most: int, first: str | None = None) -> str:
        """For a table, with `first` in front if the entry lists it."""
        ids = sorted(self.ids, key=lambda each: each != first) if self.ids[most:] else self.ids
        return " ".join(ids[:most]) + (f" and {len(ids) - most:,} more" if ids[most:] else "")


@dataclass(frozen=True)
class Copy:
    """A file or folder that the log knows to hold a copy of someone."""

    kind: Literal["case", "backup", "export"]
    path: str
    time: datetime
    user: str

    def __str__(self) -> str:
        return f"the {self.kind} {self.path} ({self.user}, {self.time.astimezone():%Y-%m-%d})"

    def cells(self) -> tuple[str, ...]:
        """Under `COPY_HEADINGS`."""
        return self.kind, f"{self.time.astimezone():%Y-%m-%d}", self.user, self.path


def history(
    gallery: Gallery, about: str | None = None, latest: int | None = None
) -> Iterator[HistoryEntry]:
    """Oldest first.

    Args:
        about: only the entries on the subject, photo or unsolved face with this id, even an erased
            one. For a subject, that includes their photos and whoever was merged into them.
        latest: only so many of the newest entries of each of the two logs.
    """
    with gallery.reading() as layout:
        if about:
            ids = ids_of(layout, about)
            changes, accesses = _changes_to(layout, ids), _accesses_to(layout, ids)
        else:
            changes = np.arange(len(layout.log))
            accesses = np.arange(len(layout.access) if layout.version > 1 else 0)
    newest = np.s_[-latest:] if latest else np.s_[:]
    both = _changes(gallery, changes[newest]), _accesses(gallery, accesses[newest])
    held: HistoryEntry | None = None
    for revision, entry in heapq.merge(*both, key=lambda each: (each[1].time, each[0])):
        if held and (held.log, held.number, held.action) == ("changes", revision, entry.action):
            # The access log only gives this change its purpose.
            entry = replace(held, purpose=entry.purpose)
        elif held:
            yield held
        held = entry
    if held:
        yield held


def export_history(
    gallery: Gallery, path: Path | str, about: str | None = None, purpose: str = ""
) -> str | None:
    """Write the `history` as CSV. Returns a note if that could not itself be logged."""
    if Path(path).resolve() == gallery.path.resolve():
        raise InputError(f"{path} is the gallery itself. Choose another name.")
    with failing_to("write", Path(path)):
        write_csv(Path(path), _cells(history(gallery, about)))
    return audit.record(gallery, "export log", (), purpose)


def copies_of(layout: GalleryLayout, ids: Sequence[str]) -> list[Copy]:
    """Each place once, with the last time that anything with those ids was copied there."""
    found = {}
    for access in layout.access.read(_accesses_to(layout, ids)) if layout.version > 1 else ():
        if path := access.note.copy:
            action, entry = access.entry.action, access.entry
            kind: Literal["case", "backup", "export"]
            kind = "backup" if access.extent else "export" if action == "export" else "case"
            found[kind, path] = Copy(kind, path, entry.time, entry.user)
    return list(found.values())


def ids_of(layout: GalleryLayout, identifier: str) -> list[str]:
    """That id and, for a subject, those of their photos and of whoever was merged into them."""
    if (row := subjects.lookup(layout, identifier)) is None:
        return [identifier]
    own = (photos.id_of(layout, photo) for photo in layout.by_subject[row])
    return [identifier, *subjects.text_of(layout, row).absorbed, *own]


def _changes_to(layout: GalleryLayout, ids: Sequence[str]) -> Integers:
    found = [np.zeros(0, int)]
    layout.log.table.flush()
    for rows in blocks(len(layout.log)):
        listed = layout.log.table.column.take(rows)["ids"]  # verified when they are read
        named = [np.strings.find(listed, each.encode()) >= 0 for each in ids]
        found.append(rows[np.any(named, axis=0)])
    return np.concatenate(found)


def _accesses_to(layout: GalleryLayout, ids: Sequence[str]) -> Integers:
    if layout.version == 1:
        return np.zeros(0, int)
    rows, places = layout.access.mentioning(ids), [parse_id(each)[:2] for each in ids]
    inside = [
        not access.extent or any(row < access.extent.get(letter, 0) for letter, row in places)
        for access in layout.access.read(rows)
    ]
    return np.compress(np.array(inside, bool), rows)


def _changes(gallery: Gallery, rows: Integers) -> Iterator[tuple[int, HistoryEntry]]:
    for run in np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1):
        for start in range(0, len(run), PAGE):
            for entry in gallery.log(int(run[start]), min(PAGE, len(run) - start)):
                yield entry.number, _shown("changes", entry, Note())


def _accesses(gallery: Gallery, rows: Integers) -> Iterator[tuple[int, HistoryEntry]]:
    for start in range(0, len(rows), PAGE):
        with gallery.reading() as layout:
            accesses = layout.access.read(rows[start : start + PAGE])
            notes = _without_names(gallery, layout, accesses)
        for access, note in zip(accesses, notes):
            yield access.revision, _shown("access", access.entry, note)


def _without_names(gallery: Gallery, layout: GalleryLayout, accesses: list[Access]) -> list[Note]:
    """Anyone's whole label is hidden, and any word of the label of someone whom the entry lists."""
    texts = {text for access in accesses for text in vars(access.note).values() if text}
    keys = labels_among(gallery, set().union(*map(name_keys_in, texts)))

    @cache
    def names(identifier: str) -> list[str]:
        row = subjects.lookup(layout, identifier)
        return [] if row is None else subjects.text_of(layout, row).names

    def hide(access: Access) -> Note:
        if access.note == Note():
            return access.note
        listed = access.entry.ids if len(access.entry.ids) <= MOST_NAMED else ()
        own = [name for identifier in listed for name in names(identifier)]
        return Note(*(hide_names(text, keys, own) for text in vars(access.note).values()))

    return list(map(hide, accesses))


def _shown(log: Literal["changes", "access"], entry: LogEntry, note: Note) -> HistoryEntry:
    known = entry.number, entry.time, entry.user, entry.action, entry.ids, entry.hash
    return HistoryEntry(log, *known, note.purpose, note.copy)


def _cells(entries: Iterable[HistoryEntry]) -> Iterator[Sequence[object]]:
    """An entry with more ids than a cell holds takes several rows."""
    yield HEADINGS
    for entry in entries:
        ids = iter(entry.ids)
        for _ in range(0, max(len(entry.ids), 1), LONGEST_CELL):
            cell = " ".join(islice(ids, LONGEST_CELL))
            row = vars(entry) | {"time": entry.time.isoformat(), "ids": cell}
            yield [row[heading] for heading in HEADINGS]
