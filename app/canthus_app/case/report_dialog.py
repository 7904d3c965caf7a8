"""Choosing what a report covers and whom it names, and writing it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from canthus.casework.candidate_list import write_candidates
from canthus.casework.case import Case
from canthus.casework.disclosure import LEAD_ONLY, Disclosure, ReportOptions
from canthus.progress import Workflow
from canthus_app.case_state import CaseState
from canthus_app.case_wording import is_hidden, probe_title
from canthus_app.jobs import Job
from canthus_app.report.evidential import write_report
from canthus_app.widgets.controls import column
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.text import Label
from canthus_app.widgets.tick_list import TickList

_UNNAMED = (
    "Otherwise only those who were examined or put forward blind are named and shown, or, before"
    " any review, those above the threshold. The rest appear by rank and score."
)
_ENDS_BLINDNESS = "A list that is still hidden will count as seen, so its review cannot be blind."


class ReportDialog(Prompt):
    written = Signal(Path)

    def __init__(self, case_state: CaseState, parent: QWidget) -> None:
        super().__init__(parent, "Make a report", "Save…")
        self.setWindowTitle("Report")
        self._case_state, contents = case_state, case_state.case.contents
        self.pdf = QRadioButton("The whole report, as PDF")
        self.pdf.setChecked(True)
        self.csv = QRadioButton("The candidate lists, as CSV")
        self.csv.setEnabled(bool(contents.searches))
        titles = {number: probe_title(probe) for number, probe in contents.probes.items()}
        self.probes = TickList("Probes", titles, titles)
        self.name_others = QCheckBox("Name the other candidates too")
        self.body.addLayout(column(self.pdf, self.csv))
        self.body.addWidget(self.probes)
        self.probes.setVisible(len(titles) > 1)
        explained = Label(_UNNAMED, "caption", wrap=True)
        explained.setIndent(23)
        self.body.addLayout(column(self.name_others, explained, spacing=2))
        if contents.searches:
            self.body.addWidget(Label(f"Each page says: “{LEAD_ONLY}”", "muted", wrap=True))
        self.job = Job(self)
        self.body.addWidget(JobProgress(self.job))
        self.job.failed.connect(self.notice.error)
        self.job.busy_changed.connect(self._follow)
        self.job.ended.connect(case_state.refresh)
        self.probes.changed.connect(self._follow)
        self._follow()

    def options(self) -> ReportOptions:
        numbers, ticked = list(self._case_state.case.contents.probes), self.probes.ticked()
        return ReportOptions(None if ticked == numbers else ticked, self.name_others.isChecked())

    def go_on(self) -> None:
        case, options, as_pdf = self._case_state.case, self.options(), self.pdf.isChecked()
        assert case.path
        ending = "report.pdf" if as_pdf else "candidates.csv"
        if path := ask_for_name(self, case.path.with_name(f"{case.path.stem}-{ending}")):
            self.job.start(lambda: _write(case, path, options, as_pdf), self._finish)

    def _follow(self) -> None:
        options = self.options()
        self.proceed.setEnabled(not self.job.busy and options.probes != [])
        disclosure = Disclosure(self._case_state.case.contents, options)
        hidden = any(is_hidden(disclosure.contents, each) for each in disclosure.searches)
        self.notice.warning(_ENDS_BLINDNESS if hidden else "")

    def _finish(self, path: Path) -> None:
        self.accept()
        self.written.emit(path)


def _write(case: Case, path: Path, options: ReportOptions, as_pdf: bool) -> Workflow[Path]:
    if not case.read_only:
        for search in Disclosure.of(case, options).searches:
            case.show_list(search.number)
    if as_pdf:
        yield from write_report(case, path, options)
    else:
        write_candidates(case, path, options)
    return path
