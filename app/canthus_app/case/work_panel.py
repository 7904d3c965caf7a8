"""All that was done in the case: by probe, and as the log has it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QStackedWidget, QTreeWidgetItem

from canthus.casework.contents import Contents
from canthus.casework.probes import probe_groups
from canthus.casework.records import Examination, Probe, Record, Search
from canthus.casework.steps import Step
from canthus_app import case_wording as wording
from canthus_app.case_state import CaseState
from canthus_app.theme import icon
from canthus_app.widgets.controls import Segments
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.row_table import RowTable, TextModel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import counted

_ICONS: dict[type[Record], str] = {Probe: "photo", Search: "search", Examination: "examine"}


class WorkPanel(Panel):
    selected = Signal()
    activated = Signal()

    def __init__(self, case_state: CaseState) -> None:
        super().__init__("Work")
        self._case_state = case_state
        self.items: dict[tuple[type[Record], int], QTreeWidgetItem] = {}
        self._listed: Contents | None = None
        self._last: tuple[type[Record], int] | None = None
        self.tabs = Segments("View", "By probe", "Log")
        self.tree = TextTable("Work", "Record", "Outcome", wide=1)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._steps = TextModel(self, _log_cells, "No.", "Time", "User", "Action", "Record")
        self.log = RowTable("Log", self._steps, 24)
        self.log.horizontalHeader().setResizeContentsPrecision(0)  # the rows in sight
        advice = "Search for a probe or examine two photos. Each step is recorded here."
        self._idle = EmptyState("case", "Nothing has been done yet", advice)
        advice = "Save the quick search as a case, and its log lists every step with its time."
        self._unlogged = EmptyState("shield", "No log yet", advice)
        self._pages = QStackedWidget()
        for page in (self.tree, self.log, self._idle, self._unlogged):
            self._pages.addWidget(page)
        self.header.addWidget(self.tabs)
        self.body.addWidget(self._pages)
        self.tabs.currentChanged.connect(self._turn)
        self.tree.currentItemChanged.connect(self.selected)
        self.tree.itemActivated.connect(self.activated)

    def record(self) -> Record | None:
        key = self._key()
        return self._case_state.case.contents.latest(key[0]).get(key[1]) if key else None

    def clear(self) -> None:
        self._last, self.items, self._listed = self._key(), {}, None
        self.tree.clear()
        self.selected.emit()

    def refresh(self) -> None:
        contents, key = self._case_state.case.contents, self._key() or self._last
        if contents is self._listed:
            return
        self._listed, scrolled = contents, self.tree.verticalScrollBar().value()
        self.tree.blockSignals(True)
        self.tree.clear()
        self.items = {}
        self._list_work(contents)
        self.tree.expandAll()
        if item := (key and self.items.get(key)) or next(iter(self.items.values()), None):
            self.tree.setCurrentItem(item)
        self.tree.verticalScrollBar().setValue(scrolled)
        self.tree.blockSignals(False)
        searches = counted(len(contents.searches), "search", "searches")
        self.subtitle.setText(f"{searches}, {counted(len(contents.examinations), 'examination')}")
        self._turn()
        self.selected.emit()

    def _key(self) -> tuple[type[Record], int] | None:
        current = self.tree.currentItem()
        return next((key for key, item in self.items.items() if item is current), None)

    def _list_work(self, contents: Contents) -> None:
        searched = {number for search in contents.searches.values() for number in search.probes}
        for first, *more in ([contents.probes[n] for n in each] for each in probe_groups(contents)):
            state = "" if first.number in searched else "Not searched"
            state = "Marked as reviewed" if first.reviewed else state
            self._add(first, wording.probe_title(first), state, None)
            for probe in more:
                state = f"Searched together with {first.number}"
                self._add(probe, wording.probe_title(probe), state, self.items[Probe, first.number])
        for search in contents.searches.values():
            under = self.items.get((Probe, search.probe or 0))
            self._add(search, wording.search_title(search), wording.result(contents, search), under)
        for each in contents.examinations.values():
            state = wording.standing(contents, each)
            under = self.items.get((Search, each.search or 0))
            known = wording.compared_with(contents, each)
            title = known if under else f"{each.questioned.picture.name} and {known}"
            self._add(each, title, state, under)

    def _add(self, record: Record, title: str, state: str, under: QTreeWidgetItem | None) -> None:
        item = self.items[type(record), record.number] = self.tree.add([title, state], under)
        item.setIcon(0, icon(_ICONS[type(record)]))

    def _turn(self) -> None:
        steps = self._case_state.case.contents.steps if self.tabs.currentIndex() else ()
        self._steps.replace([step for step in reversed(steps) if step.entry])
        work = self.tree if self.items else self._idle
        log = self.log if self._steps.rows else self._unlogged
        self._pages.setCurrentWidget(log if self.tabs.currentIndex() else work)
        for column in range(len(self._steps.headings) - 1):
            self.log.resizeColumnToContents(column)


def _log_cells(step: Step) -> list[str]:
    assert step.entry
    return [str(step.entry.number), step.moment, step.entry.user, step.entry.action, step.item]
