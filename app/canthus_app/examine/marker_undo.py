"""Placing, moving and removing paired markers, with undo."""

from dataclasses import replace

from PySide6.QtGui import QUndoStack

from canthus.casework.records import Mark, Marker, MarkerShape, Point, Role
from canthus_app.examine.marker_drawing import DrawnMark
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.undo_step import UndoStep


class MarkerUndoStack(QUndoStack):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__(examine_state)
        self._examine_state = examine_state
        examine_state.turn_changed.connect(self.clear)

    @property
    def markers(self) -> tuple[Marker, ...]:
        """Those of the examiner who is at the window."""
        opened = self._examine_state.opened
        return opened.findings.markers if opened else ()

    def on(self, side: int, role: Role | None = None) -> dict[int, DrawnMark]:
        """Those on the photo that the side shows, by number. `role` asks for an examiner's."""
        examine_state, opened = self._examine_state, self._examine_state.opened
        markers = opened.examination.findings(role).markers if opened and role else self.markers
        photo = self._photo(side)
        return {
            each.number: DrawnMark(each.shape, mark.points, role or examine_state.role)
            for each in markers
            if (mark := each.mark(side)) and mark.photo == photo
        }

    def place(self, side: int, shape: MarkerShape, points: tuple[Point, ...]) -> None:
        """It completes the newest marker if that has this shape and lacks this side."""
        last = self.markers[-1] if self.markers else None
        if last and last.shape == shape and not last.mark(side):
            self.move(side, last.number, points)
        else:
            begun = Marker(last.number + 1 if last else 1, shape=shape)
            self._commit(shape, (*self.markers, begun.with_mark(side, self._mark(side, points))))

    def move(self, side: int, number: int, points: tuple[Point, ...]) -> None:
        marker = self._marker(number).with_mark(side, self._mark(side, points))
        self._commit(marker.shape, self._with(marker))

    def describe(self, number: int, note: str) -> None:
        self._commit("marker's note", self._with(replace(self._marker(number), note=note)), number)

    def remove(self, number: int) -> None:
        """The others keep their numbers, which notes may cite."""
        self._commit("removal", tuple(each for each in self.markers if each.number != number))

    def _photo(self, side: int) -> str:
        """As a `Mark` names the one on show."""
        opened, shown = self._examine_state.opened, self._examine_state.sides[side]
        if not (opened and shown) or shown.exhibit.picture == opened.exhibits[side].picture:
            return ""
        return str(shown.exhibit.picture.sha256)

    def _mark(self, side: int, points: tuple[Point, ...]) -> Mark:
        return Mark(points, self._photo(side))

    def _marker(self, number: int) -> Marker:
        return next(each for each in self.markers if each.number == number)

    def _with(self, marker: Marker) -> tuple[Marker, ...]:
        return tuple(marker if each.number == marker.number else each for each in self.markers)

    def _commit(self, text: str, markers: tuple[Marker, ...], run: int = -1) -> None:
        def show(markers: tuple[Marker, ...]) -> None:
            self._examine_state.edit_findings(markers=markers, typing=run > 0)

        if self._examine_state.editable and markers != self.markers:
            self.push(UndoStep(text, show, self.markers, markers, run))
