"""Hits: an unsolved face that resembles an enrolled photo, or another unsolved face."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

import numpy as np

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.gallery import photos, subjects, unsolved
from canthus.gallery.audit import explain_change
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, hit_id, new_tag, parse_id
from canthus.gallery.unsolved_store import HitRow, HitState

LEAD = "A hit is a lead for an examiner, never an identification."


@dataclass(frozen=True)
class Hit:
    """It has either a subject or another unsolved face."""

    id: str
    status: str  # open, confirmed, dismissed or withdrawn
    unsolved_id: str
    reference: str
    score: float
    threshold: float
    raised: datetime
    subject: str | None = None
    subject_id: str | None = None
    photo_id: str | None = None
    other_id: str | None = None
    other_reference: str | None = None
    decided: datetime | None = None
    decided_by: str | None = None

    @property
    def ids(self) -> list[str]:
        """Of all that it shows, for the log."""
        shown = self.unsolved_id, self.subject_id, self.photo_id, self.other_id
        return [each for each in shown if each]


class Match(NamedTuple):
    """A pair that passed its threshold, by rows. One of `photo` and `other` is -1."""

    face: int
    photo: int
    other: int
    score: float
    threshold: float


@dataclass(frozen=True)
class UnsolvedCounts:
    faces: int
    open_hits: int
    false_hits: float  # how many of the faces can be expected ever to raise a false one, at most

    @property
    def expectation(self) -> str:
        if self.false_hits < 1:
            outcome = f"the chance of any false hit is up to 1 in {1 / (self.false_hits or 1):,.0f}"
        else:
            outcome = f"expect up to about {self.false_hits:,.0f} to raise a false hit"
        held = f"{self.faces:,} unsolved face{'s' * (self.faces != 1)}"
        return f"With {held} held, {outcome} over the whole wait." if self.faces else ""


def new_hits_message(count: int) -> str:
    return f"{count:,} new hit{'s' * (count != 1)} on unsolved faces." if count else ""


def unsolved_counts(gallery: Gallery) -> UnsolvedCounts:
    with gallery.reading() as layout:
        rates = layout.unsolved.whole(layout.unsolved.faces)["rate"]
        return UnsolvedCounts(layout.unsolved.totals.faces, len(hit_rows(gallery)), rates.sum())


def hit_rows(gallery: Gallery, *, decided: bool = False, face: str | None = None) -> Integers:
    """The open hits, or the `decided` ones too; of every unsolved face, or of that one."""
    with gallery.reading() as layout:
        hits = layout.unsolved.whole(layout.unsolved.hits)
        chosen = hits["state"] != HitState.ERASED if decided else hits["state"] == HitState.OPEN
        if face:
            row = unsolved.row_of(layout, face)
            chosen &= (hits["face"] == row) | (hits["other"] == row)
        return np.flatnonzero(chosen)


def hits_at(gallery: Gallery, rows: Integers) -> list[Hit | None]:
    """None for one that has been erased since the rows were listed."""
    with gallery.reading() as layout:
        stored = layout.unsolved.hits
        return [read(layout, row) if stored[row].state else None for row in rows.tolist()]


def list_hits(gallery: Gallery, *, decided: bool = False, face: str | None = None) -> list[Hit]:
    """Oldest first, with the arguments of `hit_rows`."""
    with gallery.reading():
        return list(filter(None, hits_at(gallery, hit_rows(gallery, decided=decided, face=face))))


def open_hits_on(gallery: Gallery, photo_ids: Iterable[str]) -> list[Hit]:
    with gallery.reading() as layout:
        rows = layout.unsolved.hits_on([parse_id(each)[1] for each in photo_ids])
        return [
            read(layout, row) for row in rows if layout.unsolved.hits[row].state == HitState.OPEN
        ]


def decide(
    gallery: Gallery,
    identifier: str,
    status: Literal["confirmed", "dismissed", "open"],
    purpose: str = "",
) -> Hit:
    """Only an open hit can be confirmed or dismissed, so no one overrules a colleague unawares."""
    with gallery.writing() as layout:
        letter, row, tag = parse_id(identifier)
        stored = layout.unsolved.hits
        known = letter == "h" and layout.unsolved.exists and stored[row].state
        if not known or stored[row].tag != tag:
            raise InputError(f"No hit has the id {identifier}. It may have been erased.")
        before = read(layout, row)
        if before.status == status:
            return before
        if status != "open" and before.status != "open":
            by = f" by {before.decided_by}" if before.decided_by else ""
            raise InputError(f"That hit has been {before.status}{by}. To change that, reopen it.")
        action = {"confirmed": "confirm hit", "dismissed": "dismiss hit", "open": "reopen hit"}
        _set_state(layout, row, HitState[status.upper()], action[status])
        explain_change(layout, purpose)
        return read(layout, row)


def raise_hits(layout: GalleryLayout, matches: Iterable[Match]) -> list[int]:
    """Store them, and return the rows of those that are news.

    A face has one hit for each subject, which takes their best photo. One that was dismissed opens
    again only for a photo that scores higher.
    """
    store, raised = layout.unsolved, []
    hits = store.whole(store.hits)
    for match in matches:
        theirs = (hits["state"] > 0) & (hits["face"] == match.face) & (hits["other"] == match.other)
        if match.photo >= 0:
            theirs &= np.isin(hits["photo"], layout.by_subject[layout.photos[match.photo].subject])
        row = int(theirs.argmax()) if theirs.any() else len(store.hits)
        before = store.hits[row]
        if before.state == HitState.CONFIRMED or (
            before.state == HitState.DISMISSED
            and (match.photo == before.photo or match.score <= before.score)
        ):
            continue
        if before.state != HitState.OPEN:
            tag = before.tag if before.state else new_tag()
            store.hits[row] = HitRow(tag, HitState.OPEN, *match, int(time.time()), 0, b"")
            layout.log.add("raise hit", *_ids(layout, row))
            raised.append(row)
        elif match.score > before.score:
            store.hits[row] = before._replace(**match._asdict())
            layout.log.add("update hit", *_ids(layout, row))
    return raised


def rescore(layout: GalleryLayout, row: int, score: float) -> None:
    """For an open hit whose photo's landmarks have been corrected."""
    hit = layout.unsolved.hits[row] = layout.unsolved.hits[row]._replace(score=score)
    if score > hit.threshold:
        layout.log.add("update hit", *_ids(layout, row))
    else:
        _set_state(layout, row, HitState.WITHDRAWN, "withdraw hit")


