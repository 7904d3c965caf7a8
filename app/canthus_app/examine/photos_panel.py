"""The two originals side by side."""

import math
from functools import partial

from PySide6.QtGui import QAction

from canthus_app.examine.linked_views import LinkedViews
from canthus_app.examine.marker_undo import MarkerUndoStack
from canthus_app.examine.side_pane import SidePane
from canthus_app.examine.state import ExamineState
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import action, row, tool_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel


class PhotosPanel(Panel):
    def __init__(self, examine_state: ExamineState, marking: MarkerUndoStack) -> None:
        super().__init__("Photos")
        self._examine_state, self._marking = examine_state, marking
        self.panes = SidePane(examine_state, 0), SidePane(examine_state, 1)
        self.views = [pane.view for pane in self.panes]
        self._link = LinkedViews(self, *self.views)
        self._on_faces = False
        self.notice = Notice()
        self._make_actions()
        for each in (self.faces, self.whole, self.actual, self.true_pixels, self.linked):
            self.header.addWidget(tool_button(each))
        self.header.setSpacing(3)
        self.header.insertSpacing(1, 5)
        self.header.addSpacing(MARGIN)
        self.header.addWidget(tool_button(self.mark, with_text=True))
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
        examine_state.loading.failed.connect(self.notice.error)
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
            self.mark,
            self.untouched,
        ]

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
        self.mark = switch("Place &markers", "M", "marker")
        self.mark.setIconText("Markers")
        self.untouched = switch("&Untouched photos", "U", "photo")
        self.untouched.setIconText("Untouched")
        self.true_pixels.toggled.connect(self._show_true_pixels)
        self.linked.toggled.connect(self._link.switch)
        self.mark.toggled.connect(lambda on: self.untouched.setChecked(False) if on else None)
        self.mark.toggled.connect(self._show_markers)
        self.untouched.toggled.connect(self._show_untouched)

    def _follow_sides(self) -> None:
        shown = any(self._examine_state.sides)
        for each in (self.faces, self.whole, self.actual, self.true_pixels, self.linked):
            each.setEnabled(shown)
        self.untouched.setEnabled(shown)
        self._frame(self._on_faces)

    def _frame(self, on_faces: bool) -> None:
        self._on_faces = on_faces
        for view in self.views:
            view.show_face() if on_faces else view.show_whole()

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
            self.mark.setChecked(False)

    def _show_markers(self) -> None:
        editable = self._examine_state.editable
        self.mark.setEnabled(editable)
        placing = editable and self.mark.isChecked()
        self.subtitle.setText("Click a feature in one photo, then in the other" if placing else "")
        for index, view in enumerate(self.views):
            view.set_markers(self._marking.on(index), editable, placing)
