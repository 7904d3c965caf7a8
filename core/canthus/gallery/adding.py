"""Adding subjects and photos, and deciding whose a photo is."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from canthus.errors import InputError
from canthus.gallery import photos, subjects
from canthus.gallery.fields import checked_fields, checked_label, fold, has_value, joined
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import Layout, State
from canthus.gallery.photos import PhotoText
from canthus.gallery.records import Analysis, Claim, NewPhoto, Outcome, Subject
from canthus.gallery.subjects import SubjectText


def add_subject(gallery: Gallery, label: str, fields: Mapping[str, str]) -> Subject:
    """Always a new person, even if they have a namesake."""
    with gallery.writing() as layout:
        text = SubjectText(checked_label(label), checked_fields(fields, layout.totals.fields))
        row = subjects.create(layout, text)
        subjects.admit(layout, row)
        return subjects.read(layout, row)


def add_photos(gallery: Gallery, batch: Sequence[NewPhoto]) -> list[Outcome]:
    """One outcome for each photo. All of them are on the disk when this returns."""
    hashes = [hashlib.sha256(new.data).hexdigest() for new in batch]
    outcomes, templates = [], []
    with gallery.writing() as layout:
        for new, sha256 in zip(batch, hashes):
            decision = _decide(layout, new.claim, sha256)
            if isinstance(decision, Outcome):
                outcomes.append(decision)
                continue
            note = "" if decision[0] is not None else _namesake_note(layout, new.claim)
            subject, text = _settle(layout, *decision), PhotoText(new.origin, decision[1].label)
            row = photos.create(layout, subject, new.data, sha256, text, new.finding)
            ids = subjects.id_of(layout, subject), photos.id_of(layout, row)
            if isinstance(new.finding, Analysis):
                templates.append((row, new.finding.templates))
                layout.log.add("enrol", *ids)
                outcomes.append(Outcome("enrolled", note, *ids))
            else:
                layout.log.add("queue", *ids)
                outcomes.append(Outcome("review", f"{new.finding.reason} {note}".strip(), *ids))
        photos.store_templates(layout, templates)
    return outcomes


def already_held(gallery: Gallery, claim: Claim, sha256: str) -> Outcome | None:
    """What `add_photos` would say of a photo that it would not add. None if it would add it."""
    with gallery.reading() as layout:
        decision = _decide(layout, claim, sha256)
        return decision if isinstance(decision, Outcome) else None


def _decide(layout: Layout, claim: Claim, sha256: str) -> Outcome | tuple[int | None, SubjectText]:
    """Why a photo is not to be added; or its subject's row, if any, and what it says of them."""
    try:
        fields = checked_fields(claim.fields, layout.totals.fields)
        # Where namesakes make a label ambiguous, an id can stand in its place.
        by_id = claim.subject_id or subjects.lookup(layout, claim.label) is not None
        if by_id:
            rows = [subjects.row_of(layout, claim.subject_id or claim.label)]
            label = subjects.text_of(layout, rows[0]).label
        else:
            label = checked_label(claim.label)
            keys = {row: _same_key(layout, row, claim) for row in subjects.labelled(layout, label)}
            rows = [r for r in keys if keys[r]] or [r for r in keys if keys[r] is None]
    except InputError as error:
        return Outcome("rejected", str(error))
    for row in photos.with_hash(layout, sha256):
        photo, text = layout.photos[row], photos.text_of(layout, row)
        # Importing again must not undo a rename, a merge or a move.
        moved = text.enrolled_as == label and _same_key(layout, photo.subject, claim) is not False
        if photo.subject in rows or (moved and not by_id):
            ids = subjects.id_of(layout, photo.subject), photos.id_of(layout, row)
            if photo.state == State.WAITING:
                return Outcome("review", f"Already in the review queue. {text.reason}", *ids)
            owner = subjects.text_of(layout, photo.subject).label
            return Outcome("duplicate", f"Already enrolled for {owner}.", *ids)
    if len(rows) > 1:
        names = ", ".join(subjects.id_of(layout, row) for row in rows[:5])
        message = f"{len(rows)} subjects are labelled {label}. Give the id of one: {names}."
        return Outcome("rejected", message)
    return (rows[0] if rows else None), SubjectText(label, fields)


def _same_key(layout: Layout, row: int, claim: Claim) -> bool | None:
    """Whether the field that tells namesakes apart agrees. None where either side lacks it."""
    if not claim.key_field:
        return None
    claimed, stored = (
        {fold(name): value for name, value in fields.items()}.get(fold(claim.key_field), "")
        for fields in (claim.fields, subjects.text_of(layout, row).fields)
    )
    return has_value(stored, claimed) if fold(claimed) and stored else None


def _namesake_note(layout: Layout, claim: Claim) -> str:
    """For a new subject. A column that only numbers the rows must not split a person unseen."""
    if claim.key_field and subjects.labelled(layout, label := checked_label(claim.label)):
        return f"This is a new subject: the {label} already held has another “{claim.key_field}”."
    return ""


def _settle(layout: Layout, row: int | None, claimed: SubjectText) -> int:
    if row is None:
        return subjects.create(layout, claimed)
    if claimed.fields:
        text = subjects.text_of(layout, row)
        subjects.rewrite(layout, row, replace(text, fields=joined(text.fields, claimed.fields)))
    return row
