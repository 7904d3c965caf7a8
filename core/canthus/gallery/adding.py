"""Adding subjects and photos."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from canthus.arrays import Floats
from canthus.errors import InputError
from canthus.gallery import particulars, photos, subjects
from canthus.gallery.claims import Destination, held_outcome, namesake_note, place
from canthus.gallery.conflicts import Seen, require_unchanged
from canthus.gallery.differing import DIFFERS, differs
from canthus.gallery.editing import give_face
from canthus.gallery.fields import checked_fields, checked_label, pairs, without
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.photos import PhotoText
from canthus.gallery.records import (
    Analysis,
    Claim,
    NewPhoto,
    Outcome,
    Particulars,
    Subject,
    Undecided,
)
from canthus.gallery.subjects import SubjectText

HOLD_PLACED = "The subject is now under a legal hold."
SAME_ASPECT = 1e-5  # relative, so that 12/11 is also the 1.09091 that messages show


def add_subject(gallery: Gallery, label: str, fields: Mapping[str, str]) -> Subject:
    """Always a new person, even if they have a namesake."""
    with gallery.writing() as layout:
        text = SubjectText(checked_label(label), checked_fields(fields, layout.totals.fields))
        row = subjects.create(layout, text)
        subjects.admit(layout, row)
        return subjects.read(layout, row)


def add_photos(gallery: Gallery, batch: Sequence[NewPhoto | Claim]) -> list[Outcome]:
    """One outcome for each. All are on the disk when this returns.

    A claim by itself adds its subject, or adds to them, without a photo.
    """
    hashes = [None if isinstance(n, Claim) else hashlib.sha256(n.data).hexdigest() for n in batch]
    with gallery.writing() as layout:
        adding = _Adding(layout)
        outcomes = [adding.add(new, sha256) for new, sha256 in zip(batch, hashes)]
        photos.store_templates(layout, adding.templates.items())
    return outcomes


def already_held(
    gallery: Gallery, claim: Claim, sha256: str, aspect: float | None = None
) -> Outcome | None:
    """What `add_photos` would say of a photo that is held or refused. None if it must see it."""
    with gallery.reading() as layout:
        try:
            row = place(layout, claim, sha256).held
        except InputError as error:
            return Outcome("rejected", str(error))
        if row is None:
            return None
        outcome = _other_aspect(layout, row, aspect) or held_outcome(layout, row)
        places_hold = _needs_hold(layout, claim, layout.photos[row].subject)
        return None if places_hold and outcome.status != "review" else outcome


def confirm_face(
    gallery: Gallery, photo_id: str, analysis: Analysis, seen: Sequence[Seen] = ()
) -> None:
    """Correct a photo's landmarks, or enrol it from the review queue with the face chosen.

    Raises:
        InputError: the first time that the chosen face clearly differs from the subject's.
        EditConflict: if the photo is no longer as it was `seen`.
    """
    with gallery.writing() as layout:
        require_unchanged(layout, seen)
        row = photos.row_of(layout, photo_id)
        photo, text = layout.photos[row], photos.text_of(layout, row)
        told = text.doubted is not None and text.doubted.coincides(analysis.face)
        if photo.state != State.WAITING or told or not differs(layout, photo.subject, analysis, {}):
            give_face(layout, row, analysis)
            return
        _doubt(layout, row, analysis)
    raise InputError(f"{DIFFERS} If it is them, enrol it once more.")


class _Adding:
    """One commit's additions."""

    def __init__(self, layout: GalleryLayout) -> None:
        self._layout = layout
        self.templates: dict[int, Mapping[str, Floats]] = {}  # quicker to store all at once

    def add(self, new: NewPhoto | Claim, sha256: str | None) -> Outcome:
        layout, claim = self._layout, new if isinstance(new, Claim) else new.claim
        try:
            placing = place(layout, claim, sha256)
        except InputError as error:
            return Outcome("rejected", str(error))
        note, subject = namesake_note(layout, claim, placing), placing.subject
        if subject is None:
            enrols = isinstance(new, NewPhoto) and isinstance(new.finding, Analysis)
            with_photo = placing.with_photo if enrols else particulars.NONE
            subject = particulars.new_subject(layout, placing.label, placing.own, with_photo)
        if isinstance(new, Claim):
            outcome = self._without_photo(subject, placing)
        elif placing.held is not None:
            outcome = self._again(new, placing.held)
        else:
            assert sha256
            outcome = self._photo(new, sha256, subject, placing)
        if _needs_hold(layout, claim, subject):
            subjects.set_hold(layout, subject, True)
            note = f"{note} {HOLD_PLACED}"
        return replace(outcome, message=f"{outcome.message} {note.strip()}".strip())

    def _without_photo(self, subject: int, placing: Destination) -> Outcome:
        layout = self._layout
        before, own = subjects.read(layout, subject), (placing.own, placing.with_photo)
        particulars.take_in(layout, subject, own=particulars.together(*own))
        if (
            layout.subjects[subject].state == State.ENROLLED
            and subjects.read(layout, subject) == before
        ):
            return Outcome("duplicate", "The subject is already held.", before.id)
        subjects.admit(layout, subject)
        layout.log.add("edit subject", before.id)
        return Outcome("enrolled", "The subject was entered without a photo.", before.id)

    def _again(self, new: NewPhoto, row: int) -> Outcome:
        """A photo in the review queue may have been waiting for just this choice of face."""
        layout, photo = self._layout, self._layout.photos[row]
        if outcome := _other_aspect(layout, row, new.origin.aspect):
            return outcome
        if photo.state == State.WAITING and isinstance(new.finding, Analysis):
            if not (new.compare and differs(layout, photo.subject, new.finding, self.templates)):
                give_face(layout, row, new.finding)
                return replace(held_outcome(layout, row), status="enrolled", message="")
            _doubt(layout, row, new.finding)
        return held_outcome(layout, row)

    def _photo(self, new: NewPhoto, sha256: str, subject: int, placing: Destination) -> Outcome:
        layout, finding = self._layout, new.finding
        text = PhotoText(new.origin, placing.label, particulars=placing.with_photo)
        # An export's row names both the face and the record, which someone has settled before.
        compare = new.compare and not (new.chosen and placing.keyed)
        if (
            compare
            and isinstance(finding, Analysis)
            and differs(layout, subject, finding, self.templates)
        ):
            text = replace(text, doubted=finding.face)
            finding = Undecided(DIFFERS, (finding.face,), finding.thumbnail)
        if isinstance(finding, Undecided) and placing.subject is not None:
            # Until it is known to be them, nothing that came with it is theirs.
            text = replace(text, particulars=_unconfirmed(layout, subject, placing))
        elif placing.subject is not None:
            particulars.take_in(layout, subject, own=placing.own, photo=placing.with_photo)
        row = photos.create(layout, subject, new.data, sha256, text, finding)
        ids = subjects.id_of(layout, subject), photos.id_of(layout, row)
        if isinstance(finding, Undecided):
            layout.log.add("queue", *ids)
            return Outcome("review", finding.reason, *ids)
        self.templates[row] = finding.templates
        layout.log.add("enrol", *ids)
        return Outcome("enrolled", "", *ids)


