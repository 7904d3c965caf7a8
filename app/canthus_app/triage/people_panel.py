"""The cards, and their order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from canthus.triaging.browsing import ORDERS
from canthus_app.triage import wording
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.people_grid import PeopleGrid
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import Segments, button, column, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel


class PeoplePanel(Panel):
    def __init__(self, state: TriageState, names: NameDisclosure, tools: Sequence[QWidget]) -> None:
        super().__init__("People")
        self._state = state
        self.grid = PeopleGrid(state, names)
        self.order = Segments("Sort by", *ORDERS.values())
        self.discarded = _link("", self._toggle_discarded)
        self.everyone = _link("Show all", lambda: state.arrange(sought=None))
        self.found = Notice(self.everyone, closable=False)
        self._nobody, self._pages = EmptyState("face", "", ""), QStackedWidget()
        for page in (self._nobody, self.grid):
            self._pages.addWidget(page)
        for tool in tools:
            self.header.addWidget(tool)
        self.header.setSpacing(4)
        top = row(self.order, None, self.discarded)
        self.body.addLayout(column(top, self.found, self._pages))
        self.order.currentChanged.connect(lambda n: state.arrange(order=list(ORDERS)[n]))
        for signal in (state.overview_changed, state.status_changed):
            signal.connect(self._describe)
        self._describe()

    def offer(self, actions: Sequence[QAction]) -> None:
        """On a right click."""
        self.grid.addActions(actions)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _toggle_discarded(self) -> None:
        self._state.arrange(discarded=not self._state.arrangement.discarded, sought=None)

    def _describe(self) -> None:
        state, overview = self._state, self._state.overview
        arrangement = overview.arrangement if overview else state.arrangement
        kept = len(overview.triage.people) if overview else 0
        gone = len(overview.triage.discarded) if overview else 0
        so_far = " so far" if state.reading.busy else ""
        count = f"{gone:,} discarded" if arrangement.discarded else f"{kept:,}{so_far}"
        self.subtitle.setText(count if overview else "")
        self.discarded.setText(
            "Show the others" if arrangement.discarded else f"{gone:,} discarded"
        )
        self.discarded.setVisible(bool(gone))
        self.order.setEnabled(not (arrangement.sought or arrangement.discarded))
        self._pages.setCurrentIndex(bool(overview and overview.listed))
        if state.unfinished and not (overview or state.reading.busy):
            self._nobody.say("The triage is unfinished", "Resume it to see its people.")
        elif state.reading.busy or not overview:
            self._nobody.say("Looking for faces", "People appear here as they are found.")
        elif state.unfinished:
            self._nobody.say("No one so far", "The triage was stopped before it found a face.")
        elif gone or kept:
            self._nobody.say("No one is left", "The others are discarded, or too poor to compare.")
        else:
            self._nobody.say("No face was found", "The list of files says what became of each.")
        self.found.info(self._finding())

    def _finding(self) -> str:
        overview = self._state.overview
        if not (overview and overview.arrangement.sought):
            return ""
        name = overview.arrangement.sought[0].name
        if count := overview.like_the_photo:
            return f"{wording.people(count)} may be the one in {name}."
        return f"No one is enough like {name}. That excludes no one."


def _link(text: str, pressed: Callable[[], object]) -> QPushButton:
    result = button(text, pressed)
    result.setFlat(True)
    return result
