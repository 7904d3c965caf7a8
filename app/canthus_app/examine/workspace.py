"""Lays out the panels of an examination."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QImage
from PySide6.QtWidgets import QWidget

from canthus.face.face import Face
from canthus.media.photo import Photo
from canthus_app.examine.chart_export import ChartExport
from canthus_app.examine.checklist_page import ChecklistPage
from canthus_app.examine.findings_panel import FindingsPanel
from canthus_app.examine.lineup_panel import LineupPanel
from canthus_app.examine.marker_undo import MarkerUndoStack
from canthus_app.examine.markers_page import MarkersPage
from canthus_app.examine.photos_panel import PhotosPanel
from canthus_app.examine.scores_page import ScoresPage
from canthus_app.examine.side_pane import SidePane
from canthus_app.examine.state import ExamineState
from canthus_app.gallery.audit_trail import ViewLog
from canthus_app.widgets.controls import action, column, holder, row
from canthus_app.workspace import Workspace


class ExamineWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        self.examine_state = examine_state = ExamineState(self, self.state)
        self.undo_stack = marking = MarkerUndoStack(examine_state)
        self.photos, self.lineup = PhotosPanel(examine_state, marking), LineupPanel(examine_state)
        yield
        checklist = ChecklistPage(examine_state)
        yield
        scores = ScoresPage(examine_state)
        yield
        self.chart = ChartExport(examine_state, self.photos.notice)
        markers = MarkersPage(examine_state, marking, self.photos.mark, self.chart.action)
        markers.wanted.connect(self.photos.zoom_to)
        self.findings = FindingsPanel(examine_state, checklist, markers, scores)
        yield
        left = column(self.photos, self.lineup)
        left.setStretch(0, 1)
        parts = (holder(left), 66), (self.findings, 34)
        self.setLayout(row(self.splitter("examine", Qt.Orientation.Horizontal, *parts)))
        self._close = action(self, "&Close the pair", examine_state.clear)
        self.findings.tabs.currentChanged.connect(
            lambda: self.photos.show_both_examiners(self.findings.page == "Differences")
        )
        examine_state.pair_changed.connect(self._lead_focus)
        self._views = ViewLog(self, self.state, "examine")
        examine_state.pair_changed.connect(self._log_view)

    def menu_actions(self) -> list[QAction | None]:
        steps = self.lineup.previous, self.lineup.next
        photos = *self.photos.menu_actions(), self.chart.action
        return [*photos, None, *self.findings.turns, None, *steps, self._close]

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        questioned, known = self.photos.panes
        if len(paths) == 1:
            self._pane_for(onto).read(paths[0])
        elif len(paths) == 2:
            self.examine_state.clear()
            questioned.read(paths[0])
            known.read(paths[1])
        else:
            self.photos.notice.warning(
                f"An examination takes two photos, and these are {len(paths):,} files. "
                "To queue them as probes, drop them on the Search workspace."
            )
        return True

    def receive_faces(self, faces: Sequence[tuple[Photo, Face]]) -> None:
        """In place of the open pair: the questioned face, and then any known one."""
        self.examine_state.clear()
        for pane, (photo, face) in zip(self.photos.panes, faces):
            pane.use_face(photo, face)

    def receive_picture(self, image: QImage, onto: QWidget | None = None) -> bool:
        self._pane_for(onto).read(image)
        return True

    def unrecorded_work(self) -> str | None:
        return self.examine_state.unrecorded() or self.findings.unrecorded()

    def hideEvent(self, event: QHideEvent) -> None:
        self.examine_state.collect()

    def _pane_for(self, onto: QWidget | None) -> SidePane:
        """The one under the pointer. Otherwise the questioned photo comes first."""
        questioned, known = self.photos.panes
        for pane in self.photos.panes:
            if onto and pane.isAncestorOf(onto):
                return pane
        return known if questioned.side or questioned.reading.busy else questioned

    def _log_view(self) -> None:
        opened = self.examine_state.opened
        known = opened.examination.known if opened else None
        self._views.holds((known.subject_id, known.photo_id) if known and known.subject_id else ())

    def _lead_focus(self) -> None:
        """The keys zoom and pan a new pair, unless the examiner is at work elsewhere in it."""
        focus = self.window().focusWidget()
        if (
            self.examine_state.opened
            and self.isVisible()
            and not (focus and self.isAncestorOf(focus))
        ):
            self.photos.views[0].setFocus()