def _other_aspect(layout: GalleryLayout, row: int, aspect: float | None) -> Outcome | None:
    """What to say of a held photo that comes again with another pixel aspect, or with none."""
    kept = photos.text_of(layout, row).origin.aspect
    if math.isclose(kept or 0, aspect or 0, rel_tol=SAME_ASPECT):
        return None
    held = held_outcome(layout, row)
    has = f"a pixel aspect of {kept:g}" if kept else "the pixel aspect that its file states, if any"
    if aspect is None and held.status == "duplicate":
        return replace(held, message=f"{held.message} It keeps {has}.")
    cure = "To change the aspect, remove that photo, then import the file again and insist."
    if aspect is None:
        cure = "Give that aspect again, or settle the photo in the review queue."
    message = f"The gallery already holds this file as photo {held.photo_id}, with {has}. {cure}"
    return replace(held, status="rejected", message=message)


def _unconfirmed(layout: GalleryLayout, subject: int, placing: Destination) -> Particulars:
    """All that a claim says, but for what the subject has of their own already."""
    said = particulars.together(placing.own, placing.with_photo)
    return replace(said, fields=without(said.fields, pairs(subjects.own(layout, subject).fields)))


def _doubt(layout: GalleryLayout, row: int, analysis: Analysis) -> None:
    text = photos.text_of(layout, row)
    if not (text.doubted and text.doubted.coincides(analysis.face)):
        faces = text.faces or (analysis.face,)
        photos.rewrite(
            layout, row, replace(text, reason=DIFFERS, faces=faces, doubted=analysis.face)
        )
        layout.log.add("edit photo", photos.id_of(layout, row))


def _needs_hold(layout: GalleryLayout, claim: Claim, subject: int) -> bool:
    return claim.legal_hold and not layout.subjects[subject].legal_hold
