"""Exporting the chart of the examiner who is at the window."""

from pathlib import Path

from PySide6.QtCore import QObject

from canthus.casework.reporting import charting
from canthus.progress import Workflow
from canthus_app.examine.state import ExamineState
from canthus_app.jobs import Job
from canthus_app.report.chart_sheet import write_chart
from canthus_app.widgets.controls import action
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.text import confirm

_ENDS_INDEPENDENCE = (
    "It shows the first examiner's markers. The log notes that, and a second opinion is then"
    " reported as not independent."
)


class ChartExport(QObject):
    def __init__(self, examine_state: ExamineState, notice: Notice) -> None:
        super().__init__(examine_state)
        self._examine_state, self._notice = examine_state, notice
        self.job = Job(self)
        self.action = action(self, "&Export the chart…", self._ask)
        self.job.failed.connect(notice.error)
        self.job.ended.connect(examine_state.case_state.refresh)
        examine_state.edited.connect(self._allow)
        self._allow()

    def _allow(self) -> None:
        opened = self._examine_state.opened
        self.action.setEnabled(bool(opened and opened.findings.markers and not opened.covered))

    def _ask(self) -> None:
        case_state, opened = self._examine_state.case_state, self._examine_state.opened
        assert opened
        if opened.role == 1 and not opened.examination.second_opinion:
            question = "Export the chart before the second opinion?"
            if not confirm(self._notice.window(), question, _ENDS_INDEPENDENCE, "Export"):
                return
        case_state.file_wanted.emit()  # an export is logged, so the case needs a file
        case_state.settle()
        if not (case_state.path and opened is self._examine_state.opened):
            return
        case, examination, role = opened.case, opened.examination, opened.role
        name = f"{case_state.path.stem}-chart-{examination.number}-examiner-{role}.pdf"

        def write(path: Path) -> Workflow[Path]:
            with charting(case, examination.number, role, path):
                yield from write_chart(case, examination, role, path)
            return path

        if path := ask_for_name(self._notice.window(), case_state.path.with_name(name)):
            self.job.start(lambda: write(path), lambda p: self._notice.info(f"Saved {p.name}"))
