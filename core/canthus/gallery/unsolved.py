"""Unsolved faces: keeping, reading, editing and erasing them. `workflows.unsolved` adds one."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np
from cattrs.preconf.json import make_converter
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery import photos
from canthus.gallery.audit import explain_change
from canthus.gallery.conflicts import refuse_differences
from canthus.gallery.erasure import Remains, erase_elsewhere
from canthus.gallery.fields import fold, tidy
from canthus.gallery.gallery import Gallery
from canthus.gallery.history import copies_of
from canthus.gallery.layout import GalleryLayout, new_tag, parse_id, unsolved_id
from canthus.gallery.records import Origin
from canthus.gallery.unsolved_store import MATCHERS_KEPT, ImageRow, UnsolvedRow
from canthus.media.original import Original
from canthus.media.photo import Photo, decode
from canthus.media.preparation import Preparation
from canthus.media.text_limits import LONGEST_LABEL
from canthus.storage.heap import as_json

PAGE = 256

_converter = make_converter()
_converter.register_unstructure_hook(Face, photos.encode_face)
_converter.register_structure_hook(Face, lambda stored, _: photos.decode_face(stored))
_converter.register_unstructure_hook(float, float)  # NumPy's, too


@dataclass(frozen=True, eq=False)
class UnsolvedImage:
    origin: Origin
    sha256: str
    preparation: Preparation
    face: Face  # in the prepared pixels
    file_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class UnsolvedFace:
    id: str
    reference: str  # the case's
    review_by: date | None
    legal_hold: bool
    rate: float  # the chance that it ever raises a hit if its person is never enrolled
    images: tuple[UnsolvedImage, ...] = field(compare=False)  # the one that counts most is first

    @property
    def due(self) -> bool:
        return self.review_by is not None and self.review_by <= date.today()


@dataclass(frozen=True, eq=False)
class NewImage:
    photo: Photo
    face: Face
    weight: float
    templates: Mapping[str, Floats]
    thumbnail: bytes


@dataclass(frozen=True, eq=False)
class NewUnsolved:
    images: Sequence[NewImage]
    reference: str
    review_by: date | None
    rate: float


def checked_reference(reference: str) -> str:
    if not 0 < len(reference := tidy(reference)) <= LONGEST_LABEL:
        raise InputError(f"An unsolved face needs a reference of 1 to {LONGEST_LABEL} characters.")
    return reference


def keep(gallery: Gallery, batch: Sequence[NewUnsolved]) -> list[tuple[UnsolvedFace, bool]]:
    """In one commit. Returns each face, and whether it is new rather than held already."""
    with gallery.writing() as layout:
        store = layout.unsolved
        if not store.exists:
            store.create()
        if not store.totals.faces:  # its first search covers all who were enrolled until now
            store.totals.checked = len(layout.log)
        hashes = store.whole(store.images)["sha256"]
        held = [_held_already(layout, new, hashes) for new in batch]
        rows = [_create(layout, new) if row is None else row for new, row in zip(batch, held)]
        return [(read(layout, row), before is None) for row, before in zip(rows, held)]


def unsolved_rows(gallery: Gallery, sought: str = "", *, by_review: bool = False) -> Integers:
    """Oldest first, or by their review-by dates. `sought` is an id, or a part of the reference."""
    with gallery.reading() as layout:
        faces = layout.unsolved.whole(layout.unsolved.faces)
        rows = np.flatnonzero(faces["images"])
        if (sought := fold(sought)) and len(rows):
            texts = map(json.loads, layout.unsolved.text.take(faces["text"][rows]))
            fits = np.array([sought in fold(text["reference"]) for text in texts])
            rows = rows[fits | (rows == lookup(layout, sought))]
    days = faces["review_by"][rows]
    return rows[np.lexsort((days, days == b""))] if by_review else rows


def unsolved_at(gallery: Gallery, rows: Integers) -> list[UnsolvedFace | None]:
    """None for one that has been erased since the rows were listed."""
    with gallery.reading() as layout:
        faces = layout.unsolved.faces
        return [read(layout, row) if faces[row].images else None for row in rows.tolist()]


def each_unsolved(gallery: Gallery) -> Iterator[UnsolvedFace]:
    """Oldest first."""
    rows = unsolved_rows(gallery)
    for start in range(0, len(rows), PAGE):
        yield from filter(None, unsolved_at(gallery, rows[start : start + PAGE]))


def unsolved_face(gallery: Gallery, identifier: str) -> UnsolvedFace:
    with gallery.reading() as layout:
        return read(layout, row_of(layout, identifier))


def find_unsolved(gallery: Gallery, id_or_reference: str) -> UnsolvedFace:
    if parse_id(id_or_reference)[0] == "u":
        return unsolved_face(gallery, id_or_reference)
    near = filter(None, unsolved_at(gallery, unsolved_rows(gallery, id_or_reference)))
    found = [face for face in near if fold(face.reference) == fold(id_or_reference)]
    if not found:
        raise InputError(f"No unsolved face has the id or reference {id_or_reference}.")
    if found[1:]:
        ids = ", ".join(face.id for face in found[:10])
        raise InputError(f"{len(found):,} unsolved faces have that reference. Give an id: {ids}.")
    return found[0]


def unsolved_original(gallery: Gallery, identifier: str, place: int = 0) -> bytes:
    with gallery.reading() as layout:
        return layout.unsolved.files[_image(layout, identifier, place).original]


def unsolved_photo(gallery: Gallery, identifier: str, place: int = 0) -> Photo:
    """One of its images, with its preparation replayed."""
    with gallery.reading():
        image = unsolved_face(gallery, identifier).images[place]
        data = unsolved_original(gallery, identifier, place)
    origin = image.origin
    original = Original(
        origin.name,
        data,
        captured=origin.captured,
        page=origin.page,
        time=origin.seconds,
        camera=origin.camera,
        file_notes=image.file_notes,
        reading=origin.reading,
    )
    return decode(original, image.preparation)


def unsolved_thumbnail(gallery: Gallery, identifier: str, place: int = 0) -> bytes:
    with gallery.reading() as layout:
        return layout.unsolved.files[_image(layout, identifier, place).thumbnail]


def edit_unsolved(
    gallery: Gallery, seen: UnsolvedFace, reference: str, review_by: date | None, legal_hold: bool
) -> UnsolvedFace:
    """Raises `EditConflict` if someone has changed it since it was `seen`."""
    with gallery.writing() as layout:
        row, store = row_of(layout, seen.id), layout.unsolved
        now, reference = read(layout, row), checked_reference(reference)
        name = f"the unsolved face {seen.id}"
        refuse_differences(layout, seen.id, name, _details(seen), _details(now), now)
        if (reference, review_by) != (now.reference, now.review_by):
            store.text.wipe(store.faces[row].text)
            text = store.text.add(_encode(reference, now.images))
            store.faces[row] = store.faces[row]._replace(review_by=_day(review_by), text=text)
            layout.log.add("edit unsolved", seen.id)
        set_hold(layout, row, legal_hold)
        return read(layout, row)


def erase_unsolved(gallery: Gallery, identifier: str, purpose: str = "") -> Remains:
    """With its images, templates and hits."""
    with gallery.writing() as layout:
        row, store = row_of(layout, identifier), layout.unsolved
        face, copies = store.faces[row], copies_of(layout, [identifier])
        if face.legal_hold:
            raise InputError(
                f"The unsolved face {identifier} is under a legal hold. Lift it first."
            )
        hits = store.whole(store.hits)
        theirs = (hits["state"] > 0) & ((hits["face"] == row) | (hits["other"] == row))
        for hit in np.flatnonzero(theirs).tolist():
            store.hits[hit] = store.hits.blank
        images = range(face.first, face.first + face.images)
        for kind in store.totals.sizes:
            store.wipe_templates(kind, images)
        for image in images:
            store.files.wipe(store.images[image].original)
            store.files.wipe(store.images[image].thumbnail)
            store.images[image] = store.images.blank
        store.text.wipe(face.text)
        store.faces[row] = store.faces.blank
        store.totals.faces -= 1
        layout.log.add("erase unsolved", identifier)
        explain_change(layout, purpose)
    return Remains(f"Erased from this gallery. {erase_elsewhere(gallery, copies)}", tuple(copies))


def lookup(layout: GalleryLayout, identifier: str) -> int | None:
    letter, row, tag = parse_id(identifier)
    if letter != "u" or not layout.unsolved.exists:
        return None
    face = layout.unsolved.faces[row]
    return row if face.images and face.tag == tag else None


def row_of(layout: GalleryLayout, identifier: str) -> int:
    if (row := lookup(layout, identifier)) is None:
        raise InputError(f"No unsolved face has the id {identifier}. It may have been erased.")
    return row


def id_of(layout: GalleryLayout, row: int) -> str:
    return unsolved_id(row, layout.unsolved.faces[row].tag)


def reference_of(layout: GalleryLayout, row: int) -> str:
    return str(json.loads(layout.unsolved.text[layout.unsolved.faces[row].text])["reference"])


def read(layout: GalleryLayout, row: int) -> UnsolvedFace:
    face = layout.unsolved.faces[row]
    text = json.loads(layout.unsolved.text[face.text])
    return UnsolvedFace(
        unsolved_id(row, face.tag),
        text["reference"],
        date.fromisoformat(face.review_by.decode()) if face.review_by else None,
        bool(face.legal_hold),
        face.rate,
        tuple(_converter.structure(image, UnsolvedImage) for image in text["images"]),
    )


def set_hold(layout: GalleryLayout, row: int, held: bool) -> None:
    faces = layout.unsolved.faces
    if bool(faces[row].legal_hold) != held:
        faces[row] = faces[row]._replace(legal_hold=held)
        layout.log.add("place hold" if held else "lift hold", id_of(layout, row))


def _image(layout: GalleryLayout, identifier: str, place: int) -> ImageRow:
    face = layout.unsolved.faces[row_of(layout, identifier)]
    return layout.unsolved.images[range(face.first, face.first + face.images)[place]]


def _create(layout: GalleryLayout, new: NewUnsolved) -> int:
    store, images = layout.unsolved, sorted(new.images, key=lambda image: -image.weight)
    row, first = len(store.faces), len(store.images)
    for place, image in enumerate(images, first):
        spans = map(store.files.add, (image.photo.data, image.thumbnail))
        store.images[place] = ImageRow(image.photo.sha256.encode(), image.weight, *spans)
        store.put_templates(place, image.templates)
    text = store.text.add(_encode(checked_reference(new.reference), map(_described, images)))
    wait = new.rate, 0, 0, np.zeros(MATCHERS_KEPT, np.uint32), -np.inf
    store.faces[row] = UnsolvedRow(
        new_tag(), len(images), first, False, _day(new.review_by), *wait, text
    )
    store.totals.faces += 1
    layout.log.add("add unsolved", id_of(layout, row))
    return row


def _held_already(layout: GalleryLayout, new: NewUnsolved, hashes: NDArray[Any]) -> int | None:
    """The row of an unsolved face with the same reference that has every one of these faces."""
    same = np.flatnonzero(hashes == new.images[0].photo.sha256.encode())
    for image in same.tolist():
        faces = layout.unsolved.whole(layout.unsolved.faces)
        owns = (faces["first"] <= image) & (image < faces["first"] + faces["images"])
        held = read(layout, row := int(owns.argmax()))
        if held.reference == tidy(new.reference) and all(
            any(_same_face(one, _described(other)) for one in held.images) for other in new.images
        ):
            return row
    return None


def _same_face(one: UnsolvedImage, other: UnsolvedImage) -> bool:
    same_pixels = (one.sha256, one.preparation) == (other.sha256, other.preparation)
    return same_pixels and one.face.coincides(other.face)


def _described(image: NewImage) -> UnsolvedImage:
    photo = image.photo
    place = photo.page, photo.time, photo.camera
    origin = Origin(photo.name, "", photo.captured, *place, photo.reading)
    return UnsolvedImage(origin, photo.sha256, photo.preparation, image.face, photo.file_notes)


def _encode(reference: str, images: Iterable[UnsolvedImage]) -> bytes:
    return as_json({"reference": reference, "images": list(map(_converter.unstructure, images))})


def _day(day: date | None) -> bytes:
    return day.isoformat().encode() if day else b""


def _details(face: UnsolvedFace) -> dict[str, object]:
    return {
        "the reference": face.reference,
        "the review-by date": face.review_by,
        "the legal hold": face.legal_hold,
    }
