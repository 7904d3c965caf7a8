"""Keeping a subject's fields and review-by date in step with their own and their photos'."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

from canthus.gallery import photos, subjects
from canthus.gallery.fields import checked_fields, joined, pairs, without
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.photos import PhotoText
from canthus.gallery.records import Particulars

NONE = Particulars()


def checked(layout: GalleryLayout, particulars: Particulars) -> Particulars:
    return replace(particulars, fields=checked_fields(particulars.fields, layout.totals.fields))


def together(*several: Particulars) -> Particulars:
    """Every value, and the earliest date."""
    days = (each.review_by for each in several if each.review_by)
    return Particulars(joined(*(each.fields for each in several)), min(days, default=None))


def new_subject(
    layout: GalleryLayout, label: str, own: Particulars, photo: Particulars = NONE
) -> int:
    """With their own particulars and those of their first photo, which are already checked."""
    shown = together(own, photo)
    row = subjects.create(layout, subjects.SubjectText(label, dict(shown.fields), own=own))
    subjects.set_review_by(layout, row, shown.review_by)
    return row


def take_in(
    layout: GalleryLayout, subject: int, *, own: Particulars = NONE, photo: Particulars = NONE
) -> None:
    """Add to a subject's own particulars, or add those of a photo that has just been enrolled."""
    if own != NONE or photo != NONE:
        shown = subjects.text_of(layout, subject).fields, subjects.review_by(layout, subject)
        own = together(subjects.own(layout, subject), own)
        _store(layout, subject, own, together(Particulars(*shown), own, photo))


def gather(layout: GalleryLayout, subject: int, own: Particulars | None = None) -> None:
    """Work them out afresh, after photos have come or gone, or with other `own` ones."""
    own = own or subjects.own(layout, subject)
    theirs = (text.particulars for _, text in _enrolled(layout, subject))
    _store(layout, subject, own, together(own, *theirs))


def revise(
    layout: GalleryLayout, subject: int, fields: Mapping[str, str], review_by: date | None
) -> None:
    """Make a subject show just these.

    A value that was taken out goes from the photos too, and one that was typed in is the subject's
    own. A later date puts off the review of every photo that was due sooner.
    """
    text, own = subjects.text_of(layout, subject), subjects.own(layout, subject)
    dated = review_by != subjects.review_by(layout, subject)
    if fields == text.fields and not dated:
        return
    removed = pairs(text.fields) - pairs(fields)
    from_photos: set[tuple[str, str]] = set()
    for row, photo in _enrolled(layout, subject):
        day = photo.particulars.review_by
        if dated and day:
            day = review_by and max(day, review_by)
        revised = Particulars(without(photo.particulars.fields, removed), day)
        from_photos |= pairs(revised.fields)
        if revised != photo.particulars:
            photos.rewrite(layout, row, replace(photo, particulars=revised))
    own_fields = without(fields, from_photos - pairs(own.fields))
    own = Particulars(own_fields, review_by if dated else own.review_by)
    subjects.rewrite(layout, subject, replace(text, fields=dict(fields), own=own))
    subjects.set_review_by(layout, subject, review_by)


def _enrolled(layout: GalleryLayout, subject: int) -> Iterator[tuple[int, PhotoText]]:
    for row in layout.by_subject[subject]:
        if layout.photos[row].state == State.ENROLLED:
            yield row, photos.text_of(layout, row)


def _store(layout: GalleryLayout, subject: int, own: Particulars, shown: Particulars) -> None:
    fields = joined(shown.fields, known=layout.totals.fields)
    text = subjects.text_of(layout, subject)
    subjects.rewrite(layout, subject, replace(text, fields=fields, own=own))
    subjects.set_review_by(layout, subject, shown.review_by)
