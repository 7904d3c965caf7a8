"""Saving the table as CSV, and the contact sheet as PDF."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from canthus.triaging.exporting import export_table
from canthus_app.jobs import Job
from canthus_app.report.contact_sheet import write_contact_sheet
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import action
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.text import confirm


class TriageExports(QObject):
    written = Signal(Path)

    def __init__(self, over: QWidget, state: TriageState, names: NameDisclosure) -> None:
        super().__init__(over)
        self._over, self._state, self._names = over, state, names
        self.job = Job(self)
        self.sheet = action(self, "Export a &contact sheet…", lambda: self._ask("pdf"))
        self.table = action(self, "Export the &table…", lambda: self._ask("csv"))
        self.job.failed.connect(state.refused)
        self.job.ended.connect(state.app.case_state.refresh)
        state.app.case_state.replaced.connect(self.job.cancel)
        for signal in (state.overview_changed, self.job.busy_changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for each in (self.sheet, self.table):
            each.setEnabled(bool(self._state.overview) and not self.job.busy)

    def _ask(self, suffix: str) -> None:
        state, case = self._state, self._state.app.case_state.case
        detail = "No later review of the faces in those files can then be blind."
        if self._names.hidden and not confirm(
            self._over, "The export names the candidates, who are hidden.", detail, "Export"
        ):
            return
        name = f"people.{suffix}"
        suggested = case.path.with_name(f"{case.path.stem}-{name}") if case.path else Path(name)
        if (path := ask_for_name(self._over, suggested)) and state.triage:
            state.app.case_state.settle()  # so that the hash of the log covers every correction
            write = write_contact_sheet if suffix == "pdf" else export_table
            work = partial(write, state.triage, path, state.arrangement.order, case)
            self.job.start(work, lambda _: self.written.emit(path))
