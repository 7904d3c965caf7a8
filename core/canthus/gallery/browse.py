"""Filtering, sorting and paging the subjects, for a table of any length."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.recfunctions import repack_fields
from numpy.typing import NDArray

from canthus.arrays import Booleans, Integers
from canthus.errors import InputError
from canthus.gallery import subjects
from canthus.gallery.fields import SEPARATOR, enclosed, fold
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, State, photo_id, subject_id
from canthus.gallery.naming import name_key
from canthus.gallery.ranges import ValueRange
from canthus.gallery.records import Subject
from canthus.storage.table import BLOCK, blocks

PAGE = 256
REVIEW_BY = "Review by"  # can be filtered by, like a field
MOST_COPIED = 50_000  # NumPy holds up every thread while it copies strings, though not to sort


class SortColumn(Enum):
    LABEL = "label"
    ID = "id"
    PHOTOS = "photos"
    REVIEW_BY = "review_by"
    LEGAL_HOLD = "legal_hold"


@dataclass(frozen=True)
class Query:
    text: str = ""  # each word must be the id, or occur in the label or a field in any letter case
    where: Mapping[str, str] = field(default_factory=dict)  # fields, and a value or range each
    sort: SortColumn | str | None = None  # a string is a field's name; None is as enrolled
    descending: bool = False
    due: bool = False  # only those whose review-by date has come
    held: bool = False  # only those under a legal hold


def select(gallery: Gallery, query: Query) -> Integers:
    """The rows of the subjects that fit, in order. Those with no value to sort by come last."""
    with gallery.reading() as layout:
        chosen = matching(gallery, query.where) & (_stored(gallery, "state") == State.ENROLLED)
        if query.held:
            chosen &= _stored(gallery, "legal_hold") > 0
        if query.due:
            chosen &= is_due(_stored(gallery, "review_by"))
        for word in fold(query.text).split():
            if (row := subjects.lookup(layout, word)) is not None:
                chosen &= np.arange(len(chosen)) == row
            else:
                chosen &= _containing(_texts(gallery, "words", _words), word)
        rows = np.flatnonzero(chosen)
        step = -1 if query.descending else 1
        if query.sort is None or query.sort is SortColumn.ID:
            return rows[::step]
        keys = _sort_keys(gallery, query.sort)
        if len(rows) <= MOST_COPIED:
            rows = rows[np.argsort(keys[rows], stable=True)][::step]
        else:
            sort = partial(np.argsort, keys, stable=True)
            order = gallery.column_cache.derived(layout, ("order", query.sort), sort)
            rows = order[chosen[order]][::step]
        if keys.dtype.kind in "ST":
            rows = rows[np.argsort((keys == keys.dtype.type())[rows], stable=True)]
        return rows


def rows_of(gallery: Gallery, label_or_id: str) -> Integers:
    """The rows of those whom `Gallery.find` would read."""
    with gallery.reading() as layout:
        return np.array(subjects.named(layout, label_or_id), int)


def subjects_at(gallery: Gallery, rows: Integers) -> list[Subject | None]:
    """None for someone who has been erased since the rows were selected."""
    with gallery.reading() as layout:
        return [
            None if layout.subjects[row].state == State.ERASED else subjects.read(layout, row)
            for row in map(int, rows)
        ]


def ids_at(gallery: Gallery, rows: Integers) -> list[str]:
    """The ids of the subjects in those rows, and of their enrolled photos."""
    with gallery.reading() as layout:
        enrolled = gallery.photo_column("state") == State.ENROLLED
        theirs = np.flatnonzero(enrolled & np.isin(gallery.photo_column("subject"), rows))
        return [
            *map(subject_id, rows.tolist(), layout.subjects.take(rows)["tag"].tolist()),
            *map(photo_id, theirs.tolist(), layout.photos.take(theirs)["tag"].tolist()),
        ]


def each_subject(gallery: Gallery, rows: Integers) -> Iterator[Subject]:
    """Reads a page at a time, so that others can use the gallery in between."""
    for start in range(0, len(rows), PAGE):
        yield from filter(None, subjects_at(gallery, rows[start : start + PAGE]))


def matching(gallery: Gallery, where: Mapping[str, str]) -> Booleans:
    """For every subject's row, whether their fields have those values, or lie in those ranges."""
    with gallery.reading() as layout:
        chosen = np.ones(len(layout.subjects), bool)
        for name, value in where.items():
            chosen &= _fitting(_field(gallery, name, enclosed), value)
        return chosen


def is_due(days: NDArray[np.bytes_]) -> Booleans:
    """For review-by dates as they are stored."""
    due: Booleans = (days != b"") & (days <= date.today().isoformat().encode())
    return due


