"""Corrections to subjects and photos. Each is one commit, and overwrites what it replaces.

`seen` is the records as the analyst saw them when deciding on the change. If someone has changed
one since, the change is refused with an `EditConflict`.
"""

from collections.abc import Sequence
from dataclasses import replace

from canthus.errors import InputError
from canthus.gallery import particulars, photos, subjects
from canthus.gallery.audit import explain_change
from canthus.gallery.conflicts import Seen, require_same_details, require_unchanged
from canthus.gallery.erasure import erase_if_never_enrolled
from canthus.gallery.fields import ALIASES, checked_fields, checked_label, pairs, without
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.naming import dropped_words
from canthus.gallery.records import Analysis, Origin, Particulars, Subject

HANDED_OVER = "It was moved here from a subject whose face it differs from. Confirm the face."


def edit_subject(gallery: Gallery, edited: Subject) -> Subject:
    """Store the label, fields, review-by date and legal hold of the subject with that id.

    Raises:
        EditConflict: if any of those has changed since the subject was read.
    """
    with gallery.writing() as layout:
        require_same_details(layout, edited)
        row = subjects.row_of(layout, edited.id)
        before, text = subjects.read(layout, row), subjects.text_of(layout, row)
        # A name that no one else uses may change its letter case.
        used = (n for n, count in layout.totals.fields.items() if count > (n in text.fields))
        label, fields = checked_label(edited.label), checked_fields(edited.fields, used)
        subjects.rewrite(layout, row, replace(text, label=label))
        particulars.revise(layout, row, fields, edited.review_by)
        if subjects.read(layout, row) != before:
            layout.log.add("edit subject", edited.id)
            # No later erasure would know a name that has been replaced.
            names = subjects.text_of(layout, row).names
            explain_change(layout, forget=[dropped_words(text.names, names)])
        subjects.set_hold(layout, row, edited.legal_hold)
        return subjects.read(layout, row)


def edit_photo(
    gallery: Gallery,
    photo_id: str,
    origin: Origin,
    came_with: Particulars | None = None,
    seen: Sequence[Seen] = (),
) -> None:
    """Store its origin and, if they are given, its fields and review-by date."""
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        row = photos.row_of(layout, photo_id)
        text, subject = photos.text_of(layout, row), layout.photos[row].subject
        new = particulars.checked(layout, came_with) if came_with else text.particulars
        # Its landmarks depend on how it is decoded.
        origin = replace(origin, reading=text.origin.reading, aspect=text.origin.aspect)
        photos.rewrite(layout, row, replace(text, origin=origin, particulars=new))
        layout.log.add("edit photo", photo_id)
        if new != text.particulars:
            particulars.gather(layout, subject)
            layout.log.add("edit subject", subjects.id_of(layout, subject))


def set_face(gallery: Gallery, photo_id: str, analysis: Analysis) -> None:
    """Correct a photo's landmarks, or enrol one from the review queue."""
    with gallery.writing() as layout:
        give_face(layout, photos.row_of(layout, photo_id), analysis)


def give_face(layout: GalleryLayout, row: int, analysis: Analysis) -> None:
    """Templates of kinds that the analysis lacks go, since they were made from the old points."""
    photo, text = layout.photos[row], photos.text_of(layout, row)
    photos.rewrite(layout, row, replace(text, reason="", faces=(), doubted=None))
    photos.set_thumbnail(layout, row, analysis.thumbnail)
    photos.set_face(layout, row, analysis)
    photos.wipe_templates(layout, [row])
    photos.store_templates(layout, [(row, analysis.templates)])
    if photo.state == State.WAITING:
        particulars.take_in(layout, photo.subject, photo=text.particulars)
    action = "enrol" if photo.state == State.WAITING else "correct face"
    layout.log.add(action, subjects.id_of(layout, photo.subject), photos.id_of(layout, row))


def merge(gallery: Gallery, keep_id: str, absorbed_id: str, seen: Sequence[Seen] = ()) -> Subject:
    """Make two subjects one, with all their photos and values, any hold and the earlier date."""
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        keep, absorbed = (subjects.row_of(layout, name) for name in (keep_id, absorbed_id))
        if keep == absorbed:
            raise InputError("A subject cannot be merged with themselves.")
        first, second = subjects.text_of(layout, keep), subjects.text_of(layout, absorbed)
        alias = Particulars({ALIASES: second.label} if second.label != first.label else {})
        own = particulars.together(
            subjects.own(layout, keep), subjects.own(layout, absorbed), alias
        )
        former, ids = first.former + second.former, [*first.absorbed, absorbed_id, *second.absorbed]
        subjects.rewrite(layout, keep, replace(first, former=former, absorbed=ids))
        if layout.subjects[absorbed].legal_hold:
            subjects.set_hold(layout, keep, True)
        if layout.subjects[absorbed].state == State.ENROLLED:
            subjects.admit(layout, keep)
        photos.reassign(layout, layout.by_subject[absorbed], absorbed, keep)
        particulars.gather(layout, keep, own)
        subjects.wipe(layout, absorbed)
        layout.log.add("merge", absorbed_id, keep_id)
        return subjects.read(layout, keep)


def split(
    gallery: Gallery, photo_ids: Sequence[str], label: str, seen: Sequence[Seen] = ()
) -> Subject:
    """Give some of a subject's photos, with what came with them, to a new subject.

    The new one also has the old one's hold and own date.
    """
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        rows = sorted({photos.row_of(layout, name) for name in photo_ids})
        owners = {layout.photos[row].subject for row in rows}
        if len(owners) != 1:
            raise InputError("Choose one or more photos of a single subject.")
        (owner,) = owners
        own = subjects.own(layout, owner)
        new = particulars.new_subject(layout, checked_label(label), Particulars({}, own.review_by))
        subjects.set_hold(layout, new, bool(layout.subjects[owner].legal_hold))
        # Where a split undoes a merge, the name goes too, or no erasure would reach it.
        own = replace(own, fields=without(own.fields, pairs({ALIASES: label})))
        particulars.gather(layout, owner, own)
        layout.log.add("split", subjects.id_of(layout, owner), subjects.id_of(layout, new))
        _hand_over(layout, rows, owner, new)
        return subjects.read(layout, new)


def move_photo(gallery: Gallery, photo_id: str, subject_id: str, seen: Sequence[Seen] = ()) -> None:
    """The fields and the review-by date that came with it go along."""
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        row, subject = photos.row_of(layout, photo_id), subjects.row_of(layout, subject_id)
        owner = layout.photos[row].subject
        if owner == subject:
            raise InputError("The photo already belongs to that subject.")
        if not layout.subjects[subject].legal_hold:  # or it could be erased from there
            subjects.require_no_hold(layout, owner)
        _hand_over(layout, [row], owner, subject)


def _hand_over(layout: GalleryLayout, rows: Sequence[int], owner: int, subject: int) -> None:
    photos.reassign(layout, rows, owner, subject)
    layout.unsolved.reopen_hits_on(rows)
    for row in rows:
        photo = photos.text_of(layout, row)
        reason = HANDED_OVER if photo.doubted else photo.reason
        photos.rewrite(layout, row, replace(photo, moved=True, reason=reason, doubted=None))
    text = subjects.text_of(layout, owner)
    subjects.rewrite(layout, owner, replace(text, former=sorted({*text.former, *rows})))
    particulars.gather(layout, owner)
    particulars.gather(layout, subject)
    erase_if_never_enrolled(layout, owner)
