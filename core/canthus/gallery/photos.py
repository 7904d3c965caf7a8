"""Photos' rows, with their bytes, faces, templates, indexes and totals kept in step."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery import subjects
from canthus.gallery.layout import (
    FaceRow,
    GalleryLayout,
    PhotoRow,
    State,
    living_row,
    new_tag,
    parse_id,
    photo_id,
    subject_id,
)
from canthus.gallery.records import (
    Analysis,
    Origin,
    Particulars,
    ReviewItem,
    StoredPhoto,
    Undecided,
)
from canthus.gallery.seals import seals
from canthus.storage.hash_index import bucket
from canthus.storage.heap import as_json


@dataclass(frozen=True)
class PhotoText:
    origin: Origin
    enrolled_as: str  # the label that it came with, by which it is known when imported again
    reason: str = ""  # for a photo in the review queue, with the faces to choose from
    faces: tuple[Face, ...] = ()
    doubted: Face | None = None  # the face that was found to differ from the subject's
    particulars: Particulars = field(default_factory=Particulars)
    moved: bool = False  # from the subject that it came with, other than by a merge

    def encode(self) -> bytes:
        day = self.origin.captured
        optional = {
            "reason": self.reason,
            "faces": [encode_face(face) for face in self.faces],
            "doubted": self.doubted and encode_face(self.doubted),
            "moved": self.moved,
            **subjects.encode_particulars(self.particulars),
        }
        return as_json(
            vars(self.origin)
            | {"captured": day and day.isoformat(), "enrolled_as": self.enrolled_as}
            | {key: value for key, value in optional.items() if value}
        )

    @classmethod
    def decode(cls, data: bytes) -> "PhotoText":
        text = json.loads(data)
        day = text["captured"] and date.fromisoformat(text["captured"])
        place = text["page"], text["seconds"], text.get("camera")
        decoding = text.get("reading", 1), text.get("aspect")
        return cls(
            Origin(text["name"], text["source"], day, *place, *decoding),
            text["enrolled_as"],
            text.get("reason", ""),
            tuple(map(decode_face, text.get("faces", ()))),
            decode_face(text["doubted"]) if "doubted" in text else None,
            subjects.decode_particulars(text),
            text.get("moved", False),
        )


def encode_face(face: Face) -> list[Any]:
    return [face.points.tolist(), face.visible.tolist(), float(face.confidence)]


def decode_face(stored: list[Any]) -> Face:
    return Face(np.array(stored[0]), np.array(stored[1]), stored[2])


def lookup(layout: GalleryLayout, identifier: str) -> int | None:
    return living_row(layout.photos, "p", identifier)


def row_of(layout: GalleryLayout, identifier: str) -> int:
    row = lookup(layout, identifier)
    if row is None:
        raise _no_photo(identifier)
    return row


def named(layout: GalleryLayout, identifiers: Sequence[str]) -> list[PhotoRow]:
    """Their rows' contents, in one read."""
    rows = [parse_id(identifier)[1] for identifier in identifiers]
    stored = layout.photos.rows(np.array(rows, int))
    for identifier, row, photo in zip(identifiers, rows, stored):
        if photo.state == State.ERASED or photo_id(row, photo.tag) != identifier:
            raise _no_photo(identifier)
    return stored


def _no_photo(identifier: str) -> InputError:
    return InputError(f"No photo has the id {identifier}. It may have been removed.")


def id_of(layout: GalleryLayout, row: int) -> str:
    return photo_id(row, layout.photos[row].tag)


def text_of(layout: GalleryLayout, row: int) -> PhotoText:
    return PhotoText.decode(layout.text[layout.photos[row].text])


def with_hash(layout: GalleryLayout, sha256: str) -> list[int]:
    rows = layout.by_hash[bucket(sha256)]
    return [row for row in rows if layout.photos[row].sha256 == sha256.encode()]


def face_of(row: FaceRow) -> Face:
    return Face(np.array(row.points, float), np.array(row.visible, bool), row.confidence)


def read(layout: GalleryLayout, row: int) -> StoredPhoto:
    return read_all(layout, np.array([row]))[0]


def read_all(layout: GalleryLayout, rows: Integers) -> list[StoredPhoto]:
    photos, faces = layout.photos.rows(rows), layout.faces.rows(rows)
    if any(photo.state != State.ENROLLED for photo in photos):
        raise InputError("That photo is not enrolled: it waits for review or has been removed.")
    owners = layout.subjects.rows(np.array([photo.subject for photo in photos], int))
    texts = [PhotoText.decode(layout.text[photo.text]) for photo in photos]
    return [
        StoredPhoto(
            photo_id(row, photo.tag),
            subject_id(photo.subject, owner.tag),
            subjects.SubjectText.decode(layout.text[owner.text]).label,
            photo.sha256.decode(),
            text.origin,
            face_of(face),
            face.quality,
            text.particulars,
        )
        for row, photo, face, owner, text in zip(rows.tolist(), photos, faces, owners, texts)
    ]


