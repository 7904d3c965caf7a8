"""What the matchers make of the pair. It is worked out also while hidden, for the case."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from canthus.casework.records import SIDES
from canthus.casework.steps import plain
from canthus.progress import Workflow
from canthus.workflows.case_compare import record_comparison, score_examination, scores_alike
from canthus.workflows.compare import ComparisonResult, UnsuitableError
from canthus_app.examine.state import ExamineState
from canthus_app.jobs import Job
from canthus_app.report.wording import NOT_THE_SEARCH, SELECTED
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, holder, row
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
        self._unsuitable = ""  # why the pair was refused
        self._asked: object = None  # what the comparison is of
        self.job = Job(self)
        self.facts, self.empty = Facts(), EmptyState("peak", "", "")
        self.ratio, self.caveat = RatioView(), Label(NOT_THE_SEARCH, "caption", wrap=True)
        self.reason = QLineEdit(placeholderText="Your reason, for the report")
        self.reason.setAccessibleName("Reason for scoring an unsuitable face")
        self.override = button("Score it anyway", self._override)
        self.override.setEnabled(False)
        self._overriding = holder(row(self.reason, self.override))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        parts = column(self.facts, self.caveat, self.ratio, spacing=MARGIN)
        self._pages.addWidget(scrolling(parts))
        self.setLayout(column(self._pages, self._overriding, JobProgress(self.job, "Comparing…")))
        self.reason.textChanged.connect(lambda text: self.override.setEnabled(bool(text.strip())))
        self.job.failed.connect(self._fail)
        self.job.busy_changed.connect(self._display)
        examine_state.sides_changed.connect(self._follow)
        examine_state.app.engine_changed.connect(self._compare)
        examine_state.app.calibrations_changed.connect(self._compare)
        examine_state.saved.connect(self._keep)
        examine_state.edited.connect(self._follow)

    @property
    def shown(self) -> ComparisonResult | None:
        opened = self._examine_state.opened
        hidden = not opened or opened.sealed or opened.covered or self._examine_state.blind
        return None if hidden else self._comparison

    def _follow(self) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        asked = None
        if opened and all(examine_state.sides):
            faces = [plain(each.face) if each.face else None for each in opened.exhibits]
            search = examine_state.lineup and examine_state.lineup.search
            asked = opened, search, faces, opened.examination.override
        if asked != self._asked:
            self._asked = asked
            self._compare()
        self._display()

    def _compare(self) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        self.job.cancel()
        self.reason.clear()
        self._comparison, self._unkept, self._problem, self._unsuitable = None, None, "", ""
        if opened and self._asked and all(each.face for each in opened.exhibits):
            engine, lineup = examine_state.app.engine, examine_state.lineup
            what = opened.examination, lineup.search if lineup else None, examine_state.reader()

            def work() -> Workflow[ComparisonResult | UnsuitableError]:
                try:
                    return (yield from score_examination(engine(), opened.case, *what))
                except UnsuitableError as refusal:
                    return refusal

            self.job.start(work, self._take)
        self._display()

    def _take(self, outcome: ComparisonResult | UnsuitableError) -> None:
        if isinstance(outcome, UnsuitableError):
            self._unsuitable = f"The {SIDES[outcome.side]} face is unsuitable. {outcome}"
        else:
            self._comparison = self._unkept = outcome
        self._display()
        self._keep()

    def _override(self) -> None:
        self._examine_state.edit(override=self.reason.text().strip())

    def _keep(self) -> None:
        """In the case, once the examination is."""
        examine_state, opened = self._examine_state, self._examine_state.opened
        if not (opened and opened.number and (comparison := self._unkept)):
            return
        searches, own = opened.case.contents.searches, opened.examination.search
        lineup = examine_state.lineup
        if own and lineup and not scores_alike(searches[own], searches[lineup.search]):
            return  # a look from another search's list must not change what the report gives
        self._unkept, compared = None, opened.exhibits
        record = partial(record_comparison, examine_state.app.engine(), opened.case, opened.number)

        def work() -> None:
            if opened.exhibits == compared and not opened.erased:
                record(comparison)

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
            searched = examine_state.lineup is not None
            self.ratio.display(comparison, SELECTED * searched)
            self.caveat.setVisible(searched)
        refused = bool(self._unsuitable) and not examine_state.blind
        self._overriding.setVisible(refused and examine_state.editable)
        if examine_state.blind:
            self.empty.say("Hidden in a blind review", "Record the decision to see the scores.")
        elif refused:
            self.empty.say("The pair is not scored", self._unsuitable)
        elif self._problem:
            self.empty.say("The pair could not be scored", self._problem)
        elif any(side and not side.exhibit.face for side in examine_state.sides):
            advice = "Choose it above its photo. Only the scores need one."
            self.empty.say("A face is not chosen", advice)
        else:
            self.empty.say("No scores yet", "")


def _facts(comparison: ComparisonResult) -> list[tuple[str, str]]:
    probe = comparison.probe
    facts = [("Matcher", probe.matcher.title)]
    if probe.samples[1:]:
        facts.append(("Questioned images", f"{len(probe.used)} used, of {len(probe.samples)}"))
    facts += [*score_facts(comparison), ("PSR", f"{comparison.psr:.1f}")]
    return [*facts, ("Override", comparison.override)] if comparison.override else facts
