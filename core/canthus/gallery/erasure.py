"""Erasure: whatever held a person is overwritten with zeros, in the same commit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from canthus.errors import InputError
from canthus.gallery import erased_files, particulars, photos, subjects
from canthus.gallery.audit import explain_change
from canthus.gallery.conflicts import Seen, require_unchanged
from canthus.gallery.fields import fold
from canthus.gallery.gallery import Gallery
from canthus.gallery.history import Copy, copies_of, ids_of
from canthus.gallery.layout import FORMAT, GalleryLayout, State, unsolved_id
from canthus.gallery.unsolved_store import HitState
from canthus.storage.unfinished import discard_unfinished

COPIES_REMAIN = "Backups, exports and saved cases keep their own copies."
COPIES_NAMED = 5  # in a message. Years of nightly backups would fill the screen.


class Remains(NamedTuple):
    message: str
    copies: tuple[Copy, ...]


@dataclass(frozen=True)
class Erasure:
    subject_id: str
    photos: int  # with those that waited for review
    message: str
    copies: tuple[Copy, ...] = ()  # those that the log knows of. The message names the first few.


def erase(
    gallery: Gallery, subject_id: str, purpose: str = "", seen: Sequence[Seen] = ()
) -> Erasure:
    """`purpose` is the case or the reason, for the log.

    Raises:
        EditConflict: if the subject is no longer as they were `seen`, as after a merge.
    """
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        subject = subjects.row_of(layout, subject_id)
        subjects.require_no_hold(layout, subject)
        rows = layout.by_subject[subject]
        hashes = {layout.photos[row].sha256.decode() for row in rows}
        copies = copies_of(layout, ids_of(layout, subject_id))
        likenesses = _confirmed_likenesses(layout, rows)
        _erase(layout, subject, purpose)
        erased_files.remember(layout, hashes)
        same = (row for sha256 in hashes for row in photos.with_hash(layout, sha256))
        others = sorted({subjects.id_of(layout, layout.photos[row].subject) for row in same})
    shared = f" The same photo is still held for {', '.join(others)}." if others else ""
    message = f"Erased from this gallery.{shared}{likenesses} {erase_elsewhere(gallery, copies)}"
    return Erasure(subject_id, len(rows), message, tuple(copies))


def remove_photo(
    gallery: Gallery, photo_id: str, purpose: str = "", seen: Sequence[Seen] = ()
) -> Remains:
    """Erase one photo, enrolled or waiting, with what came with it. Says which copies remain."""
    refusals, remaining = remove_photos(gallery, [photo_id], purpose, seen)
    if refusals:
        raise refusals[photo_id]
    return remaining


def remove_photos(
    gallery: Gallery, photo_ids: Iterable[str], purpose: str = "", seen: Sequence[Seen] = ()
) -> tuple[dict[str, InputError], Remains]:
    """In one commit. Returns why any was not removed, by id, and which copies remain."""
    refusals = {}
    by_subject: defaultdict[int, set[int]] = defaultdict(set)
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        for photo_id in photo_ids:
            try:
                row = photos.row_of(layout, photo_id)
                subjects.require_no_hold(layout, layout.photos[row].subject)
                by_subject[layout.photos[row].subject].add(row)
            except InputError as error:
                refusals[photo_id] = error
        ids = [photos.id_of(layout, row) for rows in by_subject.values() for row in rows]
        copies = copies_of(layout, ids)
        for subject, rows in by_subject.items():
            erased_files.remember(layout, [layout.photos[row].sha256.decode() for row in rows])
            photos.wipe(layout, sorted(rows), subject)
            explain_change(layout, purpose)
            particulars.gather(layout, subject)
            erase_if_never_enrolled(layout, subject)
    return refusals, Remains(erase_elsewhere(gallery, copies), tuple(copies))


def erase_if_never_enrolled(layout: GalleryLayout, subject: int) -> None:
    """With nothing left to review, no list would show them, and their name would linger."""
    if layout.subjects[subject].state == State.WAITING and not layout.by_subject[subject]:
        _erase(layout, subject)


def _erase(layout: GalleryLayout, subject: int, purpose: str = "") -> None:
    identifier, text = subjects.id_of(layout, subject), subjects.text_of(layout, subject)
    photos.wipe(layout, layout.by_subject[subject], subject)
    for row in text.former:
        if layout.photos[row].state != State.ERASED:
            _forget_name(layout, row, text.label)
    subjects.wipe(layout, subject)
    layout.log.add("erase", identifier)
    explain_change(layout, purpose, forget=text.names)


def _confirmed_likenesses(layout: GalleryLayout, rows: Sequence[int]) -> str:
    """An unsolved face is a case's evidence, and is erased only by its own id."""
    store = layout.unsolved
    hits = (store.hits[row] for row in store.hits_on(rows))
    faces = sorted({hit.face for hit in hits if hit.state == HitState.CONFIRMED})
    ids = ", ".join(unsolved_id(face, store.faces[face].tag) for face in faces)
    return ids and f" Unsolved faces that were confirmed as them are still held: {ids}."


def _forget_name(layout: GalleryLayout, row: int, label: str) -> None:
    """A photo that moved to someone else still says whose folder it came from."""
    text = photos.text_of(layout, row)
    words = set(re.findall(r"[^\W_]+", fold(f"{label} {text.enrolled_as}"))) or {fold(label)}
    name, source, reason = (
        "" if any(word in fold(value) for word in words) else value
        for value in (text.origin.name, text.origin.source, text.reason)
    )
    name = name or photos.id_of(layout, row)
    origin = replace(text.origin, name=name, source=source)
    photos.rewrite(layout, row, replace(text, origin=origin, enrolled_as="", reason=reason))
    layout.log.add("edit photo", photos.id_of(layout, row))


def erase_elsewhere(gallery: Gallery, copies: Sequence[Copy]) -> str:
    """Drop what was erased from the caches and from unfinished backups. Says what remains."""
    with gallery.reading() as layout:
        gallery.column_cache.update(layout)
    left = discard_unfinished(gallery.path, FORMAT.title)
    notes = (f"An unfinished backup could not be reached: {path}." for path in left)
    more = f"; and {len(copies) - COPIES_NAMED:,} more" * (len(copies) > COPIES_NAMED)
    named = "; ".join(map(str, copies[:COPIES_NAMED]))
    known = [f"The log knows of {named}{more}."] if copies else []
    return " ".join([COPIES_REMAIN, *known, *notes])
