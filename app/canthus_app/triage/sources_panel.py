"""Under the player: the timeline of what it shows, or the list of all the files."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget

from canthus_app.triage import wording
from canthus_app.triage.footage_panel import FootagePanel
from canthus_app.triage.overview import TriageOverview
from canthus_app.triage.state import TriageState
from canthus_app.triage.timeline import ZOOM_STEP, LaneTimeline
from canthus_app.widgets.controls import Segments, action, column, holder, tool_button
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.row_table import RowMessage, RowTable, TextModel
from canthus_app.widgets.text import counted

TIMELINE, FILES = range(2)


class SourcesPanel(Panel):
    def __init__(self, state: TriageState, footage: FootagePanel) -> None:
        super().__init__("Material")
        self._state, self._footage = state, footage
        self._overview: TriageOverview | None = None  # whose files are listed
        self._following = False
        self.timeline = timeline = LaneTimeline()
        self.model = TextModel(self, self._cells, "File", "Status", "People", "Reason or notes")
        self.files = RowTable("Files", self.model, 24)
        for place, width in enumerate((210, 90, 56)):
            self.files.setColumnWidth(place, width)
        self.pages, stack = Segments("Show", "Timeline", "Files"), QStackedWidget()
        lanes = QGridLayout()
        lanes.setSpacing(0)
        lanes.setContentsMargins(0, 0, 0, 0)
        lanes.addWidget(timeline, 0, 0)
        lanes.addWidget(timeline.down, 0, 1)
        lanes.addWidget(timeline.across, 1, 0)
        stack.addWidget(holder(lanes))
        stack.addWidget(holder(column(self.files, RowMessage(self.files), spacing=4)))
        self._zooms = [
            tool_button(action(self, text, partial(timeline.zoom, ZOOM_STEP**power), icon=icon))
            for text, power, icon in (("Zoom out", -2, "zoom-out"), ("Zoom in", 2, "zoom-in"))
        ]
        for control in (*self._zooms, self.pages):
            self.header.addWidget(control)
        self.body.addWidget(stack)
        self.pages.currentChanged.connect(stack.setCurrentIndex)
        self.pages.currentChanged.connect(self._offer_zoom)
        player = footage.player
        timeline.time_chosen.connect(lambda seconds: player.seek(round(1000 * seconds)))
        timeline.person_chosen.connect(lambda person: state.select([person]))
        player.moved.connect(lambda: timeline.set_time(player.position / 1000))
        self.files.selectionModel().currentRowChanged.connect(self._open)
        footage.source_changed.connect(self._follow_source)
        state.overview_changed.connect(self._list_files)
        state.selection_changed.connect(lambda: timeline.set_selected(state.selected))
        self._list_files()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._footage.player.play.trigger()
        else:
            super().keyPressEvent(event)

    def _cells(self, place: int) -> Sequence[str]:
        overview = self._overview
        assert overview
        status, reason = wording.file_outcome(overview.triage, place, place in overview.with_faces)
        people, source = len(overview.people_in(place).lanes), overview.triage.sources[place]
        name = f"{source.file.parent.name}/{source.name}"
        return name, status, f"{people:,}" if people else "", reason

    def _list_files(self) -> None:
        before, overview = self._overview, self._state.overview
        files = overview.files if overview else []
        known, self._following = len(self.model.rows), True
        if files[:known] != self.model.rows:
            self.files.setCurrentIndex(QModelIndex())
            self.model.replace([])
        self._overview = overview
        self.model.extend(files[len(self.model.rows) :])
        self.files.viewport().update()
        self._following = False
        said = [counted(len(files), "file")] if overview else []
        if overview and overview.unread:
            said.append(f"{overview.unread:,} unreadable or skipped")
        self.subtitle.setText("  ·  ".join(said))
        if overview and not before:
            has_video = any(source.is_video for source in overview.triage.sources)
            self.pages.setCurrentIndex(TIMELINE if has_video else FILES)
        self._follow_source(scroll=False)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and not self._following:
            self._footage.go_to(self.model.rows[index.row()], 0)

    def _follow_source(self, scroll: bool = True) -> None:
        overview, place, source = self._overview, self._footage.place, self._footage.source
        if overview and source and place is not None:
            self.timeline.set_lanes(overview.people_in(place).lanes, source.duration)
            self._following = True
            self.files.setAutoScroll(scroll)
            self.files.setCurrentIndex(self.model.index(overview.files.index(place), 0))
            self.files.setAutoScroll(True)
            self._following = False
        else:
            self.timeline.set_lanes((), None)
        self._offer_zoom()

    def _offer_zoom(self) -> None:
        for each in self._zooms:
            each.setVisible(bool(self.timeline.duration) and self.pages.currentIndex() == TIMELINE)
