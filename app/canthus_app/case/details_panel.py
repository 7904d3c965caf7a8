"""The case's own details, its file, and what can be made of it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit

from canthus.workflows.case_verify import Verification, verify
from canthus_app.case.report_dialog import ReportDialog
from canthus_app.delayed_save import DelayedSave
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import button, row
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import form
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label

_QUICK = "This is a quick search, held in memory. Save it as a case to keep all that was done."


class DetailsPanel(Panel):
    def __init__(self, state: AppState) -> None:
        super().__init__("Case")
        self._state, self._case_state = state, state.case_state
        self._delayed, self._made = DelayedSave(state.case_state), Path()
        self._edits: dict[str, str] = {}
        self.fields = {
            name: QLineEdit() for name in ("reference", "title", "laboratory", "analyst")
        }
        self.notes, self.facts = NoteEdit("Notes on the case", 5, 14), Facts()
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
        lines = [(name.capitalize(), field) for name, field in self.fields.items()]
        parts = form(*lines), self.notes, self._quick, self.facts, self.made, self.verdict
        self.body.addWidget(scrolling(*parts))
        self.body.addWidget(JobProgress(self.verifying, "Verifying…"))
        self.body.addLayout(row(self.save, self.check, None, self.report))
        for name, field in self.fields.items():
            field.textEdited.connect(partial(self._edit, name))
        self.notes.edited.connect(partial(self._edit, "notes"))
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

    def _announce(self, path: Path) -> None:
        self._made = path
        self.made.info(f"Saved {path.name}")

    def _edit(self, name: str, text: str) -> None:
        case, edits = self._case_state.case, self._edits
        edits[name] = text
        self._delayed.hold(
            "details", lambda: self._case_state.write(lambda: case.edit_details(**edits))
        )

    def _fill(self) -> None:
        details, locked = self._case_state.case.contents.details, bool(self._case_state.read_only)
        self._edits = {}
        self.verifying.cancel()
        self.verdict.clear()
        self.made.clear()
        for name, field in self.fields.items():
            field.setText(getattr(details, name))
            field.setReadOnly(locked)
        self.notes.show_text(details.notes)
        self.notes.setReadOnly(locked)
        self._describe()

    def _describe(self) -> None:
        path, contents = self._case_state.path, self._case_state.case.contents
        self.subtitle.setText(path.name if path else "Quick search")
        self._quick.setVisible(not path)
        self.save.setVisible(not path)
        self.check.setVisible(bool(path))
        self.report.setEnabled(bool(contents.probes or contents.examinations))
        facts = [("Folder", str(path.absolute().parent))] if path else []
        self.facts.state([*facts, ("Last hash", contents.log_hash)] if path else ())
