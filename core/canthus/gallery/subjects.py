"""Subjects' rows, with their text, index and totals kept in step."""

import json
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np

from canthus.errors import InputError
from canthus.gallery.fields import names_of, tidy
from canthus.gallery.layout import GalleryLayout, State, living_row, new_tag, photo_id, subject_id
from canthus.gallery.records import Particulars, Subject
from canthus.storage.hash_index import bucket
from canthus.storage.heap import as_json


def encode_particulars(particulars: Particulars) -> dict[str, Any]:
    day = particulars.review_by
    return {"fields": dict(particulars.fields), "review_by": day and day.isoformat()}


def decode_particulars(text: dict[str, Any]) -> Particulars:
    day = text.get("review_by")
    return Particulars(text.get("fields", {}), date.fromisoformat(day) if day else None)


@dataclass(frozen=True)
class SubjectText:
    label: str
    fields: dict[str, str]  # their own with their photos', kept together for filtering
    # Rows of photos that moved to someone else, whose file names may still name this subject.
    former: list[int] = field(default_factory=list)
    own: Particulars | None = None  # None while all the fields and the date are their own
    absorbed: list[str] = field(default_factory=list)  # the ids of those merged into this subject

    @property
    def names(self) -> list[str]:
        return names_of(self.label, self.fields)

    def encode(self) -> bytes:
        text = vars(self) | {"own": self.own and encode_particulars(self.own)}
        if not self.absorbed:
            del text["absorbed"]
        return as_json(text)

    @classmethod
    def decode(cls, data: bytes) -> "SubjectText":
        text = json.loads(data)
        own = decode_particulars(text["own"]) if text.get("own") else None
        return cls(text["label"], text["fields"], text["former"], own, text.get("absorbed", []))


def lookup(layout: GalleryLayout, identifier: str) -> int | None:
    return living_row(layout.subjects, "s", identifier)


def row_of(layout: GalleryLayout, identifier: str) -> int:
    row = lookup(layout, identifier)
    if row is None:
        raise InputError(
            f"No subject has the id {identifier}. They may have been merged or erased."
        )
    return row


def id_of(layout: GalleryLayout, row: int) -> str:
    return subject_id(row, layout.subjects[row].tag)


def text_of(layout: GalleryLayout, row: int) -> SubjectText:
    return SubjectText.decode(layout.text[layout.subjects[row].text])


def review_by(layout: GalleryLayout, row: int) -> date | None:
    day = layout.subjects[row].review_by
    return date.fromisoformat(day.decode()) if day else None


def own(layout: GalleryLayout, row: int) -> Particulars:
    text = text_of(layout, row)
    return text.own or Particulars(text.fields, review_by(layout, row))


def labelled(layout: GalleryLayout, label: str) -> list[int]:
    return [row for row in layout.by_label[bucket(label)] if text_of(layout, row).label == label]


def named(layout: GalleryLayout, label_or_id: str) -> list[int]:
    row = lookup(layout, label_or_id)
    return labelled(layout, tidy(label_or_id)) if row is None else [row]


def read(layout: GalleryLayout, row: int) -> Subject:
    subject, text = layout.subjects[row], text_of(layout, row)
    ids: dict[int, list[str]] = {State.ENROLLED: [], State.WAITING: []}
    rows = layout.by_subject[row]
    for photo_row, photo in zip(rows, layout.photos.rows(np.array(rows, int))):
        ids[photo.state].append(photo_id(photo_row, photo.tag))
    stored = Subject(
        subject_id(row, subject.tag),
        text.label,
        text.fields,
        review_by(layout, row),
        bool(subject.legal_hold),
        tuple(ids[State.ENROLLED]),
        tuple(ids[State.WAITING]),
    )
    return replace(stored, fields=dict(text.fields), as_read=stored)


def create(layout: GalleryLayout, text: SubjectText) -> int:
    """A subject who is not listed until `admit`."""
    row = len(layout.subjects)
    layout.subjects[row] = layout.subjects.blank._replace(
        tag=new_tag(), state=State.WAITING, text=layout.text.add(text.encode())
    )
    layout.by_label.add(bucket(text.label), row)
    layout.totals.count_fields({}, text.fields)
    layout.log.add("add subject", id_of(layout, row))
    return row


def admit(layout: GalleryLayout, row: int, photos: int = 0) -> None:
    """List a subject, and change their count of enrolled photos."""
    subject = layout.subjects[row]
    layout.totals.subjects += subject.state != State.ENROLLED
    layout.subjects[row] = subject._replace(state=State.ENROLLED, photos=subject.photos + photos)


def rewrite(layout: GalleryLayout, row: int, text: SubjectText) -> None:
    subject, old = layout.subjects[row], text_of(layout, row)
    if text == old:
        return
    layout.text.wipe(subject.text)
    layout.subjects[row] = subject._replace(text=layout.text.add(text.encode()))
    if text.label != old.label:
        layout.by_label.remove(bucket(old.label), [row])
        layout.by_label.add(bucket(text.label), row)
    layout.totals.count_fields(old.fields, text.fields)


def set_review_by(layout: GalleryLayout, row: int, day: date | None) -> None:
    stored = day.isoformat().encode() if day else b""
    layout.subjects[row] = layout.subjects[row]._replace(review_by=stored)


def set_hold(layout: GalleryLayout, row: int, held: bool) -> None:
    if bool(layout.subjects[row].legal_hold) != held:
        layout.subjects[row] = layout.subjects[row]._replace(legal_hold=held)
        layout.log.add("place hold" if held else "lift hold", id_of(layout, row))


def require_no_hold(layout: GalleryLayout, row: int) -> None:
    if layout.subjects[row].legal_hold:
        raise InputError(f"{text_of(layout, row).label} is under a legal hold. Lift it first.")


def wipe(layout: GalleryLayout, row: int) -> None:
    """Overwrite a subject who has no photos left."""
    subject, text = layout.subjects[row], text_of(layout, row)
    layout.text.wipe(subject.text)
    layout.by_label.remove(bucket(text.label), [row])
    layout.totals.count_fields(text.fields, {})
    layout.totals.subjects -= subject.state == State.ENROLLED
    layout.subjects[row] = layout.subjects.blank
