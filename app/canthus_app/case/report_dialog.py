"""Choosing a document, what it covers and whom it names, and writing it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QRadioButton, QWidget

from canthus.casework.candidate_list import write_candidates
from canthus.casework.contents import Contents
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.leads import sheet_options, sheet_searches
from canthus.casework.records import Search
from canthus.casework.reveals import reveals
from canthus_app.case.probe_list import ProbeList
from canthus_app.case_state import CaseState
from canthus_app.case_wording import set_title
from canthus_app.jobs import Job
from canthus_app.report.laboratory_dialog import LaboratoryDialog
from canthus_app.widgets.controls import button, column, combo, holder
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.text import Label

_UNNAMED = (
    "Otherwise only those who were examined or put forward blind are named and shown, or, before"
    " any review, those above the threshold. The rest appear by rank and score."
)
_LOSSES = {
    "list": "A list that is still hidden will count as seen, so its review cannot be blind.",
    "known photo": "A known photo will count as seen before the questioned one was analysed.",
    "work": "The first examiner's work will count as seen, so a second opinion cannot be"
    " independent.",
}


class ReportDialog(Prompt):
    written = Signal(Path)

    def __init__(self, case_state: CaseState, parent: QWidget) -> None:
        super().__init__(parent, "Make a document", "Save…")
        self.setWindowTitle("Report")
        self._case_state, contents = case_state, case_state.case.contents
        self.pdf = QRadioButton("The evidential report, as PDF")
        self.pdf.setChecked(True)
        self.lead = QRadioButton("A lead sheet of one page, for an investigator")
        self.csv = QRadioButton("The candidate lists, as CSV")
        self.csv.setEnabled(bool(contents.searches))
        offered = {s.number: (_title(contents, s), "") for s in sheet_searches(contents)}
        self.lead.setEnabled(bool(offered))
        self.search = combo("The search", offered, max(offered)) if offered else QComboBox()
        self.search.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.probes = ProbeList(contents)
        self.name_others = QCheckBox("Name the other candidates too")
        explained = Label(_UNNAMED, "caption", wrap=True)
        explained.setIndent(23)
        naming = column(self.name_others, explained, spacing=2)
        self._scope = holder(column(self.probes, naming))
        self.probes.setVisible(self.probes.offers_choice)
        self.job = Job(self)
        self.body.addLayout(column(self.pdf, self.lead, self.csv))
        self.body.addLayout(column(self.search, self._scope, JobProgress(self.job), None))
        self.laboratory = button("Name and logo…", lambda: LaboratoryDialog(self).open())
        self.laboratory.setAutoDefault(False)
        self.buttons.addButton(self.laboratory, QDialogButtonBox.ButtonRole.ResetRole)
        self.job.failed.connect(self.notice.error)
        self.job.ended.connect(case_state.refresh)
        self.job.busy_changed.connect(self._enable)
        for signal in (self.probes.changed, self.search.currentIndexChanged):
            signal.connect(self._follow)
        for choice in (self.pdf, self.lead):
            choice.toggled.connect(self._follow)
        self._follow()

    def options(self) -> ReportOptions:
        contents = self._case_state.case.contents
        if self.lead.isChecked():
            return sheet_options(contents, contents.searches[self.search.currentData()])
        return ReportOptions(self.probes.numbers(), self.name_others.isChecked())

    def go_on(self) -> None:
        # With the workspace, these would load in one step that is long enough to stall it.
        from canthus_app.report.evidential import write_report
        from canthus_app.report.lead_sheet import write_lead_sheet

        case = self._case_state.case
        assert case.path
        write: Callable[[Path], object]
        if self.lead.isChecked():
            number = self.search.currentData()
            ending, write = f"lead-{number}.pdf", partial(write_lead_sheet, case, number=number)
        elif self.pdf.isChecked():
            ending, write = "report.pdf", partial(write_report, case, options=self.options())
        else:
            ending, write = (
                "candidates.csv",
                partial(write_candidates, case, options=self.options()),
            )
        if path := ask_for_name(self, case.path.with_name(f"{case.path.stem}-{ending}")):
            self.job.start(partial(write, path), lambda _: self._finish(path))

    def _enable(self) -> None:
        self.proceed.setEnabled(not self.job.busy and self.options().probes != [])

    def _follow(self) -> None:
        self.search.setVisible(self.lead.isChecked())
        self._scope.setVisible(not self.lead.isChecked())
        self._enable()
        disclosure = Disclosure(self._case_state.case.contents, self.options())
        searches = [each.number for each in disclosure.searches]
        examinations = [] if self.csv.isChecked() else [e.number for e in disclosure.examinations]
        shown = {each.what for each in reveals(disclosure.contents, "", searches, examinations)}
        self.notice.warning("\n".join(loss for what, loss in _LOSSES.items() if what in shown))

    def _finish(self, path: Path) -> None:
        self.accept()
        self.written.emit(path)


def _title(contents: Contents, search: Search) -> str:
    """It gives no result, since the list may be hidden."""
    return f"Search {search.number}, of probe {set_title(contents, search.probes)}"
