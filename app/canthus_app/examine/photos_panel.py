"""The two originals side by side."""

import math
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QAction, QActionGroup

from canthus.casework.records import Marker, MarkerShape, other_role
from canthus_app.examine.linked_views import LinkedViews
from canthus_app.examine.marker_undo import MarkerUndoStack
from canthus_app.examine.markers_page import bounds_of, photos_under
from canthus_app.examine.side_pane import SidePane
from canthus_app.examine.state import ExamineState
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import action, row, tool_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel

# Each tool's name in the menu, its key, and what to do with it.
_TOOLS: dict[MarkerShape, tuple[str, str, str]] = {
    "point": ("Place &markers", "M", "Click a feature in one photo, then in the other"),
    "arrow": ("Draw &arrows", "A", "Drag to a feature in one photo, then in the other"),
    "outline": ("Draw &outlines", "O", "Trace a feature in one photo, then in the other"),
    "region": ("Enlarge &regions", "R", "Drag round a region in one photo, then in the other"),
}
ROOM = 0.6  # of the distance between the eyes, around a marker that is zoomed to


class PhotosPanel(Panel):
    def __init__(self, examine_state: ExamineState, marking: MarkerUndoStack) -> None:
        super().__init__("Photos")
        self._examine_state, self._marking = examine_state, marking
        self.panes = SidePane(examine_state, 0), SidePane(examine_state, 1)
        self.views = [pane.view for pane in self.panes]
        self._link = LinkedViews(self, *self.views)
        self._on_faces: bool | None = None  # until the examiner chooses
        self._both = False
        self._wanted: Marker | None = None  # to zoom to, once its photos are on show
        self._covered = True
        self.notice = Notice()
        self._make_actions()
        for each in (self.faces, self.whole, self.actual, self.true_pixels, self.linked):
            self.header.addWidget(tool_button(each))
        self.header.setSpacing(3)
        self.header.insertSpacing(1, 5)
        self.header.addSpacing(MARGIN)
        for each in self.tools.values():
            self.header.addWidget(tool_button(each))
        self.header.addSpacing(MARGIN)
        self.header.addWidget(tool_button(self.untouched, with_text=True))
        sides = row(*self.panes, spacing=MARGIN)
        for index, pane in enumerate(self.panes):
            sides.setStretch(index, 1)
            pane.adjusted.connect(lambda: self.untouched.setChecked(False))
            pane.turned.connect(self._link.align)
            pane.view.placed.connect(partial(marking.place, index))
            pane.view.marker_moved.connect(partial(marking.move, index))
            pane.view.marker_removed.connect(marking.remove)
            self._link.followed.connect(pane.describe)
        self.body.addWidget(self.notice)
        self.body.addLayout(sides, 1)
        examine_state.sides_changed.connect(self._follow_sides)
        examine_state.edited.connect(self._show_markers)
        examine_state.pair_changed.connect(self.notice.clear)
        examine_state.turn_changed.connect(self._follow_turn)
        examine_state.loading.failed.connect(self.notice.error)
        examine_state.copying.failed.connect(self.notice.error)
        self.true_pixels.setChecked(True)
        self.linked.setChecked(True)
        self._follow_sides()
        self._show_markers()

    def menu_actions(self) -> list[QAction | None]:
        return [
            *(pane.open for pane in self.panes),
            None,
            *(self.faces, self.whole, self.actual, self.true_pixels, self.linked),
            None,
            *self.tools.values(),
            self.untouched,
        ]

    def show_both_examiners(self, both: bool) -> None:
        self._both = both
        self._show_markers()

    def zoom_to(self, marker: Marker) -> None:
        self._wanted = marker
        self.untouched.setChecked(False)
        self._examine_state.show_photos(*photos_under(self._examine_state, marker))

    def _make_actions(self) -> None:
        def switch(text: str, key: str, icon: str) -> QAction:
            result = action(self, text, lambda: None, key, icon)
            result.setCheckable(True)
            return result

        self.faces = action(self, "Both &faces at one size", lambda: self._frame(True), "F", "face")
        self.whole = action(self, "&Whole photos", lambda: self._frame(False), "W", "fit")
        self.actual = action(
            self, "One photo pixel to a &screen pixel", self._actual, "1", "actual"
        )
        self.true_pixels = switch("&True pixels, never smoothed", "T", "pixels")
        self.linked = switch("&Link zoom and pan", "L", "link")
        self._tools = QActionGroup(self)
        self._tools.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
        self.tools = {
            shape: self._tools.addAction(switch(text, key, "marker" if shape == "point" else shape))
            for shape, (text, key, _) in _TOOLS.items()
        }
        self.mark = self.tools["point"]
        self.untouched = switch("&Untouched photos", "U", "photo")
        self.untouched.setIconText("Untouched")
        self.true_pixels.toggled.connect(self._show_true_pixels)
        self.linked.toggled.connect(self._link.switch)
        for tool in self.tools.values():
            tool.toggled.connect(lambda on: self.untouched.setChecked(False) if on else None)
            tool.toggled.connect(self._show_markers)
        self.untouched.toggled.connect(self._show_untouched)

    def _follow_sides(self) -> None:
        shown = any(self._examine_state.sides)
        for each in (self.faces, self.whole, self.actual, self.true_pixels, self.linked):
            each.setEnabled(shown)
        self.untouched.setEnabled(shown)
        self._frame(self._on_faces)
        self._show_markers()
        wanted, self._wanted = self._wanted, None
        for side, view in enumerate(self.views):
            if mark := wanted and wanted.mark(side):
                scale = view.face.camera.scale if view.face else 50
                view.show_area(_around(bounds_of(mark), ROOM * scale))

    def _follow_turn(self) -> None:
        covered, self._covered = self._covered, self._examine_state.covered
        if covered != self._covered:
            self._put_tool_down()
            self._frame(self._on_faces)

    def _put_tool_down(self) -> None:
        for tool in self.tools.values():
            tool.setChecked(False)

    def _frame(self, on_faces: bool | None) -> None:
        """At first the photos are whole, unless a face would then be too small to examine."""
        self._on_faces = on_faces
        close_up = on_faces is None and any(view.face_is_small for view in self.views)
        for view in self.views:
            view.show_face() if on_faces or close_up else view.show_whole()

    def _actual(self) -> None:
        for view in self.views:
            view.show_actual_size()

    def _show_true_pixels(self, true: bool) -> None:
        for view in self.views:  # a reduced photo is averaged either way
            view.squares_from = 0.999 / view.devicePixelRatioF() if true else math.inf
            view.update()

    def _show_untouched(self, untouched: bool) -> None:
        for pane in self.panes:
            pane.set_untouched(untouched)
        if untouched:
            self._put_tool_down()

    def _show_markers(self) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        editable, role = examine_state.editable, examine_state.role
        self._tools.setEnabled(editable)
        tool = next((s for s, each in self.tools.items() if editable and each.isChecked()), None)
        self.subtitle.setText(_TOOLS[tool][2] if tool else "")
        both = self._both and opened and opened.examination.second_opinion
        for index, view in enumerate(self.views):
            view.role = role
            view.others = self._marking.on(index, other_role(role)) if both else {}
            view.set_markers(self._marking.on(index), editable, tool)


def _around(area: QRectF, room: float) -> QRectF:
    margin = QPointF(room, room) / 2
    return QRectF(area.topLeft() - margin, area.bottomRight() + margin)
