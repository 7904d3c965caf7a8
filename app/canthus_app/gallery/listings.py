"""Subjects and photos as cards. Everything here reads the gallery, so it runs in workers."""

from datetime import date
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from PySide6.QtGui import QImage

from canthus.arrays import Integers
from canthus.gallery.browse import subjects_at
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Origin, ReviewItem, StoredPhoto, Subject
from canthus.gallery.unsolved import UnsolvedFace, unsolved_thumbnail
from canthus_app.widgets.cards import Card, CardListing
from canthus_app.widgets.pictures import read_image
from canthus_app.widgets.text import counted

GLIMPSE = 40  # characters of a field's value


def is_due(subject: Subject) -> bool:
    return subject.review_by is not None and subject.review_by <= date.today()


def file_name(origin: Origin) -> str:
    """Without its folders, whichever system it was imported on."""
    return PureWindowsPath(origin.name).name or origin.name


def thumbnail(gallery: Gallery, photo_id: str) -> QImage:
    return read_image(gallery.thumbnail(photo_id))


def subject_card(gallery: Gallery, subject: Subject) -> Card:
    """It bears the id and the fields, which tell namesakes apart."""
    picture = thumbnail(gallery, subject.photo_ids[0]) if subject.photo_ids else QImage()
    fields = (f"{name}: {value[:GLIMPSE]}" for name, value in subject.fields.items())
    known = "  ·  ".join((counted(len(subject.photo_ids), "photo"), *islice(fields, 4)))
    detail = f"{subject.id}\n{' '.join(known.splitlines())}"
    badges = ("lock",) * subject.legal_hold + ("clock",) * is_due(subject)
    return Card(subject, subject.label, detail, (picture,), badges)


def card_of(gallery: Gallery, subject_id: str) -> Card:
    with gallery.reading():
        return subject_card(gallery, gallery.subject(subject_id))


def subject_listing(gallery: Gallery, rows: Integers, about: Any = None) -> CardListing:
    def read(some: Integers) -> list[Card | None]:
        with gallery.reading():
            return [
                subject_card(gallery, subject) if subject else None
                for subject in subjects_at(gallery, some)
            ]

    return CardListing(rows, read, about)


def photo_card(gallery: Gallery, photo: StoredPhoto | ReviewItem) -> Card:
    detail = f"{photo.origin.captured or 'No date'}\n{photo.subject}  ·  {photo.subject_id}"
    return Card(photo, file_name(photo.origin), detail, (thumbnail(gallery, photo.id),))


def unsolved_card(gallery: Gallery, face: UnsolvedFace) -> Card:
    picture = read_image(unsolved_thumbnail(gallery, face.id))
    review = f"{'Due since' if face.due else 'Review by'} {face.review_by}"
    marks = [review if face.review_by else "No review date", *["On legal hold"] * face.legal_hold]
    return Card(face, face.reference, f"{'  ·  '.join(marks)}\n{face.id}", (picture,))


def photo_listing(gallery: Gallery, subject: Subject, about: Any = None) -> CardListing:
    def read(places: Integers) -> list[Card]:
        return [photo_card(gallery, gallery.photo(subject.photo_ids[place])) for place in places]

    return CardListing(np.arange(len(subject.photo_ids)), read, about)
