"""Lays out the panels of a triage."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QImage, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus_app.triage.corrections import Corrections
from canthus_app.triage.exports import TriageExports
from canthus_app.triage.finding import PersonFinding
from canthus_app.triage.footage_panel import FootagePanel
from canthus_app.triage.names import NameDisclosure
from canthus_app.triage.people_panel import PeoplePanel
from canthus_app.triage.person_panel import PersonPanel
from canthus_app.triage.searching import PeopleSearching
from canthus_app.triage.sending import PersonSending
from canthus_app.triage.sources_panel import SourcesPanel
from canthus_app.triage.starting import StartPanel, TriageStarting
from canthus_app.triage.state import TriageState
from canthus_app.triage.status_bar import TriageStatusBar
from canthus_app.widgets.controls import column, holder, tool_button
from canthus_app.widgets.menu_buttons import icon_menu_button, menu_of
from canthus_app.widgets.notice import Notice
from canthus_app.workspace import Workspace


class TriageWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        self.triage = state = TriageState(self, self.state)
        self.notice = Notice()
        state.refused.connect(self.notice.error)
        self.searching, self.names = PeopleSearching(state), NameDisclosure(state)
        self.undo_stack = self.corrections = Corrections(state)
        self.starting, self.finding = TriageStarting(self, state), PersonFinding(self, state)
        self.sending = PersonSending(self, state, self.searching, self.names)
        self.exports = TriageExports(self, state, self.names)
        self.start = StartPanel(state, self.starting)
        yield
        self.people = PeoplePanel(state, self.names, self._tools())
        yield
        self.footage = FootagePanel(state)
        yield
        self.sources = SourcesPanel(state, self.footage)
        yield
        self.person = PersonPanel(state, self.corrections, self.sending, self.names)
        yield
        jobs = self.exports.job, self.finding.job
        self.status = TriageStatusBar(state, self.searching, self.starting, self.names, *jobs)
        yield
        self._lay_out()
        self._connect()

    def menu_actions(self) -> list[QAction | None]:
        starting, footage, player = self.starting, self.footage, self.footage.player
        return [
            *(starting.files, starting.folder, starting.demo, starting.aspects.menuAction()),
            starting.again,
            None,
            *self._person_actions(),
            self.person.lists.split,
            self.finding.ask,
            None,
            *(player.play, player.back, player.forward, footage.earlier, footage.later),
            footage.boxes,
            None,
            *(self.exports.sheet, self.exports.table, starting.close),
        ]

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        self.starting.offer(paths)
        return True

    def receive_picture(self, image: QImage, onto: QWidget | None = None) -> bool:
        if self.finding.ask.isEnabled():
            self.finding.read(image)
        return self.finding.ask.isEnabled()

    def work_in_no_case(self) -> str | None:
        return self.triage.lost_by_closing() or None

    def showEvent(self, event: QShowEvent) -> None:
        self._set_in_sight(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._set_in_sight(False)

    def _set_in_sight(self, in_sight: bool) -> None:
        self.searching.set_in_sight(in_sight)
        self.names.set_in_sight(in_sight)

    def _person_actions(self) -> list[QAction]:
        sending, corrections = self.sending, self.corrections
        sent = sending.examine, sending.search, sending.add, sending.unsolved
        return [*sent, corrections.merge, corrections.discard]

    def _tools(self) -> list[QWidget]:
        more = menu_of(self, (self.starting.files, self.starting.folder))
        exports = menu_of(self, (self.exports.sheet, self.exports.table))
        return [
            tool_button(self.finding.ask),
            icon_menu_button(more, "More material", "add"),
            icon_menu_button(exports, "Export", "export"),
        ]

    def _lay_out(self) -> None:
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = self.splitter("triage-middle", down, (self.footage, 66), (self.sources, 34))
        panels = self.splitter("triage", across, (self.people, 28), (middle, 50), (self.person, 22))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start)
        self._pages.addWidget(holder(column(panels, self.status)))
        self.setLayout(column(self.notice, self._pages))
        self.people.offer(self._person_actions())

    def _connect(self) -> None:
        state, notice = self.triage, self.notice
        self.corrections.made.connect(notice.clear)
        self.corrections.made.connect(self.searching.follow_correction)
        self.starting.photo_offered.connect(self.finding.read)
        self.sending.done.connect(notice.info)
        self.exports.written.connect(lambda path: notice.info(f"Saved {path}"))
        state.replaced.connect(notice.clear)
        state.status_changed.connect(self._turn_page)
        self._turn_page()

    def _turn_page(self) -> None:
        page = int(self.triage.plan is not None)
        if page != self._pages.currentIndex():
            self._pages.setCurrentIndex(page)
            if page and self.isVisible():
                self.footage.view.setFocus()