def read_review(layout: GalleryLayout, row: int) -> ReviewItem:
    photo, text = layout.photos[row], text_of(layout, row)
    if photo.state != State.WAITING:
        raise InputError("That photo is not in the review queue.")
    owner = subjects.id_of(layout, photo.subject), subjects.text_of(layout, photo.subject).label
    return ReviewItem(
        photo_id(row, photo.tag), *owner, text.origin, text.reason, text.faces, text.particulars
    )


def create(
    layout: GalleryLayout,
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


def set_face(layout: GalleryLayout, row: int, analysis: Analysis) -> None:
    """This enrols a photo that was waiting."""
    photo, face = layout.photos[row], analysis.face
    layout.faces[row] = FaceRow(face.points, face.visible, face.confidence, analysis.quality)
    if photo.state == State.WAITING:
        layout.photos[row] = photo._replace(state=State.ENROLLED)
        layout.totals.reviews -= 1
        layout.totals.photos += 1
        subjects.admit(layout, photo.subject, +1)


def set_thumbnail(layout: GalleryLayout, row: int, thumbnail: bytes) -> None:
    photo = layout.photos[row]
    layout.images.wipe(photo.thumbnail)
    layout.photos[row] = photo._replace(thumbnail=layout.images.add(thumbnail))


def rewrite(layout: GalleryLayout, row: int, text: PhotoText) -> None:
    photo = layout.photos[row]
    layout.text.wipe(photo.text)
    layout.photos[row] = photo._replace(text=layout.text.add(text.encode()))


def reassign(layout: GalleryLayout, rows: Sequence[int], owner: int, subject: int) -> None:
    """Give some of one subject's photos to another."""
    layout.by_subject.remove(owner, rows)
    owners = subjects.id_of(layout, owner), subjects.id_of(layout, subject)
    for row in rows:
        photo = layout.photos[row]
        layout.by_subject.add(subject, row)
        layout.photos[row] = photo._replace(subject=subject)
        if photo.state == State.ENROLLED:
            subjects.admit(layout, owner, -1)
            subjects.admit(layout, subject, +1)
        layout.log.add("move photo", id_of(layout, row), *owners)


def store_templates(
    layout: GalleryLayout, templates: Iterable[tuple[int, Mapping[str, Floats]]]
) -> None:
    by_kind: dict[str, dict[int, Floats]] = defaultdict(dict)
    for row, vectors in templates:
        for kind, vector in vectors.items():
            by_kind[kind][row] = vector
    for kind, by_row in by_kind.items():
        values = np.array(list(by_row.values()), np.float32)
        if not np.isfinite(values).all():
            raise InputError(f"The model of {kind} gave a template that is not all numbers.")
        if kind not in layout.totals.kinds:
            layout.add_store(kind, values.shape[1])
        rows, store = np.array(list(by_row)), layout.store(kind)
        layout.totals.kinds[kind] += store.put(rows, values)
        store.seals.put(rows, seals(layout, kind, rows, values))


def wipe_templates(layout: GalleryLayout, rows: Sequence[int]) -> None:
    for kind in layout.totals.kinds:
        layout.totals.kinds[kind] -= layout.store(kind).wipe(np.array(rows, int))


def wipe(layout: GalleryLayout, rows: Sequence[int], subject: int) -> None:
    """Overwrite some of one subject's photos."""
    layout.by_subject.remove(subject, rows)
    wipe_templates(layout, rows)
    layout.unsolved.forget_photos(rows)
    owner = subjects.id_of(layout, subject)
    for row, photo in zip(rows, layout.photos.rows(np.array(rows, int))):
        layout.log.add("remove photo", photo_id(row, photo.tag), owner)
        layout.text.wipe(photo.text)
        layout.images.wipe(photo.original)
        layout.images.wipe(photo.thumbnail)
        layout.by_hash.remove(bucket(photo.sha256.decode()), [row])
        layout.photos[row] = layout.photos.blank
        if photo.state == State.WAITING:
            layout.totals.reviews -= 1
        else:
            layout.faces[row] = layout.faces.blank
            layout.totals.photos -= 1
            subjects.admit(layout, subject, -1)
