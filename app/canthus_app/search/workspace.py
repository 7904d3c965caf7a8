"""Lays out the panels of a search."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QImage, QKeySequence, QShowEvent
from PySide6.QtWidgets import QWidget

from canthus_app.search.candidates_panel import CandidatesPanel
from canthus_app.search.correlation_panel import CorrelationPanel
from canthus_app.search.inspector_pages import PlanePage
from canthus_app.search.poses_panel import PosesPanel
from canthus_app.search.probe_panel import ProbePanel
from canthus_app.search.reference_panel import ReferencePanel
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, choice_menu, row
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
        self.undo_stack = self.probe_panel.editor.undo_stack
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = self.splitter(
            "search-middle", down, (self.poses_panel, 38), (self.correlation_panel, 62)
        )
        right = self.splitter(
            "search-right", down, (self.candidates_panel, 3), (self.reference_panel, 2)
        )
        self.setLayout(
            row(self.splitter("search", across, (self.probe_panel, 23), (middle, 49), (right, 28)))
        )
        self._actions = self._make_actions()
        search.listing_changed.connect(self._lead_focus)

    def menu_actions(self) -> list[QAction | None]:
        return self._actions

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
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
            "Length of the l&ist",
            {str(length): length for length in LIST_LENGTHS},
            search.settings.top,
            lambda top: search.adjust(top=top),
        )
        return [
            action(self, "Search &again", search.rerun, QKeySequence.StandardKey.Refresh),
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

    def _lead_focus(self) -> None:
        """The arrow keys step through a new list, unless the analyst is at work elsewhere."""
        search, window = self.search, self.window()
        busy_with = (self.probe_panel.editor, self.candidates_panel.options)
        focus = window.focusWidget()
        elsewhere = focus is not None and any(each.isAncestorOf(focus) for each in busy_with)
        if search.listing and search.listing.rows and not (elsewhere or search.hidden):
            self.candidates_panel.list.setFocus()
