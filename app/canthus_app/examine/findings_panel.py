"""What the examiner records about the pair, and what the matchers make of it."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget

from canthus_app.examine.checklist_page import ChecklistPage
from canthus_app.examine.markers_page import MarkersPage
from canthus_app.examine.opinion_page import OpinionPage
from canthus_app.examine.scores_page import ScoresPage
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import Segments, action, column, holder
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel

PAGES = ("Checklist", "Markers", "Opinion", "Scores")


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
        self.tabs = Segments("Findings", *PAGES)
        self.checklist, self.markers = checklist, markers
        self.opinion, self.scores = OpinionPage(examine_state), scores
        pages, self._stack = QStackedWidget(), QStackedWidget()
        for page in (self.checklist, self.markers, self.opinion, self.scores):
            pages.addWidget(page)
        advice = "The checklist, the opinion and the scores appear once there are two photos."
        self._stack.addWidget(EmptyState("examine", "No pair yet", advice))
        self._stack.addWidget(holder(column(pages)))
        self.header.addWidget(self.tabs)
        self.body.addWidget(self._stack)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.opinion.form.ending.connect(self.tabs.setFocus)  # or it would leave the workspace
        self.opinion.hand_over.clicked.connect(lambda: self.tabs.setFocus())
        examine_state.edited.connect(self._follow)
        self.turns = [
            action(self, title, partial(self._turn_to, index), f"Alt+{index + 1}")
            for index, title in enumerate(PAGES)
        ]
        self._follow()

    def _turn_to(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.tabs.setFocus()

    def _follow(self) -> None:
        opened = self._examine_state.opened
        self._stack.setCurrentIndex(opened is not None)
        self.tabs.setEnabled(opened is not None)
        sealed = bool(opened and opened.sealed)
        if sealed:
            self.tabs.setCurrentIndex(PAGES.index("Opinion"))
        for index, title in enumerate(PAGES):
            self.tabs.setTabEnabled(index, not sealed or title == "Opinion")
            self.turns[index].setEnabled(opened is not None and self.tabs.isTabEnabled(index))
