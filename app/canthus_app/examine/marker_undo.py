"""Placing, moving and removing paired markers, with undo."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QUndoStack

from canthus.casework.records import Marker, Point
from canthus_app.examine.open_examination import SIDES
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.undo_step import UndoStep


class MarkerUndoStack(QUndoStack):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__(examine_state)
        self._examine_state = examine_state
        examine_state.pair_changed.connect(self.clear)
        examine_state.edited.connect(lambda: None if examine_state.editable else self.clear())

    @property
    def markers(self) -> tuple[Marker, ...]:
        """None while they are hidden from a second examiner."""
        opened = self._examine_state.opened
        return opened.examination.markers if opened and not opened.sealed else ()

    def on(self, side: int) -> dict[int, Point]:
        points = {each.number: getattr(each, SIDES[side]) for each in self.markers}
        return {number: point for number, point in points.items() if point}

    def place(self, side: int, x: float, y: float) -> None:
        """It completes the newest marker if that lacks this side, and otherwise starts one."""
        last = self.markers[-1] if self.markers else None
        if last and last.number not in self.on(side):
            self.move(side, last.number, x, y)
        else:
            places: dict[str, Any] = {SIDES[side]: (x, y)}
            self._commit(
                "marker", (*self.markers, Marker(last.number + 1 if last else 1, **places))
            )

    def move(self, side: int, number: int, x: float, y: float) -> None:
        self._commit("marker", self._with(number, **{SIDES[side]: (x, y)}))

    def describe(self, number: int, note: str) -> None:
        self._commit("marker's note", self._with(number, note=note), run=number)

    def remove(self, number: int) -> None:
        """The others keep their numbers, which notes may cite."""
        self._commit("removal", tuple(each for each in self.markers if each.number != number))

    def _with(self, number: int, **changes: Any) -> tuple[Marker, ...]:
        return tuple(replace(m, **changes) if m.number == number else m for m in self.markers)

    def _commit(self, text: str, markers: tuple[Marker, ...], run: int = -1) -> None:
        def show(markers: tuple[Marker, ...]) -> None:
            self._examine_state.edit(markers=markers, typing=run > 0)

        if self._examine_state.editable and markers != self.markers:
            self.push(UndoStep(text, show, self.markers, markers, run))
