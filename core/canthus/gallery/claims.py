"""Deciding whose a photo is, from what is said of it and what the gallery already holds."""

from dataclasses import dataclass, replace

from canthus.errors import InputError
from canthus.gallery import particulars, photos, subjects
from canthus.gallery.erased_files import was_erased
from canthus.gallery.fields import checked_label, fold, has_value, joined, pairs, without
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.records import Claim, Outcome, Particulars

INSIST = "To enrol it all the same, use --insist, or tick “Also files that were erased or moved”."
ERASED = f"This file was erased from this gallery. {INSIST}"


@dataclass(frozen=True)
class Destination:
    """Where a photo goes."""

    subject: int | None  # a row, or None for a new subject
    label: str
    own: Particulars  # for the subject
    with_photo: Particulars
    keyed: bool = False  # the subject has the claim's value in its key field
    held: int | None = None  # the photo's row, if the subject has it already


def place(layout: GalleryLayout, claim: Claim, sha256: str | None) -> Destination:
    """`sha256` is None for a claim that comes with no photo.

    Raises:
        InputError: with the reason why the claim is rejected.
    """
    own = particulars.checked(layout, claim.own)
    with_photo = particulars.checked(layout, Particulars(claim.fields, claim.review_by))
    # Where namesakes make a label ambiguous, an id can stand in its place.
    by_id = bool(claim.subject_id) or subjects.lookup(layout, claim.label) is not None
    if by_id:
        rows = [subjects.row_of(layout, claim.subject_id or claim.label)]
        label = subjects.text_of(layout, rows[0]).label
    else:
        label = checked_label(claim.label)
        keys = {row: _same_key(layout, row, claim) for row in subjects.labelled(layout, label)}
        rows = [r for r in keys if keys[r]] or [r for r in keys if keys[r] is None]
    held = _held(layout, claim, sha256, rows, "" if by_id else label) if sha256 else None
    if held is not None:
        return Destination(layout.photos[held].subject, label, own, with_photo, held=held)
    if len(rows) > 1:
        names = ", ".join(subjects.id_of(layout, row) for row in rows[:5])
        raise InputError(f"{len(rows)} subjects are labelled {label}. Give the id of one: {names}.")
    # The key names the subject as the label does. Only where it is news to an existing subject
    # does it rest on this photo, and go if the photo goes.
    key = {n: v for n, v in with_photo.fields.items() if fold(n) == fold(claim.key_field or "")}
    if not rows or (key and pairs(key) <= pairs(subjects.own(layout, rows[0]).fields)):
        own = replace(own, fields=joined(key, own.fields))
    with_photo = replace(with_photo, fields=without(with_photo.fields, pairs(own.fields)))
    if not rows:
        return Destination(None, label, own, with_photo)
    return Destination(rows[0], label, own, with_photo, bool(_same_key(layout, rows[0], claim)))


def held_outcome(layout: GalleryLayout, row: int) -> Outcome:
    photo = layout.photos[row]
    ids = subjects.id_of(layout, photo.subject), photos.id_of(layout, row)
    if photo.state == State.WAITING:
        reason = photos.text_of(layout, row).reason
        return Outcome("review", f"Already in the review queue. {reason}", *ids)
    owner = subjects.text_of(layout, photo.subject).label
    return Outcome("duplicate", f"Already enrolled for {owner}.", *ids)


def namesake_note(layout: GalleryLayout, claim: Claim, placing: Destination) -> str:
    """A column that only numbers the rows must not split a person unseen."""
    label = placing.label
    if placing.subject is None and claim.key_field and subjects.labelled(layout, label):
        return f"This is a new subject: the {label} already held has another “{claim.key_field}”."
    return ""


def _held(
    layout: GalleryLayout, claim: Claim, sha256: str, claimed: list[int], label: str
) -> int | None:
    """The row in which the subject has this file. Importing again must undo no correction."""
    copies = {row: photos.text_of(layout, row) for row in photos.with_hash(layout, sha256)}
    for row in copies:
        if layout.photos[row].subject in claimed:
            return row
    moved_to = None
    for row, text in copies.items():
        owner, same_label = layout.photos[row].subject, text.enrolled_as.split() == label.split()
        theirs = any(row in subjects.text_of(layout, each).former for each in claimed)
        # The label is blank once the subject that the photo came with has been erased.
        if theirs or not text.enrolled_as or (text.moved and same_label):
            moved_to = owner
        elif same_label and _same_key(layout, owner, claim) is not False:
            return row  # they were renamed or merged
    if not claim.insist:
        if moved_to is not None:
            name = (
                f"{subjects.text_of(layout, moved_to).label} ({subjects.id_of(layout, moved_to)})"
            )
            raise InputError(f"This photo was moved to {name}. {INSIST}")
        if was_erased(layout, sha256):
            raise InputError(ERASED)
    return None


def _same_key(layout: GalleryLayout, row: int, claim: Claim) -> bool | None:
    """Whether the field that tells namesakes apart agrees. None where either side lacks it."""
    if not claim.key_field:
        return None
    claimed, stored = (
        {fold(name): value for name, value in fields.items()}.get(fold(claim.key_field), "")
        for fields in (claim.fields, subjects.text_of(layout, row).fields)
    )
    return has_value(stored, claimed) if fold(claimed) and stored else None