def _fitting(texts: NDArray[Any], wanted: str) -> Booleans:
    """Text that could be a range, such as 12-34, also finds those who have just that text."""
    exact = _containing(texts, enclosed(wanted))
    if (value_range := ValueRange.parse(wanted)) is None:
        return exact
    distinct = {text for rows in blocks(len(texts)) for text in texts[rows].tolist()}
    try:
        inside = value_range.select({part for text in distinct for part in text.split(SEPARATOR)})
    except InputError:
        if exact.any():
            return exact
        raise
    fits = {text for text in distinct if not inside.isdisjoint(text.split(SEPARATOR))}
    for rows in blocks(len(texts)):
        exact[rows] |= [text in fits for text in texts[rows].tolist()]
    return exact


def field_values(gallery: Gallery, name: str, limit: int = 200) -> list[str]:
    """A field's commonest values."""
    counts: Counter[str] = Counter()
    with gallery.reading():
        values = _field(gallery, name, str)
        for rows in blocks(len(values)):
            counts.update(SEPARATOR.join(values[rows].tolist()).split(SEPARATOR))
    del counts[""]
    return [value for value, _ in counts.most_common(limit)]


def labels_among(gallery: Gallery, keys: Set[str]) -> set[str]:
    """Those of the keys that are the `name_key` of someone's label."""
    found: set[str] = set()
    if keys:
        with gallery.reading():
            held = _texts(gallery, name_key, lambda text: name_key(text["label"]))
            for rows in blocks(len(held)):
                found.update(key for key in held[rows].tolist() if key in keys)
    return found


def _containing(texts: NDArray[Any], part: str) -> Booleans:
    """In pieces, since NumPy holds up every thread while it looks."""
    sought = np.array(_storable(part), texts.dtype)
    pieces = np.array_split(texts, len(texts) // BLOCK + 1)
    return np.concatenate([np.strings.find(piece, sought) >= 0 for piece in pieces])


def _sort_keys(gallery: Gallery, sort: SortColumn | str) -> NDArray[Any]:
    if isinstance(sort, str):
        return _field(gallery, sort, _natural)
    if sort is SortColumn.LABEL:
        return _texts(gallery, sort, lambda text: _natural(text["label"]))
    return _stored(gallery, sort.value)


_NUMBER = re.compile("0*([0-9]+)")
_ACCENT = re.compile("[\u0300-\u036f]")


def _natural(text: str) -> str:
    """Sorts 9 before 10, and an accented letter with its plain one."""
    plain = text.casefold()
    if not plain.isascii():
        plain = _ACCENT.sub("", unicodedata.normalize("NFD", plain))
    parts = _NUMBER.split(plain)
    for i in range(1, len(parts), 2):
        parts[i] = str(len(parts[i])).zfill(2) + parts[i]
    return "".join(parts)


def _words(text: dict[str, Any]) -> str:
    return "\n".join([text["label"], *text["fields"].values()]).casefold()


def _field(gallery: Gallery, name: str, form: Callable[[str], str]) -> NDArray[Any]:
    known = {fold(known): known for known in gallery.summary().fields}
    if fold(name) not in known and fold(name).replace("_", " ") == fold(REVIEW_BY):
        days = _stored(gallery, "review_by")
        return np.array([form(day.decode()) for day in days.tolist()], np.dtypes.StringDType())
    if fold(name) not in known:
        names = ", ".join(known.values()) or "none"
        raise InputError(f"No subject has a field named {name}. The gallery's fields: {names}.")
    name = known[fold(name)]
    return _texts(gallery, (form, name), lambda text: form(text["fields"].get(name, "")))


def _stored(gallery: Gallery, name: str) -> NDArray[Any]:
    def load(layout: GalleryLayout, rows: Integers) -> NDArray[Any]:
        values = layout.subjects.take(rows)[["state", "legal_hold", "review_by", "photos"]]
        packed: NDArray[Any] = repack_fields(values)
        return packed

    with gallery.reading() as layout:
        return gallery.column_cache.get(layout, "subjects", "subjects", load)[name]


def _texts(
    gallery: Gallery, key: Hashable, derive: Callable[[dict[str, Any]], str]
) -> NDArray[Any]:
    """A string for every subject's row, derived from their stored text."""

    def load(layout: GalleryLayout, rows: Integers) -> NDArray[Any]:
        texts, derived = layout.text.take(layout.subjects.take(rows)["text"]), []
        for start in range(0, len(texts), PAGE):  # so few die young, and escape Python's collector
            listed = b",".join([text or b"null" for text in texts[start : start + PAGE]])
            derived += [_storable(derive(t)) if t else "" for t in json.loads(b"[%b]" % listed)]
        return np.array(derived, np.dtypes.StringDType())

    with gallery.reading() as layout:
        return gallery.column_cache.get(layout, "subjects", key, load)


def _storable(text: str) -> str:
    """NumPy refuses the lone surrogates that file names can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
