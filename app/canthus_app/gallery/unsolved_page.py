"""The Unsolved faces page: the faces that wait, and how long each may be kept."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog

from canthus.arrays import Integers
from canthus.gallery.audit import unlogged_note
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import list_hits
from canthus.gallery.unsolved import UnsolvedFace, unsolved_at, unsolved_rows
from canthus.progress import Workflow
from canthus.workflows.export_unsolved import export_unsolved
from canthus_app.gallery.audit_trail import AuditTrail, ViewLog
from canthus_app.gallery.changes import Changes
from canthus_app.gallery.large_face import LargeFace
from canthus_app.gallery.listings import unsolved_card
from canthus_app.gallery.queue_page import QueuePage
from canthus_app.gallery.subject_filter import find_box
from canthus_app.jobs import Job
from canthus_app.widgets.cards import Card, CardListing, on_card
from canthus_app.widgets.controls import action, button, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import counted
from canthus_app.workspace import Workspace

_ADVICE = (
    "Keep a face that no search has named, from Search or Triage. Everyone who is enrolled later"
    " is compared with it."
)


class UnsolvedPage(QueuePage):
    log_asked = Signal(str)  # on that id

    def __init__(self, workspace: Workspace, changes: Changes) -> None:
        panel, empty = Panel("Unsolved face"), EmptyState("face", "No unsolved faces", _ADVICE)
        super().__init__(workspace, "Unsolved faces", empty, panel)
        self._panel, self._changes = panel, changes
        self.face, self.facts, self.notice = LargeFace("Unsolved face"), Facts(), Notice()
        self.finder = find_box("Find a reference")
        self.finder.textChanged.connect(self.renew)
        self.edit = button("Edit…", on_card(lambda: self.card, changes.edit_unsolved))
        self.erase = button("Erase…", on_card(lambda: self.card, changes.erase_unsolved))
        show_log = on_card(lambda: self.card, lambda card: self.log_asked.emit(card.record.id))
        self.export = action(self, "Export them all…", self._ask_to_export, icon="export")
        self.exporting, self._reading = Job(self), Job(self)
        self._views = ViewLog(self, self.state)
        self.list_panel.header.addWidget(tool_button(self.export))
        self.list_panel.body.insertWidget(0, self.finder)
        panel.body.addWidget(self.notice)
        panel.body.addWidget(JobProgress(self.exporting))
        panel.body.addWidget(self.face, 1)
        panel.body.addWidget(self.facts)
        panel.body.addLayout(row(button("Who has looked?", show_log), None, self.erase, self.edit))
        for job in (self.exporting, self._reading, self.model):
            job.failed.connect(self.notice.error)

    def renew(self) -> None:
        if gallery := self.state.gallery:
            sought = self.finder.text()
            self.model.load(lambda: _listing(gallery, sought), renew=True)

    def clear(self) -> None:
        self.finder.setText("")
        self.exporting.cancel()
        self.model.clear()
        self.notice.clear()

    def arrive(self) -> None:
        super().arrive()
        if self.finder.text():  # or the box would go with the last face that fits it
            self.setCurrentIndex(1)

    def show_card(self, card: Card | None) -> None:
        gallery = self.state.gallery
        for control in (self.edit, self.erase):
            control.setEnabled(card is not None and self._changes.allowed)
        self._views.holds([card.record.id] if card else [])
        self.facts.state([])
        if gallery and card:
            self.face.show_unsolved(gallery, card)
            self._reading.start(lambda: _facts(gallery, card.record), self.facts.state)
        else:
            self._reading.cancel()
            self.face.clear()

    def _ask_to_export(self) -> None:
        gallery, purpose = self.state.gallery, AuditTrail.of(self.state).purpose
        if gallery and (place := QFileDialog.getExistingDirectory(self, "Export into")):
            name = f"{gallery.path.stem} unsolved faces {datetime.now():%Y-%m-%d %H%M%S}"
            folder = Path(place) / name
            self.exporting.start(lambda: _export(gallery, folder, purpose), self.notice.info)


def _export(gallery: Gallery, folder: Path, purpose: str) -> Workflow[str]:
    count = yield from export_unsolved(gallery, folder, purpose)
    return f"Exported {counted(count, 'face')} to {folder}. {unlogged_note(gallery) or ''}"


def _listing(gallery: Gallery, sought: str) -> CardListing:
    def read(rows: Integers) -> list[Card | None]:
        with gallery.reading():
            faces = unsolved_at(gallery, rows)
            return [unsolved_card(gallery, face) if face else None for face in faces]

    return CardListing(unsolved_rows(gallery, sought, by_review=True), read)


def _facts(gallery: Gallery, face: UnsolvedFace) -> list[tuple[str, str]]:
    hits = list_hits(gallery, decided=True, face=face.id)
    # Who they are is for the Hits page, which logs that it showed them.
    statuses = Counter(hit.status for hit in hits)
    return [
        ("Review by", f"{face.review_by or 'No date'}{' (due)' * face.due}"),
        *[("Legal hold", "It cannot be erased")] * face.legal_hold,
        ("Hits", ", ".join(f"{n:,} {status}" for status, n in statuses.items()) or "None"),
        ("False hit", f"A chance of at most 1 in {1 / face.rate:,.0f}, over its whole wait"),
    ]
