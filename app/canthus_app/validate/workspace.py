"""Runs an evaluation, and hands its result to the panels."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from canthus.evaluation.export import export
from canthus.evaluation.plan import Plan
from canthus.evaluation.results import Evaluation
from canthus.progress import Workflow
from canthus_app.jobs import Job
from canthus_app.validate.adopt_dialog import AdoptDialog
from canthus_app.validate.calibrations import CalibrationsPanel
from canthus_app.validate.chart_view import ChartView
from canthus_app.validate.curves import CHARTS, CurvesPanel
from canthus_app.validate.failures import FailuresPanel
from canthus_app.validate.figures import FiguresPanel
from canthus_app.validate.protocol import ProtocolPanel
from canthus_app.widgets.controls import action, column, holder, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.workspace import Workspace

LIST_SUFFIXES = (".txt", ".csv", ".tsv")
START = (
    "Measure the matchers on your own photos",
    "Choose or drop a folder with a sub-folder of photos for each person, or an LFW-style pair "
    "list.\nYou get accuracy, error rates, curves, and a calibration for likelihood ratios.",
)
READY = "Ready to run", "Press Run. Each photo is read once, however many matchers are ticked."
RUNNING = "Measuring", "The figures and curves appear here. The other workspaces stay usable."
ADOPTED = "Comparisons now use it wherever it fits. These figures are from before that."


class ValidateWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        self.evaluation: Evaluation | None = None
        self.job, self.export_job = Job(self), Job(self)
        self.protocol = ProtocolPanel(self.job)
        self.failures = FailuresPanel()
        self.figures = FiguresPanel()
        views = {}
        for name in CHARTS:
            yield
            views[name] = ChartView()
        yield
        self.curves = CurvesPanel(views)
        yield
        self.calibrations = CalibrationsPanel(self.state)
        self.notice = Notice()
        self.empty = EmptyState("validate", *START)

        self._choosers = [
            action(self, "Choose a &folder…", self.protocol.ask_for_folder),
            action(self, "Choose a &pair list…", self.protocol.ask_for_list),
        ]
        self._run = action(self, "&Run", self.run, "Ctrl+R")
        self._export = action(self, "&Export…", self._ask_to_export, "Ctrl+E", "export")
        self._export.setToolTip("Save the plots as PNG and the numbers as CSV, in a new folder")
        self.export_button = tool_button(self._export, with_text=True)
        self._adopt = action(self, "&Adopt calibration…", self._ask_to_adopt, icon="validate")
        self._adopt.setToolTip("Take likelihood ratios from these photos, wherever they fit")
        self.adopt_button = tool_button(self._adopt, with_text=True)
        self.figures.header.addWidget(self.adopt_button)
        self.figures.header.addWidget(self.export_button)
        self.figures.body.addWidget(JobProgress(self.export_job))
        self.figures.body.addWidget(self.notice)

        waiting = Panel("Results")
        waiting.body.addWidget(self.empty)
        self._results = QStackedWidget()
        self._results.addWidget(waiting)
        self._results.addWidget(holder(column(self.figures, self.curves)))
        side = column(self.protocol)
        side.addWidget(self.failures, 1)
        side.addWidget(self.calibrations)
        parts = (holder(side), 24), (self._results, 76)
        self.setLayout(column(self.splitter("validate", Qt.Orientation.Horizontal, *parts)))

        self.protocol.changed.connect(self._refresh)
        self.protocol.run_requested.connect(self.run)
        self.protocol.far.currentIndexChanged.connect(self._show)
        self.figures.table.currentCellChanged.connect(self._show_curves)
        self.job.failed.connect(self.protocol.notice.error)
        self.job.cancelled.connect(partial(self.protocol.notice.info, "The run was stopped."))
        self.export_job.failed.connect(self.notice.error)
        self.export_job.busy_changed.connect(self._refresh)
        self._refresh()

    def menu_actions(self) -> list[QAction | None]:
        return [*self._choosers, None, self._run, self._export, self._adopt]

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        if len(paths) != 1 or not (paths[0].is_dir() or paths[0].suffix.lower() in LIST_SUFFIXES):
            return False
        if self.job.busy:
            self.protocol.notice.warning("Stop this run before choosing other photos.")
        else:
            self.protocol.choose(paths[0])
        return True

    def unfinished_work(self) -> str | None:
        return "An evaluation" if self.job.busy or self.export_job.busy else None

    def run(self) -> None:
        if plan := self.protocol.plan():
            self.protocol.notice.clear()
            self.job.start(partial(self._evaluate, plan), self._take)

    def _evaluate(self, plan: Plan) -> Workflow[Evaluation]:
        from canthus.workflows.evaluate import evaluate

        return evaluate(self.state.engine(), plan)

    def _take(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.notice.clear()
        self.failures.show_failures(evaluation.failures)
        self._results.setCurrentIndex(1)
        self._show()
        self._refresh()

    @property
    def _far(self) -> float:
        return float(self.protocol.far.currentData())

    def _show(self) -> None:
        """The false accept rate only reads the curves, so changing it needs no new run."""
        if evaluation := self.evaluation:
            self.figures.show_figures(evaluation, self._far)
            self._show_curves()

    def _show_curves(self) -> None:
        if self.evaluation:
            self.curves.show_curves(self.evaluation, self._far, self.figures.table.currentRow())

    def _ask_to_export(self) -> None:
        evaluation = self.evaluation
        name = QFileDialog.getExistingDirectory(self, "Choose where to put the folder of results")
        if evaluation and name:
            folder = Path(name, f"Evaluation {datetime.now():%Y-%m-%d %H.%M.%S}")
            self.export_job.start(partial(export, evaluation, self._far, folder), self._exported)

    def _ask_to_adopt(self) -> None:
        if self.evaluation:
            dialog = AdoptDialog(self, self.state, self.evaluation.adoptable)
            dialog.accepted.connect(partial(self.notice.info, ADOPTED))
            dialog.open()

    def _exported(self, folder: Path) -> None:
        self.notice.info(f"The plots and CSV files are in {folder}")

    def _refresh(self) -> None:
        ready = self.protocol.run_button.isEnabled()
        self._run.setEnabled(ready)
        self._export.setEnabled(self.evaluation is not None and not self.export_job.busy)
        self._adopt.setEnabled(bool(self.evaluation and self.evaluation.adoptable))
        for chooser in self._choosers:
            chooser.setEnabled(not self.job.busy)
        self.empty.say(*(RUNNING if self.job.busy else READY if ready else START))
