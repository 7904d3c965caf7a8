"""Runs an evaluation, and hands its result to the panels."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QStackedWidget, QWidget

from canthus.evaluation.export import export
from canthus.evaluation.plan import EvaluationPlan, SearchPlan
from canthus.evaluation.results import Evaluation
from canthus.evaluation.search_results import CONDITION, SearchEvaluation
from canthus.gallery.gallery import Gallery
from canthus.progress import Workflow
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.jobs import Job
from canthus_app.report.validation_record import write_record
from canthus_app.validate.adopt_dialog import AdoptDialog
from canthus_app.validate.calibrations import CalibrationsPanel
from canthus_app.validate.chart_view import ChartView
from canthus_app.validate.curves import CHARTS, CurvesPanel
from canthus_app.validate.failures import FailuresPanel
from canthus_app.validate.figures import FiguresPanel
from canthus_app.validate.matchers_panel import MatchersPanel
from canthus_app.validate.protocol import ProtocolPanel
from canthus_app.validate.search_page import SearchPage
from canthus_app.widgets.controls import Segments, action, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.saving import ask_for_name
from canthus_app.widgets.scrolling import scrolling_column
from canthus_app.workspace import Workspace

LIST_SUFFIXES = (".txt", ".csv", ".tsv")
START = (
    "Measure the search on your own photos",
    "Tick Search the open gallery, to see how many people are found and how many false alarms are "
    "raised.\nChoose or drop a folder with a sub-folder for each person, to use its photos."
    "\nA folder or an LFW-style pair list by itself also gives error rates and a calibration.",
)
READY = "Ready to run", "Press Run. Each photo is read once, however many matchers are ticked."
RUNNING = "Measuring", "The figures and curves appear here. The other workspaces stay usable."
CHANGED = "The gallery has changed, so its figures were cleared. Run it again."
ADOPTED = "Comparisons now use it wherever it fits. These figures are from before that."


class ValidateWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        self.evaluation: Evaluation | SearchEvaluation | None = None
        self._running: EvaluationPlan | SearchPlan | None = None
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
        chart = ChartView()
        yield
        self.searches = SearchPage(self.state, chart)
        yield
        self.calibrations = CalibrationsPanel(self.state)
        self.matchers = MatchersPanel(self.state, self.protocol.folder)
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
        self._record = action(self, "&Validation record…", self._ask_for_record, icon="note")
        self._record.setToolTip("Run the self-test, and save a dated PDF of this evaluation")
        self.record_button = tool_button(self._record, with_text=True)
        self._adopt = action(self, "&Adopt calibration…", self._ask_to_adopt, icon="validate")
        self._adopt.setToolTip("Take likelihood ratios from these photos, wherever they fit")
        self.adopt_button = tool_button(self._adopt, with_text=True)
        self.figures.header.addWidget(self.adopt_button)
        self.choice = Segments("Results shown", "Searches", "Pairs")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.searches)
        self._pages.addWidget(holder(column(self.figures, self.curves)))
        self.choice.currentChanged.connect(self._pages.setCurrentIndex)
        top = row(self.choice, None, self.record_button, self.export_button)
        shown = column(top, JobProgress(self.export_job), self.notice)
        shown.addWidget(self._pages, 1)

        waiting = Panel("Results")
        waiting.body.addWidget(self.empty)
        self._results = QStackedWidget()
        self._results.addWidget(waiting)
        self._results.addWidget(holder(shown))
        side = column(self.protocol)
        side.addWidget(self.failures, 1)
        side.addWidget(self.matchers)
        side.addWidget(self.calibrations)
        side.addStretch()
        parts = (scrolling_column(side), 24), (self._results, 76)
        self.setLayout(column(self.splitter("validate", Qt.Orientation.Horizontal, *parts)))

        self.protocol.changed.connect(self._refresh)
        self.protocol.run_requested.connect(self.run)
        self.protocol.far.currentIndexChanged.connect(self._show)
        self.figures.table.currentCellChanged.connect(self._show_curves)
        self.job.failed.connect(self.protocol.notice.error)
        self.job.cancelled.connect(partial(self.protocol.notice.info, "The run was stopped."))
        self.export_job.failed.connect(self.notice.error)
        self.export_job.busy_changed.connect(self._refresh)
        self.state.gallery_opened.connect(self._follow_gallery)
        self.state.gallery_changed.connect(self._forget_gallery)
        self._follow_gallery()
        self._refresh()

    def menu_actions(self) -> list[QAction | None]:
        results = self._run, self._export, self._record, self._adopt
        fitting = self.matchers.fit_action, self.matchers.adopt_action
        return [*self._choosers, None, *results, None, *fitting]

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        if len(paths) != 1 or not (paths[0].is_dir() or paths[0].suffix.lower() in LIST_SUFFIXES):
            return False
        if self.job.busy:
            self.protocol.notice.warning("Stop this run before choosing other photos.")
        else:
            self.protocol.choose(paths[0])
        return True

    def unfinished_work(self) -> str | None:
        if self.matchers.busy:
            return "The fitting of a matcher"
        return "An evaluation" if self.job.busy or self.export_job.busy else None

    def run(self) -> None:
        if plan := self.protocol.plan():
            self.protocol.notice.clear()
            self._running = plan
            purpose = AuditTrail.of(self.state).purpose
            self.job.start(partial(self._evaluate, plan, self.state.gallery, purpose), self._take)

    def _evaluate(
        self, plan: EvaluationPlan | SearchPlan, gallery: Gallery | None, purpose: str
    ) -> Workflow[Evaluation | SearchEvaluation]:
        from canthus.workflows.evaluate import evaluate
        from canthus.workflows.evaluate_search import evaluate_search

        if isinstance(plan, EvaluationPlan):
            return evaluate(self.state.engine(), plan)
        assert gallery
        return evaluate_search(self.state.engine(), gallery, plan, purpose)

    def _take(self, evaluation: Evaluation | SearchEvaluation) -> None:
        self.evaluation = evaluation
        self.notice.clear()
        self.failures.show_failures(evaluation.failures)
        searches = evaluation.search if isinstance(evaluation, Evaluation) else evaluation
        self.searches.show_searches(searches)
        for page, has in enumerate((searches, self._pairs)):
            self.choice.setTabEnabled(page, has is not None)
        if not (searches and self._pairs):
            self.choice.setCurrentIndex(0 if searches else 1)
        self._results.setCurrentIndex(1)
        self._show()
        self._refresh()

    def _follow_gallery(self) -> None:
        self._forget_gallery()
        self.protocol.offer_gallery(self.state.gallery is not None)

    def _forget_gallery(self) -> None:
        """Its figures no longer hold, and they could name someone who has been erased."""
        if isinstance(self._running, SearchPlan):
            self.job.cancel()
        if isinstance(self.evaluation, SearchEvaluation):
            self.evaluation = None
            self.searches.show_searches(None)
            self.failures.clear()
            self._results.setCurrentIndex(0)
            self.protocol.notice.info(CHANGED)
            self._refresh()

    @property
    def _pairs(self) -> Evaluation | None:
        return self.evaluation if isinstance(self.evaluation, Evaluation) else None

    @property
    def _far(self) -> float:
        return float(self.protocol.far.currentData())

    def _show(self) -> None:
        """The false accept rate only reads the curves, so changing it needs no new run."""
        if evaluation := self._pairs:
            self.figures.show_figures(evaluation, self._far)
            self._show_curves()

    def _show_curves(self) -> None:
        if self._pairs:
            self.curves.show_curves(self._pairs, self._far, self.figures.table.currentRow())

    def _ask_to_export(self) -> None:
        name = QFileDialog.getExistingDirectory(self, "Choose where to put the folder of results")
        if (evaluation := self.evaluation) and name:
            folder = Path(name, f"Evaluation {datetime.now():%Y-%m-%d %H.%M.%S}")
            self.export_job.start(partial(export, evaluation, self._far, folder), self._exported)

    def _ask_for_record(self) -> None:
        name = Path(f"Validation record {datetime.now():%Y-%m-%d}.pdf")
        if (evaluation := self.evaluation) and (path := ask_for_name(self, name)):
            far, by = self._far, self.searches.by.currentData()
            breakdowns = list(dict.fromkeys([CONDITION, by or CONDITION]))
            self.export_job.start(
                lambda: write_record(self.state.engine(), evaluation, far, breakdowns, path),
                partial(self._recorded, path),
            )

    def _recorded(self, path: Path, passed: bool) -> None:
        if passed:
            self.notice.info(f"The validation record is {path}")
        else:
            self.notice.error(f"The self-test failed. The record, {path}, says how.")

    def _ask_to_adopt(self) -> None:
        if self._pairs:
            dialog = AdoptDialog(self, self.state, self._pairs)
            dialog.accepted.connect(partial(self.notice.info, ADOPTED))
            dialog.open()

    def _exported(self, folder: Path) -> None:
        self.notice.info(f"The plots and CSV files are in {folder}")

    def _refresh(self) -> None:
        ready = self.protocol.run_button.isEnabled()
        self._run.setEnabled(ready)
        self._export.setEnabled(self.evaluation is not None and not self.export_job.busy)
        self._record.setEnabled(self._export.isEnabled())
        self._adopt.setEnabled(bool(self._pairs and self._pairs.adoptable))
        for chooser in self._choosers:
            chooser.setEnabled(not self.job.busy)
        self.empty.say(*(RUNNING if self.job.busy else READY if ready else START))
