"""Refusing a change that rests on a record which someone has changed since it was read."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from textwrap import shorten
from typing import Any, TypeAlias, TypeVar

from canthus.errors import InputError
from canthus.gallery import photos, subjects
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.records import ReviewItem, StoredPhoto, Subject

Seen: TypeAlias = Subject | StoredPhoto | ReviewItem
Value = TypeVar("Value")

RECENT = 5000  # entries of the log in which to look for whoever made the change


class EditConflict(InputError):
    """Nothing was changed. `current` is the record as it is now, on which to try again."""

    def __init__(self, message: str, current: Any = None) -> None:
        super().__init__(message)
        self.current = current


def require_unchanged(layout: GalleryLayout, seen: Iterable[Seen]) -> None:
    """Call it inside the commit that would make the change."""
    for before in seen:
        now = _read(layout, before)
        name = f"“{before.label}”" if isinstance(before, Subject) else f"the photo {before.id}"
        refuse_differences(layout, before.id, name, _aspects(before), _aspects(now), now)


def require_same_details(layout: GalleryLayout, edited: Subject) -> None:
    """For an edit, which touches none of the subject's photos and so does not mind new ones."""
    now = subjects.read(layout, subjects.row_of(layout, edited.id))
    if edited.as_read:
        before = replace(edited.as_read, photo_ids=now.photo_ids, review_ids=now.review_ids)
        require_unchanged(layout, [before])


def refuse_differences(
    layout: GalleryLayout,
    identifier: str,
    name: str,
    before: Mapping[str, object],
    now: Mapping[str, object],
    current: object,
) -> None:
    """`before` and `now` give each part of a record by what the message calls it."""
    differing = (part for part in {**before, **now} if before.get(part) != now.get(part))
    if changed := [part + _now_says(now.get(part)) for part in differing]:
        raise EditConflict(
            f"{_last_editor(layout, identifier)} changed {name} after you opened it:"
            f" {', '.join(changed[:5])}{' and more' * bool(changed[5:])}. Nothing was saved.",
            current,
        )


def combined(before: Value, mine: Value, theirs: Value) -> Value:
    """What to offer after a conflict: the other's value, unless this analyst changed it too."""
    return theirs if mine == before else mine


def combined_fields(
    before: Mapping[str, str], mine: Mapping[str, str], theirs: Mapping[str, str]
) -> dict[str, str]:
    values = {n: combined(before.get(n), mine.get(n), theirs.get(n)) for n in {**theirs, **mine}}
    return {name: value for name, value in values.items() if value}


def read_photo_record(gallery: Gallery, photo_id: str) -> StoredPhoto | ReviewItem:
    """An enrolled photo or one in the review queue, to pass as `seen` with a change to it."""
    with gallery.reading() as layout:
        return _photo(layout, photo_id)


def _read(layout: GalleryLayout, record: Seen) -> Seen:
    if isinstance(record, Subject):
        return subjects.read(layout, subjects.row_of(layout, record.id))
    return _photo(layout, record.id)


def _photo(layout: GalleryLayout, photo_id: str) -> StoredPhoto | ReviewItem:
    row = photos.row_of(layout, photo_id)
    waits = layout.photos[row].state == State.WAITING
    return photos.read_review(layout, row) if waits else photos.read(layout, row)


def _aspects(record: Seen) -> dict[str, object]:
    if isinstance(record, Subject):
        return {
            "the label": record.label,
            **{f"the field {name}": value for name, value in record.fields.items()},
            "the review-by date": record.review_by,
            "the legal hold": record.legal_hold,
            "the photos": (record.photo_ids, record.review_ids),
        }
    return {
        "whose it is": record.subject_id,
        "the source": record.origin.source,
        "the capture date": record.origin.captured,
        **{f"the field {name}": value for name, value in record.particulars.fields.items()},
        "the review-by date": record.particulars.review_by,
        "the landmarks": isinstance(record, StoredPhoto) and record.face.points.tobytes(),
    }


def _now_says(value: object) -> str:
    """Without it, someone who changed the same part would overwrite a value that they never saw."""
    if value is None or value == "":
        return " (now empty)"
    return f" (now “{shorten(str(value), 80, placeholder='…')}”)" * isinstance(value, str | date)


def _last_editor(layout: GalleryLayout, identifier: str) -> str:
    entries = layout.log.entries(max(len(layout.log) - RECENT, 0), len(layout.log))
    last = next((entry for entry in reversed(entries) if identifier in entry.ids), None)
    return f"At {last.time.astimezone():%H:%M}, {last.user}" if last else "Someone"
