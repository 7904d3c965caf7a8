"""What the examiner records about the pair, and what the matchers make of it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.casework.amendments import disputed, outdated, resolution_holds
from canthus_app.examine.analysis_page import AnalysisPage
from canthus_app.examine.checklist_page import ChecklistPage
from canthus_app.examine.differences_page import DifferencesPage
from canthus_app.examine.markers_page import MarkersPage
from canthus_app.examine.open_examination import OpenExamination
from canthus_app.examine.opinion_page import OpinionPage
from canthus_app.examine.scores_page import ScoresPage
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import Segments, action, button, column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import confirm

PAGES = ("Analysis", "Checklist", "Markers", "Opinion", "Scores", "Differences")
_UNCLAIMED = (
    "This face has one examiner's opinion. Hand it over if a second examiner is here. Otherwise"
    " show it, which the log notes."
)


class FindingsPanel(Panel):
    def __init__(
        self,
        examine_state: ExamineState,
        checklist: ChecklistPage,
        markers: MarkersPage,
        scores: ScoresPage,
    ) -> None:
        super().__init__("Findings")
        self._examine_state = examine_state
        self._covered = True
        self.tabs = Segments("Findings", *PAGES)
        self.roles = Segments("Whose findings", "First examiner", "Second examiner")
        self.analysis, self.checklist = AnalysisPage(examine_state), checklist
        self.markers, self.opinion = markers, OpinionPage(examine_state)
        self.scores, self.differences = scores, DifferencesPage(examine_state)
        self.unseal = button("Show it", self._ask_to_unseal)
        self.attend = button("", self._attend)
        for each in (self.unseal, self.attend):
            each.setFlat(True)
        self.notice = Notice(self.unseal, self.attend, closable=False)
        self.hand_over = button("Hand over", examine_state.hand_over, primary=True)
        self.show_work = button("Show it", examine_state.show_work)
        self.unclaimed = EmptyState(
            "lock",
            "The first examiner's work is hidden",
            _UNCLAIMED,
            self.hand_over,
            self.show_work,
        )
        self._stack = QStackedWidget()
        self._lay_out()
        self.roles.currentChanged.connect(lambda at: examine_state.choose_role(2 if at else 1))
        # A control that goes out of sight would send the focus out of the workspace.
        self.opinion.form.ending.connect(self.tabs.setFocus)
        for each in (
            self.opinion.hand_over,
            self.analysis.form.record,
            self.unseal,
            self.hand_over,
        ):
            each.clicked.connect(lambda: self.tabs.setFocus())
        examine_state.edited.connect(self._follow)
        examine_state.turn_changed.connect(self._follow_turn)
        self.turns = [
            action(self, title, partial(self.turn_to, title), f"Alt+{index}")
            for index, title in enumerate(PAGES)
        ]
        self._follow()

    @property
    def page(self) -> str:
        return PAGES[self.tabs.currentIndex()]

    def turn_to(self, title: str) -> None:
        self.tabs.setCurrentIndex(PAGES.index(title))
        self.tabs.setFocus()

    def unrecorded(self) -> str | None:
        if self.analysis.form.begun:
            return "An analysis has not been recorded."
        return "A resolution has not been recorded." if self.differences.form.begun else None

    def _lay_out(self) -> None:
        pages = QStackedWidget()
        for title in PAGES:
            page: QWidget = getattr(self, title.lower())
            pages.addWidget(page)
        advice = "The analysis, the checklist and the scores appear once there are two photos."
        self._stack.addWidget(EmptyState("examine", "No pair yet", advice))
        self._stack.addWidget(holder(column(row(self.tabs, None), self.notice, pages)))
        self._stack.addWidget(self.unclaimed)
        self.header.addWidget(self.roles)
        self.body.addWidget(self._stack)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.tabs.currentChanged.connect(self._follow)

    def _ask_to_unseal(self) -> None:
        question = "Show the first examiner's work?"
        detail = "The log notes it, and the second opinion is then reported as not independent."
        if confirm(self, question, detail, "Show it"):
            self._examine_state.show_work()

    def _attend(self) -> None:
        self.turn_to(self.attend.text())

    def _follow_turn(self) -> None:
        covered, self._covered = self._covered, self._examine_state.covered
        if covered and not self._covered and self.page == "Analysis":
            self.tabs.setCurrentIndex(PAGES.index("Checklist"))

    def _follow(self) -> None:
        opened = self._examine_state.opened
        self._stack.setCurrentIndex(0 if not opened else 2 if opened.unclaimed else 1)
        self.hand_over.setEnabled(not self._examine_state.case_state.read_only)
        self.roles.setVisible(bool(opened and opened.examination.second_opinion))
        with QSignalBlocker(self.roles):
            self.roles.setCurrentIndex(self._examine_state.role - 1)
        self.subtitle.setText("Second examiner" if opened and opened.sealed else "")
        allowed = _allowed(opened)
        if not allowed[self.page]:
            self.tabs.setCurrentIndex(PAGES.index("Checklist") if allowed["Checklist"] else 0)
        for index, title in enumerate(PAGES):
            self.tabs.setTabEnabled(index, allowed[title])
            self.turns[index].setEnabled(bool(opened) and allowed[title])
        self._advise(opened)

    def _advise(self, opened: OpenExamination | None) -> None:
        """Say what the examination waits for, with a button to the page where that is done."""
        said, page = "", ""
        if opened and opened.nothing_to_verify:
            said = "This face is with the second examiner, and this pair was not handed over."
        elif opened and opened.sealed:
            said = "The first examiner's work is sealed."
        elif opened and opened.examination.opinion and not opened.unclaimed:
            contents, examination = opened.case.contents, opened.examination
            if outdated(contents, examination):
                said, page = "The findings have changed, so opinions are due again.", "Opinion"
            elif disputed(examination) and not resolution_holds(contents, examination):
                said, page = "The examiners differ. Record a resolution.", "Differences"
        self.unseal.setVisible(bool(opened and opened.sealed))
        self.attend.setText(page)
        self.attend.setVisible(page not in ("", self.page))
        (self.notice.warning if page else self.notice.info)(said)


def _allowed(opened: OpenExamination | None) -> Mapping[str, bool]:
    comparing = bool(opened and not (opened.covered or opened.nothing_to_verify))
    return dict.fromkeys(PAGES, comparing) | {
        "Analysis": True,
        "Scores": bool(opened and not (opened.covered or opened.sealed)),
        "Differences": bool(opened and opened.examination.second_opinion),
    }