def read(layout: GalleryLayout, row: int) -> Hit:
    hit = layout.unsolved.hits[row]
    shown = Hit(
        hit_id(row, hit.tag),
        HitState(hit.state).name.lower(),
        unsolved.id_of(layout, hit.face),
        unsolved.reference_of(layout, hit.face),
        hit.score,
        hit.threshold,
        datetime.fromtimestamp(hit.raised, UTC),
        decided=datetime.fromtimestamp(hit.decided, UTC) if hit.decided else None,
        decided_by=hit.decided_by.decode(errors="ignore") or None,
    )
    if hit.photo < 0:
        reference = unsolved.reference_of(layout, hit.other)
        return replace(shown, other_id=unsolved.id_of(layout, hit.other), other_reference=reference)
    owner = layout.photos[hit.photo].subject
    return replace(
        shown,
        subject=subjects.text_of(layout, owner).label,
        subject_id=subjects.id_of(layout, owner),
        photo_id=photos.id_of(layout, hit.photo),
    )


def _set_state(layout: GalleryLayout, row: int, state: HitState, action: str) -> None:
    layout.log.add(action, *_ids(layout, row))
    seconds, user, *_ = layout.log.table[len(layout.log) - 1]
    by_hand = state in (HitState.CONFIRMED, HitState.DISMISSED)
    layout.unsolved.hits[row] = layout.unsolved.hits[row]._replace(
        state=state, decided=seconds * by_hand, decided_by=user * by_hand
    )


def _ids(layout: GalleryLayout, row: int) -> list[str]:
    hit = read(layout, row)
    return [hit.id, hit.unsolved_id, hit.subject_id or hit.other_id or ""]
