"""Corrections to subjects and photos. Each is one commit, and overwrites what it replaces."""

from collections.abc import Sequence
from dataclasses import replace

from canthus.errors import InputError
from canthus.gallery import photos, subjects
from canthus.gallery.erasure import erase_if_never_enrolled
from canthus.gallery.fields import checked_fields, checked_label, fold, joined, without
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import Layout, State
from canthus.gallery.records import Analysis, Origin, Subject
from canthus.gallery.subjects import SubjectText

ALIASES = "Also known as"  # the field in which a merge keeps the other label


def edit_subject(gallery: Gallery, edited: Subject) -> Subject:
    """Store the label, fields, review-by date and legal hold of the subject with that id."""
    with gallery.writing() as layout:
        row = subjects.row_of(layout, edited.id)
        before, text = subjects.read(layout, row), subjects.text_of(layout, row)
        # A name that no one else uses may change its letter case.
        used = (n for n, count in layout.totals.fields.items() if count > (n in text.fields))
        label, fields = checked_label(edited.label), checked_fields(edited.fields, used)
        subjects.rewrite(layout, row, replace(text, label=label, fields=fields))
        subjects.set_retention(layout, row, edited.review_by, edited.legal_hold)
        after = subjects.read(layout, row)
        if replace(after, legal_hold=before.legal_hold) != before:
            layout.log.add("edit subject", edited.id)
        if after.legal_hold != before.legal_hold:
            layout.log.add("place hold" if after.legal_hold else "lift hold", edited.id)
        return after


def edit_photo(gallery: Gallery, photo_id: str, origin: Origin) -> None:
    with gallery.writing() as layout:
        row = photos.row_of(layout, photo_id)
        photos.rewrite(layout, row, replace(photos.text_of(layout, row), origin=origin))
        layout.log.add("edit photo", photo_id)


def set_face(gallery: Gallery, photo_id: str, analysis: Analysis) -> None:
    """Correct a photo's landmarks, or enrol one from the review queue.

    Templates of kinds that the analysis lacks go too, since they were made from the old points.
    """
    with gallery.writing() as layout:
        row = photos.row_of(layout, photo_id)
        photo = layout.photos[row]
        photos.rewrite(layout, row, replace(photos.text_of(layout, row), reason="", faces=()))
        photos.set_thumbnail(layout, row, analysis.thumbnail)
        photos.set_face(layout, row, analysis)
        photos.wipe_templates(layout, row)
        photos.store_templates(layout, [(row, analysis.templates)])
        action = "enrol" if photo.state == State.WAITING else "correct face"
        layout.log.add(action, subjects.id_of(layout, photo.subject), photo_id)


def merge(gallery: Gallery, keep_id: str, absorbed_id: str) -> Subject:
    """Make two subjects one, with all their photos and values, any hold and the earlier date."""
    with gallery.writing() as layout:
        keep, absorbed = (subjects.row_of(layout, name) for name in (keep_id, absorbed_id))
        if keep == absorbed:
            raise InputError("A subject cannot be merged with themselves.")
        first, second = subjects.read(layout, keep), subjects.read(layout, absorbed)
        fields = joined(first.fields, second.fields)
        if second.label != first.label:
            fields = joined(fields, checked_fields({ALIASES: second.label}, layout.totals.fields))
        former = [row for s in (keep, absorbed) for row in subjects.text_of(layout, s).former]
        subjects.rewrite(layout, keep, SubjectText(first.label, fields, former))
        review_by = min(filter(None, (first.review_by, second.review_by)), default=None)
        subjects.set_retention(layout, keep, review_by, first.legal_hold or second.legal_hold)
        if layout.subjects[absorbed].state == State.ENROLLED:
            subjects.admit(layout, keep)
        for row in layout.by_subject[absorbed]:
            photos.reassign(layout, row, keep)
        subjects.wipe(layout, absorbed)
        layout.log.add("merge", absorbed_id, keep_id)
        return subjects.read(layout, keep)


def split(gallery: Gallery, photo_ids: Sequence[str], label: str) -> Subject:
    """Give some of a subject's photos to a new one, who has their hold and date but no fields."""
    with gallery.writing() as layout:
        rows = sorted({photos.row_of(layout, name) for name in photo_ids})
        owners = {layout.photos[row].subject for row in rows}
        if len(owners) != 1:
            raise InputError("Choose one or more photos of a single subject.")
        (owner,) = owners
        old = subjects.read(layout, owner)
        new = subjects.create(layout, SubjectText(checked_label(label), {}))
        subjects.set_retention(layout, new, old.review_by, old.legal_hold)
        _drop_alias(layout, owner, label)
        layout.log.add("split", old.id, subjects.id_of(layout, new))
        for row in rows:
            _hand_over(layout, row, new)
        return subjects.read(layout, new)


def move_photo(gallery: Gallery, photo_id: str, subject_id: str) -> None:
    with gallery.writing() as layout:
        row, subject = photos.row_of(layout, photo_id), subjects.row_of(layout, subject_id)
        owner = layout.photos[row].subject
        if owner == subject:
            raise InputError("The photo already belongs to that subject.")
        if not layout.subjects[subject].legal_hold:  # or it could be erased from there
            subjects.require_no_hold(layout, owner)
        _hand_over(layout, row, subject)


def _drop_alias(layout: Layout, subject: int, label: str) -> None:
    """Where a split undoes a merge, the name goes too, or no erasure would reach it."""
    text = subjects.text_of(layout, subject)
    fields = {
        name: without(value, label) if fold(name) == fold(ALIASES) else value
        for name, value in text.fields.items()
    }
    subjects.rewrite(layout, subject, replace(text, fields=checked_fields(fields, ())))


def _hand_over(layout: Layout, row: int, subject: int) -> None:
    owner = layout.photos[row].subject
    photos.reassign(layout, row, subject)
    text = subjects.text_of(layout, owner)
    subjects.rewrite(layout, owner, replace(text, former=sorted({*text.former, row})))
    erase_if_never_enrolled(layout, owner)
