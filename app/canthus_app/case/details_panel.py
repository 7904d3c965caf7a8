"""The case's own details, its file, and what can be made of it."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from canthus.casework.records import DIFFERENT_PEOPLE, SAME_PERSON
from canthus.workflows.case_verify import Verification, verify
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case.examiners_page import ExaminersPage
from canthus_app.case.exhibits_page import ExhibitsPage
from canthus_app.case.extract_dialog import ExtractDialog
from canthus_app.case.report_dialog import ReportDialog
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import Segments, button, column, row
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import form
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label

_QUICK = "This is a quick search, held in memory. Save it as a case to keep all that was done."
_PROPOSITIONS = "An opinion weighs these two propositions. Left empty, each has its usual words."
_LINES = {
    "reference": "Reference",
    "title": "Title",
    "laboratory": "Laboratory",
    "analyst": "Analyst",
    "requested_by": "Requested by",
}


class DetailsPanel(Panel):
    def __init__(self, state: AppState) -> None:
        super().__init__("Case")
        self._state, self._case_state = state, state.case_state
        self._made = Path()
        self.tabs = Segments("Part of the case", "Details", "Request", "Exhibits", "Examiners")
        self.fields = {name: QLineEdit() for name in _LINES}
        self.notes, self.facts = NoteEdit("Notes on the case", 5, 14), Facts()
        self.request = NoteEdit("What the laboratory was asked to do", 4, 10)
        self.propositions = [NoteEdit(usual, 3, 6) for usual in (SAME_PERSON, DIFFERENT_PEOPLE)]
        self.exhibits, self.examiners = (
            ExhibitsPage(self._case_state),
            ExaminersPage(self._case_state),
        )
        boxes: dict[str, QLineEdit | NoteEdit] = {
            **self.fields,
            "notes": self.notes,
            "request": self.request,
            "same_proposition": self.propositions[0],
            "different_proposition": self.propositions[1],
        }
        self._kept = {name: CaseField(self._case_state, box) for name, box in boxes.items()}
        self._quick = Label(_QUICK, "muted", wrap=True)
        self.save = button("Save as a case…", state.case_state.file_wanted.emit)
        self.check, self.report = (
            button("Verify", self.verify),
            button("Report…", self.ask_for_report, primary=True),
        )
        view = button("Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(self._made)))
        view.setFlat(True)
        self.verdict, self.made = Notice(), Notice(view)
        self.verifying = Job(self)
        self.extract = button("Originals…", self.ask_to_extract)
        self._lay_out()
        self.verifying.failed.connect(self.verdict.error)
        self._case_state.replaced.connect(self._fill)
        self._case_state.changed.connect(self._describe)
        self._fill()

    def ask_for_report(self) -> None:
        self._case_state.file_wanted.emit()  # a report gives the hash of a saved log
        self._case_state.settle()
        if self._case_state.path:
            dialog = ReportDialog(self._case_state, self)
            dialog.written.connect(self._announce)
            dialog.open()

    def ask_to_extract(self) -> None:
        self._case_state.file_wanted.emit()  # an extraction is logged
        self._case_state.settle()
        if self._case_state.path:
            dialog = ExtractDialog(self._case_state, self)
            dialog.written.connect(self._announce)
            dialog.open()

    def verify(self) -> None:
        self._case_state.settle()
        self.verdict.clear()
        if path := self._case_state.path:
            engine, protection = self._state.engine, self._case_state.case.protection
            self.verifying.start(lambda: verify(engine(), path, None, protection), self._judge)

    def _judge(self, found: Verification) -> None:
        if found.ok:
            say = self.verdict.warning if found.unchecked else self.verdict.info
            say("\n\n".join([found.verdict, *found.unchecked, found.summary]))
        else:
            self.verdict.error("\n\n".join([found.verdict, *found.problems]))

    def _lay_out(self) -> None:
        *own, asker = [(_LINES[name], field) for name, field in self.fields.items()]
        pages = QStackedWidget()
        pages.addWidget(scrolling(form(*own), self.notes, self._quick, self.facts))
        request = form(asker), self.request, Label(_PROPOSITIONS, "caption", wrap=True)
        same = column(Label("The same person", "strong"), self.propositions[0], spacing=3)
        different = column(Label("Different people", "strong"), self.propositions[1], spacing=3)
        pages.addWidget(scrolling(*request, same, different))
        pages.addWidget(self.exhibits)
        pages.addWidget(self.examiners)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.body.addLayout(row(self.tabs, None))
        self.body.addWidget(pages, 1)
        for part in (self.made, self.verdict, JobProgress(self.verifying, "Verifying…")):
            self.body.addWidget(part)
        self.body.addLayout(row(self.save, self.check, None, self.extract, self.report))

    def _announce(self, path: Path, said: str = "") -> None:
        self._made = path
        self.made.info(said or f"Saved {path.name}")

    def _fill(self) -> None:
        self.verifying.cancel()
        self.verdict.clear()
        self.made.clear()
        self.tabs.setCurrentIndex(0)
        for name, field in self._kept.items():
            field.point_at(_detail(name))
        self._describe()

    def _describe(self) -> None:
        path, contents = self._case_state.path, self._case_state.case.contents
        self.subtitle.setText(path.name if path else "Quick search")
        self._quick.setVisible(not path)
        self.save.setVisible(not path)
        self.check.setVisible(bool(path))
        self.extract.setVisible(bool(path))
        for each in (self.extract, self.report):
            each.setEnabled(bool(contents.probes or contents.examinations))
        facts = [("Folder", str(path.absolute().parent))] if path else []
        self.facts.state([*facts, ("Last hash", contents.log_hash)] if path else ())


def _detail(name: str) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.details, name),
        lambda case, text: case.edit_details(**{name: text}),
    )
