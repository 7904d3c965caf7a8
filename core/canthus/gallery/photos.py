"""Photos' rows, with their bytes, faces, templates, indexes and totals kept in step."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery import subjects
from canthus.gallery.layout import (
    FaceRow,
    Layout,
    PhotoRow,
    State,
    living_row,
    new_tag,
    photo_id,
    subject_id,
)
from canthus.gallery.records import Analysis, Origin, ReviewItem, StoredPhoto, Undecided
from canthus.storage.chains import bucket
from canthus.storage.heap import as_json


@dataclass(frozen=True)
class PhotoText:
    origin: Origin
    enrolled_as: str  # the label that it came with, by which it is known when imported again
    reason: str = ""  # for a photo in the review queue, with the faces to choose from
    faces: tuple[Face, ...] = ()

    def encode(self) -> bytes:
        day = self.origin.captured
        faces = [[f.points.tolist(), f.visible.tolist(), float(f.confidence)] for f in self.faces]
        return as_json(
            vars(self.origin)
            | {"captured": day and day.isoformat(), "enrolled_as": self.enrolled_as}
            | ({"reason": self.reason, "faces": faces} if self.reason or faces else {})
        )

    @classmethod
    def decode(cls, data: bytes) -> "PhotoText":
        text = json.loads(data)
        day = text["captured"] and date.fromisoformat(text["captured"])
        origin = Origin(text["name"], text["source"], day, text["page"], text["seconds"])
        faces = (Face(np.array(p), np.array(v), c) for p, v, c in text.get("faces", ()))
        return cls(origin, text["enrolled_as"], text.get("reason", ""), tuple(faces))


def lookup(layout: Layout, identifier: str) -> int | None:
    return living_row(layout.photos, "p", identifier)


def row_of(layout: Layout, identifier: str) -> int:
    row = lookup(layout, identifier)
    if row is None:
        raise InputError(f"No photo has the id {identifier}. It may have been removed.")
    return row


def id_of(layout: Layout, row: int) -> str:
    return photo_id(row, layout.photos[row].tag)


def text_of(layout: Layout, row: int) -> PhotoText:
    return PhotoText.decode(layout.text[layout.photos[row].text])


def with_hash(layout: Layout, sha256: str) -> list[int]:
    rows = layout.by_hash[bucket(sha256)]
    return [row for row in rows if layout.photos[row].sha256 == sha256.encode()]


def read(layout: Layout, row: int) -> StoredPhoto:
    return read_all(layout, np.array([row]))[0]


def read_all(layout: Layout, rows: Integers) -> list[StoredPhoto]:
    photos, faces = layout.photos.rows(rows), layout.faces.rows(rows)
    if any(photo.state != State.ENROLLED for photo in photos):
        raise InputError("That photo is not enrolled: it waits for review or has been removed.")
    owners = layout.subjects.rows(np.array([photo.subject for photo in photos], int))
    return [
        StoredPhoto(
            photo_id(row, photo.tag),
            subject_id(photo.subject, owner.tag),
            subjects.SubjectText.decode(layout.text[owner.text]).label,
            photo.sha256.decode(),
            PhotoText.decode(layout.text[photo.text]).origin,
            Face(np.array(face.points, float), np.array(face.visible, bool), face.confidence),
            face.quality,
        )
        for row, photo, face, owner in zip(rows.tolist(), photos, faces, owners)
    ]


def read_review(layout: Layout, row: int) -> ReviewItem:
    photo, text = layout.photos[row], text_of(layout, row)
    if photo.state != State.WAITING:
        raise InputError("That photo is not in the review queue.")
    owner = subjects.id_of(layout, photo.subject), subjects.text_of(layout, photo.subject).label
    return ReviewItem(photo_id(row, photo.tag), *owner, text.origin, text.reason, text.faces)


def create(
    layout: Layout,
    subject: int,
    data: bytes,
    sha256: str,
    text: PhotoText,
    finding: Analysis | Undecided,
) -> int:
    """Everything but the templates, which are quicker to store for many photos at once."""
    row = len(layout.photos)
    if isinstance(finding, Undecided):
        text = replace(text, reason=finding.reason, faces=finding.faces)
    spans = layout.text.add(text.encode()), *map(layout.images.add, (data, finding.thumbnail))
    layout.photos[row] = PhotoRow(new_tag(), State.WAITING, subject, sha256.encode(), *spans)
    layout.by_hash.add(bucket(sha256), row)
    layout.by_subject.add(subject, row)
    layout.totals.reviews += 1
    if isinstance(finding, Analysis):
        set_face(layout, row, finding)
    return row


def set_face(layout: Layout, row: int, analysis: Analysis) -> None:
    """This enrols a photo that was waiting."""
    photo, face = layout.photos[row], analysis.face
    layout.faces[row] = FaceRow(face.points, face.visible, face.confidence, analysis.quality)
    if photo.state == State.WAITING:
        layout.photos[row] = photo._replace(state=State.ENROLLED)
        layout.totals.reviews -= 1
        layout.totals.photos += 1
        subjects.admit(layout, photo.subject, +1)


def set_thumbnail(layout: Layout, row: int, thumbnail: bytes) -> None:
    photo = layout.photos[row]
    layout.images.wipe(photo.thumbnail)
    layout.photos[row] = photo._replace(thumbnail=layout.images.add(thumbnail))


def rewrite(layout: Layout, row: int, text: PhotoText) -> None:
    photo = layout.photos[row]
    layout.text.wipe(photo.text)
    layout.photos[row] = photo._replace(text=layout.text.add(text.encode()))


def reassign(layout: Layout, row: int, subject: int) -> None:
    photo = layout.photos[row]
    layout.by_subject.remove(photo.subject, row)
    layout.by_subject.add(subject, row)
    layout.photos[row] = photo._replace(subject=subject)
    if photo.state == State.ENROLLED:
        subjects.admit(layout, photo.subject, -1)
        subjects.admit(layout, subject, +1)
    owners = (subjects.id_of(layout, owner) for owner in (photo.subject, subject))
    layout.log.add("move photo", id_of(layout, row), *owners)


def store_templates(layout: Layout, templates: Iterable[tuple[int, Mapping[str, Floats]]]) -> None:
    by_kind: dict[str, dict[int, Floats]] = defaultdict(dict)
    for row, vectors in templates:
        for kind, vector in vectors.items():
            by_kind[kind][row] = vector
    for kind, by_row in by_kind.items():
        values = np.array(list(by_row.values()), np.float32)
        if not np.isfinite(values).all():
            raise InputError(f"The model of {kind} gave a template that is not all numbers.")
        if kind not in layout.totals.kinds:
            layout.add_shelf(kind, values.shape[1])
        layout.totals.kinds[kind] += layout.shelf(kind).put(np.array(list(by_row)), values)


def wipe_templates(layout: Layout, row: int) -> None:
    for kind in layout.totals.kinds:
        layout.totals.kinds[kind] -= layout.shelf(kind).wipe(np.array([row]))


def wipe(layout: Layout, row: int) -> None:
    photo = layout.photos[row]
    layout.log.add("remove photo", id_of(layout, row), subjects.id_of(layout, photo.subject))
    layout.text.wipe(photo.text)
    layout.images.wipe(photo.original)
    layout.images.wipe(photo.thumbnail)
    layout.by_hash.remove(bucket(photo.sha256.decode()), row)
    layout.by_subject.remove(photo.subject, row)
    layout.photos[row] = layout.photos.blank
    if photo.state == State.WAITING:
        layout.totals.reviews -= 1
        return
    wipe_templates(layout, row)
    layout.faces[row] = layout.faces.blank
    layout.totals.photos -= 1
    subjects.admit(layout, photo.subject, -1)
