"""What each numbered marker points at."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.casework.records import Marker
from canthus_app.examine.marker_undo import MarkerUndoStack
from canthus_app.examine.open_examination import SIDES
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label


class MarkerRow(QWidget):
    def __init__(self, marking: MarkerUndoStack, number: int) -> None:
        super().__init__()
        self.note, self._lack = NoteEdit(f"What marker {number} shows"), Label(role="caption")
        self.note.edited.connect(partial(marking.describe, number))
        remove = action(
            self, f"Remove marker {number}", partial(marking.remove, number), icon="close"
        )
        label = Label(str(number), "strong")
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("00"))
        self._lack.setIndent(label.minimumWidth() + 16)
        self.setLayout(column(row(label, self.note, tool_button(remove)), self._lack, spacing=1))

    def display(self, marker: Marker) -> None:
        self.note.show_text(marker.note)
        placed = [side for side in SIDES if getattr(marker, side)]
        self._lack.setText(f"Only in the {placed[0]} photo" if len(placed) == 1 else "")
        self._lack.setVisible(len(placed) == 1)


class MarkersPage(QStackedWidget):
    def __init__(
        self, examine_state: ExamineState, marking: MarkerUndoStack, mark: QAction
    ) -> None:
        super().__init__()
        self._examine_state, self._marking = examine_state, marking
        self.rows: dict[int, MarkerRow] = {}
        self._list = column()
        self.start = button("Place markers", lambda: mark.setChecked(True))
        advice = "Click a feature in one photo and then in the other. Both get the same number."
        self.addWidget(EmptyState("marker", "No markers yet", advice, self.start))
        hint = Label("Drag a marker to move it. Right-click it to remove it.", "caption", wrap=True)
        self.addWidget(scrolling(self._list, hint))
        examine_state.edited.connect(self._display)

    def _display(self) -> None:
        markers = {each.number: each for each in self._marking.markers}
        for number in self.rows.keys() - markers.keys():
            gone = self.rows.pop(number)
            self._list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for place, (number, marker) in enumerate(markers.items()):
            if number not in self.rows:
                self.rows[number] = MarkerRow(self._marking, number)
                self._list.insertWidget(place, self.rows[number])
            self.rows[number].display(marker)
            self.rows[number].setEnabled(self._examine_state.editable)
        self.start.setEnabled(self._examine_state.editable)
        self.setCurrentIndex(bool(markers))
