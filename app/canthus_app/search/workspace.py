"""Lays out the panels of a search."""

import os
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QImage, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.media.video import SUFFIXES as VIDEO_SUFFIXES
from canthus_app import theme
from canthus_app.search.candidates_panel import CandidatesPanel
from canthus_app.search.correlation_panel import CorrelationPanel
from canthus_app.search.inspector_pages import PlanePage
from canthus_app.search.poses_panel import PosesPanel
from canthus_app.search.probe_panel import ProbePanel
from canthus_app.search.queueing import MOST_FILES
from canthus_app.search.reference_panel import ReferencePanel
from canthus_app.search.review_panel import ReviewPanel
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, choice_menu, row, tool_button
from canthus_app.workspace import Workspace

LIST_LENGTHS = (10, 20, 50, 100)


class SearchWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        self.search = search = SearchState(self, self.state)
        self.probe_panel, self.poses_panel = ProbePanel(search), PosesPanel(search)
        yield
        plane_page = PlanePage()
        yield
        self.correlation_panel = CorrelationPanel(search, plane_page)
        yield
        self.candidates_panel = CandidatesPanel(search)
        self.reference_panel = ReferencePanel(search)
        yield
        self.review_panel = ReviewPanel(search)
        yield
        self.undo_stack = self.probe_panel.editor.undo_stack
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = self.splitter(
            "search-middle", down, (self.poses_panel, 38), (self.correlation_panel, 62)
        )
        self._middle = QStackedWidget()
        self._middle.addWidget(middle)
        self._middle.addWidget(self.review_panel)
        right = self.splitter(
            "search-right", down, (self.candidates_panel, 3), (self.reference_panel, 2)
        )
        left = self.splitter("search-left", across, (self.probe_panel, 23), (self._middle, 49))
        self.setLayout(row(self.splitter("search-across", across, (left, 72), (right, 28))))
        self.switch_view = action(self, "Large face&s", self._switch_view, "F", "people")
        self.switch_view.setToolTip("Switch between large faces, and poses and planes (F)")
        for panel in (self.poses_panel, self.review_panel):
            panel.header.addWidget(tool_button(self.switch_view, with_text=True))
        self._actions = self._make_actions()
        search.listing_changed.connect(self._focus_new_list)
        for signal in (search.face_changed, search.probe_changed):
            signal.connect(self._make_room)
        search.reading.failed.connect(self.probe_panel.show)  # which is where it says why

    def menu_actions(self) -> list[QAction | None]:
        return self._actions

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        if _is_material(paths):
            self.state.triage_wanted.emit(paths)
        else:
            self.probe_panel.open_probes(paths)
        return True

    def receive_picture(self, image: QImage, onto: QWidget | None = None) -> bool:
        self.search.paste_probe(image)
        return True

    def showEvent(self, event: QShowEvent) -> None:
        self.search.set_in_sight(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.search.set_in_sight(False)

    def _make_actions(self) -> list[QAction | None]:
        search, queue = self.search, self.probe_panel.queue
        lengths = choice_menu(
            self,
            "Len&gth of the list",
            {str(length): length for length in LIST_LENGTHS},
            search.settings.top,
            lambda top: search.adjust(top=top),
        )
        return [
            action(self, "Search &again", search.rerun, QKeySequence.StandardKey.Refresh),
            self.switch_view,
            self.candidates_panel.options.limit,
            lengths.menuAction(),
            None,
            self.candidates_panel.blinding.start,
            self.candidates_panel.blinding.hiding,
            None,
            self.probe_panel.preparing.prepare,
            self.probe_panel.preparing.revert,
            *self.probe_panel.editor.menu_actions(),
            None,
            self.probe_panel.strip.add,
            self.probe_panel.strip.remove,
            self.candidates_panel.keep,
            self.probe_panel.queue_faces,
            queue.previous,
            queue.next,
            queue.finish,
            None,
            self.correlation_panel.export_picture,
            self.correlation_panel.export_numbers,
            self.poses_panel.export,
            None,
            action(self, "&Close the probe", search.close_probe),
        ]

    @property
    def _reviewing(self) -> bool:
        return self._middle.currentWidget() is self.review_panel

    @property
    def _stepper(self) -> QWidget:
        """What steps through the list on the arrow keys."""
        return self.review_panel if self._reviewing else self.candidates_panel.list

    def _switch_view(self) -> None:
        self._middle.setCurrentIndex(not self._reviewing)
        self.switch_view.setText("Po&ses and planes" if self._reviewing else "Large face&s")
        self.switch_view.setIcon(theme.icon("peak" if self._reviewing else "people"))
        self._make_room()
        self._stepper.setFocus()

    def _make_room(self) -> None:
        """Large faces take the Probe panel's room too, unless it is needed to choose a face."""
        self.probe_panel.setHidden(self._reviewing and self.search.face is not None)

    def _focus_new_list(self) -> None:
        """The arrow keys step through a new list, unless the analyst is at work elsewhere."""
        search, window = self.search, self.window()
        busy_with = (self.probe_panel.editor, self.candidates_panel.options)
        focus = window.focusWidget()
        elsewhere = focus is not None and any(each.isAncestorOf(focus) for each in busy_with)
        if search.listing and search.listing.rows and not (elsewhere or search.hidden):
            self._stepper.setFocus()


def _is_material(paths: list[Path]) -> bool:
    """Whether they are for Triage: more than a queue of probes can take."""
    suffixes = {path.suffix.lower() for path in paths}
    videos = len(paths) > 1 and not suffixes.isdisjoint(VIDEO_SUFFIXES)
    return len(paths) > MOST_FILES or videos or ".zip" in suffixes or any(map(os.path.isdir, paths))
