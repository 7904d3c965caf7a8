"""Opening one file of an import: the photos that it holds, and which of them are new."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from canthus.errors import InputError
from canthus.gallery.adding import already_held
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Claim, Origin, Outcome, Particulars
from canthus.media.address import Address, with_page
from canthus.media.container import is_video
from canthus.media.entry import Entry, plain_text
from canthus.media.files import read_file
from canthus.media.nist import is_transaction
from canthus.media.original import Original, SeveralPagesError, page_count, read_original, unwrap
from canthus.media.preparation import Preparation
from canthus.media.still import working_memory

MOST_PAGES = 100


@dataclass(frozen=True)
class PendingPhoto:
    """A photo for the engine."""

    path: Path
    original: Original
    claim: Claim
    origin: Origin
    memory: int


@dataclass(frozen=True)
class SettledPhoto:
    path: Path
    outcome: Outcome


@dataclass(frozen=True)
class OpenedFile:
    entry: Entry
    photos: list[PendingPhoto | SettledPhoto]
    loose_pages: bool = False  # several pages, with nothing to say that they show one person

    @property
    def pending(self) -> list[PendingPhoto]:
        return [photo for photo in self.photos if isinstance(photo, PendingPhoto)]

    @property
    def memory(self) -> int:
        return sum(photo.memory for photo in self.pending)


def claim_of(entry: Entry, fields: Mapping[str, str]) -> Claim:
    """`fields` are those that the file itself holds."""
    return Claim(
        entry.subject,
        {**fields, **entry.fields},
        entry.subject_id,
        entry.key_field,
        entry.review_by,
        Particulars(entry.subject_fields, entry.subject_review_by),
        entry.legal_hold,
        entry.insist,
    )


def open_entry(gallery: Gallery, entry: Entry) -> OpenedFile:
    path = entry.path
    try:
        if entry.problem:
            raise InputError(entry.problem)
        Preparation(aspect=entry.aspect)  # which refuses one that is out of range
        if not entry.has_photo:
            return OpenedFile(entry, [])
        if entry.data:
            return OpenedFile(
                entry, [_look_up(gallery, entry, path, unwrap(entry.data, path.name))]
            )
        if _belongs_to(gallery, path):
            raise InputError(f"{path.name} is part of the gallery itself.")
        if Address.parse(path).file != path or is_video(path):
            return OpenedFile(entry, [_look_up(gallery, entry, path, read_original(path))])
        data = read_file(path)
        with suppress(SeveralPagesError):
            return OpenedFile(entry, [_look_up(gallery, entry, path, unwrap(data, path.name))])
        count = page_count(data, path.name)
        if count > MOST_PAGES or entry.face:
            raise InputError(f"{path.name} holds {count} pages. Name one: {path.name}#page=2.")
    except InputError as error:
        return OpenedFile(entry, [rejected(path, error)])
    pages = [_open_page(gallery, entry, data, page) for page in range(1, count + 1)]
    return OpenedFile(entry, pages, loose_pages=not is_transaction(data))


def rejected(path: Path, error: InputError) -> SettledPhoto:
    return SettledPhoto(path, Outcome("rejected", str(error)))


def _open_page(
    gallery: Gallery, entry: Entry, data: bytes, page: int
) -> PendingPhoto | SettledPhoto:
    path = with_page(entry.path, page)
    try:
        return _look_up(gallery, entry, path, unwrap(data, entry.path.name, page))
    except InputError as error:
        return rejected(path, error)


def _look_up(
    gallery: Gallery, entry: Entry, path: Path, original: Original
) -> PendingPhoto | SettledPhoto:
    original = replace(
        original, name=plain_text(original.name), reading=entry.reading or original.reading
    )
    claim = claim_of(entry, original.fields)
    file = plain_text(str(Address.parse(entry.path).file))
    captured = entry.captured or original.captured
    place = original.page, original.time, original.camera
    origin = Origin(file, entry.source, captured, *place, original.reading, entry.aspect)
    held = already_held(gallery, claim, original.sha256, entry.aspect)
    # A photo that waits for review is looked at again: this import may say which face is meant.
    if held and held.status != "review":
        return SettledPhoto(path, held)
    if held and held.photo_id:  # its face must be found in the pixels that the gallery shows
        original = replace(original, reading=gallery.origin(held.photo_id).reading)
        if entry.reading not in (None, original.reading):
            raise InputError(f"{held.message} These landmarks may not fit that copy: choose there.")
    memory = working_memory(original.data, original.name, entry.aspect)
    return PendingPhoto(path, original, claim, origin, memory)


def _belongs_to(gallery: Gallery, path: Path) -> bool:
    """The gallery's file, journal or lock, which an import of its own folder comes across."""
    own = gallery.path.name
    named = path.name == own or (path.name.startswith(f"{own}-") and path.stem == gallery.path.stem)
    return named and os.path.realpath(path.parent) == os.path.realpath(gallery.path.parent)
