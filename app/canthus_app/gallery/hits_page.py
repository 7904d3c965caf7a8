"""The Hits page: each unsolved face beside whom it resembles, to confirm or dismiss."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from canthus.arrays import Integers
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import LEAD, Hit, decide, hit_rows, hits_at, unsolved_counts
from canthus.gallery.records import StoredPhoto
from canthus.gallery.unsolved import unsolved_face
from canthus.workflows.examine_hit import examine_hit
from canthus_app.gallery.audit_trail import AuditTrail, ViewLog
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.large_face import LargeFace
from canthus_app.gallery.listings import card_of, thumbnail, unsolved_card
from canthus_app.gallery.queue_page import QueuePage
from canthus_app.jobs import Job
from canthus_app.theme import MARGIN
from canthus_app.widgets.cards import Card, CardListing
from canthus_app.widgets.controls import button, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import Label, confirm
from canthus_app.workspace import Workspace

_ADVICE = "A hit waits here when an unsolved face resembles someone enrolled, or another case's."
_NEEDS_CASE = (
    "An examination of a hit is kept in a case file."
    " Open this face's case, or start a new one, from the Case menu. Then try again."
)


@dataclass(frozen=True)
class HitSides:
    hit: Hit
    unsolved: Card
    other: Card  # a subject's, or another unsolved face's
    photo: StoredPhoto | None


class HitsPage(QueuePage):
    subject_asked = Signal(str)  # by id

    def __init__(self, workspace: Workspace, changes: Changes) -> None:
        self.decided = QCheckBox("Also those decided")
        panel, self.earlier = Panel("Hit"), button("Show those decided", self.decided.click)
        super().__init__(
            workspace, "Hits", EmptyState("inbox", "No open hits", _ADVICE, self.earlier), panel
        )
        self._panel, self._changes = panel, changes
        self.sides = LargeFace("Unsolved face"), LargeFace("The face that it resembles")
        self.notice, self.expectation = Notice(), Label(role="muted", wrap=True)
        self.confirm = button("Confirm", partial(self._decide, "confirmed"), primary=True)
        self.confirm.setToolTip("Take it forward as a lead. The face goes on being compared.")
        self.dismiss = button("Dismiss", partial(self._decide, "dismissed"))
        self.reopen = button("Reopen", partial(self._decide, "open"))
        self.examine = button("Open in Examine", self._examine)
        self.go_to = button("Show the subject", self._go_to)
        self.saving, self._views = Job(self), ViewLog(self, self.state, "view hits")
        self._lay_out()
        self.decided.toggled.connect(self.renew)
        self.saving.failed.connect(self.renew)  # someone else may have decided it
        for job in (self.saving, self.model):
            job.failed.connect(self.notice.error)
        for each in (self.saving, self.model.job, *(side.job for side in self.sides)):
            each.busy_changed.connect(self._allow)

    def _lay_out(self) -> None:
        sides = row(*self.sides, spacing=2 * MARGIN)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        body = self._panel.body
        body.addWidget(self.notice)
        body.addLayout(sides, 1)
        body.addWidget(Label(LEAD, "muted"))
        body.addLayout(row(self.examine, self.go_to, None, self.reopen, self.dismiss, self.confirm))
        self.list_panel.body.insertWidget(0, self.decided)
        self.list_panel.body.addWidget(self.expectation)

    def renew(self) -> None:
        if gallery := self.state.gallery:
            decided = self.decided.isChecked()
            self.model.load(lambda: _listing(gallery, decided), renew=True)

    def clear(self) -> None:
        self.decided.setChecked(False)
        self.model.clear()
        self.notice.clear()

    def arrive(self) -> None:
        expectation, ever = self.model.listing.about or ("", 0)
        self.expectation.setText(expectation)
        self.earlier.setVisible(bool(ever))
        super().arrive()

    def show_card(self, card: Card | None) -> None:
        gallery, (left, right) = self.state.gallery, self.sides
        sides: HitSides | None = card.record if card else None
        self._panel.subtitle.setText(_standing(sides.hit) if sides else "")
        self._views.holds(sides.hit.ids if sides else ())
        if not (gallery and sides):
            left.clear()
            right.clear()
        else:
            left.show_unsolved(gallery, sides.unsolved)
            if sides.photo:
                right.show_enrolled(gallery, sides.other, sides.photo)
            else:
                right.show_unsolved(gallery, sides.other)
        self._allow()

    @property
    def _hit(self) -> Hit | None:
        return self.card.record.hit if self.card else None

    def _allow(self) -> None:
        hit, settled = self._hit, not (self.saving.busy or self.model.job.busy)
        is_open = hit is None or hit.status == "open"
        for control in (self.confirm, self.dismiss, self.reopen):
            control.setVisible(is_open != (control is self.reopen))
            control.setEnabled(bool(hit) and settled and self._changes.allowed)
        self.examine.setEnabled(bool(hit) and not any(side.job.busy for side in self.sides))
        self.go_to.setVisible(bool(hit and hit.subject_id))

    def _decide(self, status: Literal["confirmed", "dismissed", "open"]) -> None:
        state, hit = self.state, self._hit
        if (gallery := state.gallery) and hit:
            purpose = AuditTrail.of(state).purpose
            self.notice.clear()
            self.list.setFocus()  # or it would leave the workspace with the disabled button
            self.saving.start(
                lambda: decide(gallery, hit.id, status, purpose),
                lambda _: state.gallery_changed.emit(),
            )

    def _go_to(self) -> None:
        if (hit := self._hit) and hit.subject_id:
            self.subject_asked.emit(hit.subject_id)

    def _examine(self) -> None:
        gallery, hit, case_state = self.state.gallery, self._hit, self.state.case_state
        questioned, known = (side.shown for side in self.sides)
        if not (gallery and hit and questioned and known and self._case_is_ready(hit)):
            return
        work = partial(examine_hit, gallery, case_state.case, hit, questioned, known)
        case_state.write(work, lambda made: case_state.examination_wanted.emit(made.number))

    def _case_is_ready(self, hit: Hit) -> bool:
        """A quick search will not do: no erasure could tell whose photo it was holding."""
        case_state = self.state.case_state
        held = {probe.picture.sha256 for probe in case_state.case.contents.probes.values()}
        own = (
            {image.sha256 for image in self.card.record.unsolved.record.images} if self.card else ()
        )
        if not case_state.path and held <= set(own):  # or it would save another case's evidence
            case_state.file_wanted.emit()
            case_state.settle()
        if not case_state.path or case_state.read_only:
            self.notice.info(_NEEDS_CASE)
            return False
        self.notice.clear()
        reference = case_state.case.contents.details.reference
        return reference in ("", hit.reference, hit.other_reference) or confirm(
            self,
            "Examine it in the open case?",
            f"The open case is {reference}, and this face is of {hit.reference}.",
            "Examine",
        )


def _standing(hit: Hit) -> str:
    facts = [f"Score {hit.score:.1f}, threshold {hit.threshold:.1f}"]
    facts.append(f"raised on {hit.raised.astimezone():%Y-%m-%d}")
    if hit.decided:
        facts.append(f"{hit.status} by {hit.decided_by} on {hit.decided.astimezone():%Y-%m-%d}")
    elif hit.status != "open":
        facts.append(f"{hit.status} after its landmarks were corrected")
    return "  ·  ".join(facts)


def _listing(gallery: Gallery, decided: bool) -> CardListing:
    def read(rows: Integers) -> list[Card | None]:
        with gallery.reading():
            return [_card(gallery, hit) if hit else None for hit in hits_at(gallery, rows)]

    with gallery.reading():
        about = unsolved_counts(gallery).expectation, len(hit_rows(gallery, decided=True))
        return CardListing(hit_rows(gallery, decided=decided), read, about)


def _card(gallery: Gallery, hit: Hit) -> Card:
    own, photo = unsolved_card(gallery, unsolved_face(gallery, hit.unsolved_id)), None
    if hit.subject_id and hit.photo_id:
        other, photo = card_of(gallery, hit.subject_id), gallery.photo(hit.photo_id)
        picture = thumbnail(gallery, hit.photo_id)
    else:
        other = unsolved_card(gallery, unsolved_face(gallery, hit.other_id or ""))
        picture = other.pictures[0]
    detail = other.title if photo else f"Case {other.title}"
    detail += f"  ·  {hit.status}" * (hit.status != "open")
    return Card(HitSides(hit, own, other, photo), own.title, detail, (own.pictures[0], picture))
