"""What the matchers make of the pair. It is worked out also while hidden, for the case."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.workflows.case_compare import record_comparison
from canthus.workflows.compare import ComparisonResult, compare
from canthus_app.examine.state import ExamineState
from canthus_app.jobs import Job
from canthus_app.report.wording import NOT_THE_SEARCH, SELECTED
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import column
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.ratio_view import RatioView
from canthus_app.widgets.score_facts import score_facts
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label


class ScoresPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._comparison: ComparisonResult | None = None
        self._drawn: ComparisonResult | None = None
        self._unkept: ComparisonResult | None = None
        self._problem = ""
        self.job = Job(self)
        self.facts, self.empty = Facts(), EmptyState("peak", "", "")
        self.ratio, self.caveats = RatioView(), Label(role="caption", wrap=True)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        parts = column(self.facts, self.caveats, self.ratio, spacing=MARGIN)
        self._pages.addWidget(scrolling(parts))
        self.setLayout(column(self._pages, JobProgress(self.job, "Comparing…")))
        self.job.failed.connect(self._fail)
        self.job.busy_changed.connect(self._display)
        examine_state.sides_changed.connect(self._compare)
        examine_state.app.engine_changed.connect(self._compare)
        examine_state.app.calibrations_changed.connect(self._compare)
        examine_state.saved.connect(self._keep)
        examine_state.edited.connect(self._display)

    @property
    def shown(self) -> ComparisonResult | None:
        opened = self._examine_state.opened
        return (
            self._comparison
            if opened and not (opened.sealed or self._examine_state.blind)
            else None
        )

    def _compare(self) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        self.job.cancel()
        self._comparison, self._unkept, self._problem = None, None, ""
        pair = [
            (s.photo.pixels, s.exhibit.face) for s in examine_state.sides if s and s.exhibit.face
        ]
        if opened and len(pair) == 2:
            engine, matcher = examine_state.app.engine, examine_state.matcher
            listed = opened.examination.search is not None
            self.job.start(
                lambda: compare(engine(), pair[0], pair[1], matcher, listed=listed), self._take
            )
        self._display()

    def _take(self, comparison: ComparisonResult) -> None:
        self._comparison = self._unkept = comparison
        self._display()
        self._keep()

    def _keep(self) -> None:
        """In the case, once the examination is."""
        examine_state, opened, comparison = (
            self._examine_state,
            self._examine_state.opened,
            self._unkept,
        )
        if not (opened and opened.number and comparison):
            return
        if examine_state.matcher != examine_state.matcher_of(opened.examination.search):
            return  # a look from another matcher's list must not change what the report gives
        self._unkept, compared = None, opened.exhibits

        def work() -> None:
            if opened.exhibits == compared and not opened.erased:
                record_comparison(
                    examine_state.app.engine(), opened.case, opened.number, comparison
                )

        examine_state.case_state.write(work)

    def _fail(self, problem: str) -> None:
        self._problem = problem
        self._display()

    def _display(self) -> None:
        comparison, examine_state = self.shown, self._examine_state
        self._pages.setCurrentIndex(comparison is not None)
        if comparison is not self._drawn:
            self._drawn = comparison
            self.facts.state(_facts(comparison) if comparison else ())
            self.ratio.display(comparison)
            caveats = [NOT_THE_SEARCH, *[SELECTED] * bool(comparison and comparison.ratio)]
            self.caveats.setText(" ".join(caveats))
            self.caveats.setVisible(examine_state.lineup is not None)
        if examine_state.blind:
            self.empty.say("Hidden in a blind review", "Record the decision to see the scores.")
        elif self._problem:
            self.empty.say("The pair could not be scored", self._problem)
        elif any(side and not side.exhibit.face for side in examine_state.sides):
            advice = "Choose it above its photo. Only the scores need one."
            self.empty.say("A face is not chosen", advice)
        else:
            self.empty.say("No scores yet", "")


def _facts(comparison: ComparisonResult) -> list[tuple[str, str]]:
    matcher = comparison.probe.matcher.title
    return [("Matcher", matcher), *score_facts(comparison), ("PSR", f"{comparison.psr:.1f}")]
