"""What each numbered marker points at, and each region of both photos enlarged."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QAction, QImage, QPainter, QPolygonF
from PySide6.QtWidgets import QStackedWidget, QWidget

from canthus.casework.records import SIDES, Exhibit, Mark, Marker, Picture
from canthus.media.photo import Photo
from canthus_app.examine.marker_undo import MarkerUndoStack
from canthus_app.examine.state import ExamineState
from canthus_app.jobs import Job
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.controls import action, button, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.pictures import fitted, to_image
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label

ENLARGEMENT = 110  # its height


def bounds_of(mark: Mark) -> QRectF:
    return QPolygonF([QPointF(*point) for point in mark.points]).boundingRect()


class Enlargement(Canvas):
    """A region in the photo's own pixels, with no adjustment."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.image = QImage()
        self._shown: Mark | None = None
        self._job = Job(self)
        self.setFixedHeight(ENLARGEMENT)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def display(
        self, read: Callable[[Picture], Photo], exhibit: Exhibit | None, mark: Mark | None
    ) -> None:
        if mark != self._shown:
            self._shown = mark
            self._job.cancel()
            self._set_image(QImage())
            if exhibit and mark:
                self._job.start(lambda: _cut(read(exhibit.picture), mark), self._set_image)

    def draw(self, painter: QPainter) -> None:
        if not self.image.isNull():
            place = fitted(QSizeF(self.image.size()), QRectF(self.rect()))
            reduced = place.width() < self.image.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, reduced)
            painter.drawImage(place, self.image)

    def _set_image(self, image: QImage) -> None:
        self.image = image
        self.update()


class MarkerRow(QWidget):
    def __init__(self, marking: MarkerUndoStack, number: int, show: Callable[[], object]) -> None:
        super().__init__()
        self.note, self._lack = NoteEdit(f"What marker {number} shows"), Label(role="caption")
        self.note.edited.connect(partial(marking.describe, number))
        self.go = action(self, f"Zoom to marker {number}", show, icon="search")
        remove = partial(marking.remove, number)
        self.remove = action(self, f"Remove marker {number}", remove, icon="close")
        label = Label(str(number), "strong")
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("00"))
        self._lack.setIndent(label.minimumWidth() + 16)
        self.enlargements = [Enlargement(f"Region {number}, {side}") for side in SIDES]
        self._pair = holder(row(*self.enlargements, spacing=4))
        self._pair.setContentsMargins(label.minimumWidth() + 8, 2, 0, 0)
        line = row(label, self.note, row(*map(tool_button, (self.go, self.remove)), spacing=0))
        self.setLayout(column(line, self._pair, self._lack, spacing=1))

    def display(self, examine_state: ExamineState, marker: Marker) -> None:
        self.note.show_text(marker.note)
        self.note.setReadOnly(not examine_state.editable)
        self.remove.setEnabled(examine_state.editable)
        placed = [name for side, name in enumerate(SIDES) if marker.mark(side)]
        self._lack.setText(f"Only in the {placed[0]} photo" if len(placed) == 1 else "")
        self._lack.setVisible(len(placed) == 1)
        self._pair.setVisible(marker.shape == "region")
        if marker.shape == "region":
            for side, exhibit in enumerate(photos_under(examine_state, marker)):
                self.enlargements[side].display(examine_state.reader(), exhibit, marker.mark(side))


class MarkersPage(QStackedWidget):
    wanted = Signal(Marker)  # in the middle of both views

    def __init__(
        self, examine_state: ExamineState, marking: MarkerUndoStack, mark: QAction, export: QAction
    ) -> None:
        super().__init__()
        self._examine_state, self._marking = examine_state, marking
        self.rows: dict[int, MarkerRow] = {}
        self._whose: object = None
        self._list = column()
        self.start = button("Place markers", lambda: mark.setChecked(True))
        advice = (
            "Choose a point, an arrow, an outline or a region above the photos. Mark the feature in"
            " one photo and then in the other. Both get the same number."
        )
        self.addWidget(EmptyState("marker", "No markers yet", advice, self.start))
        hint = Label("Drag a marker to move it. Right-click it to remove it.", "caption", wrap=True)
        self.export = button("Export the chart…", export.trigger)
        export.enabledChanged.connect(self.export.setEnabled)
        self.export.setEnabled(export.isEnabled())
        footer = row(hint, self.export)
        footer.setStretch(0, 1)
        self.addWidget(holder(column(scrolling(self._list), footer)))
        examine_state.edited.connect(self._display)

    def _display(self) -> None:
        examine_state = self._examine_state
        markers = {each.number: each for each in self._marking.markers}
        before, self._whose = self._whose, (examine_state.opened, examine_state.role)
        for number in self.rows.keys() - (markers.keys() if before == self._whose else set()):
            gone = self.rows.pop(number)
            self._list.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for place, (number, marker) in enumerate(markers.items()):
            if number not in self.rows:
                self.rows[number] = MarkerRow(self._marking, number, partial(self._show, number))
                self._list.insertWidget(place, self.rows[number])
            self.rows[number].display(examine_state, marker)
        self.start.setEnabled(examine_state.editable)
        self.setCurrentIndex(bool(markers))

    def _show(self, number: int) -> None:
        self.wanted.emit(next(each for each in self._marking.markers if each.number == number))


def photos_under(examine_state: ExamineState, marker: Marker) -> Sequence[Exhibit | None]:
    """The photo that each of its sides is on, or None for a side that is not placed."""
    found: list[Exhibit | None] = []
    for side in (0, 1):
        mark, photos = marker.mark(side), examine_state.photos(side)
        marked = (each for each in photos if mark and mark.photo in ("", each.picture.sha256))
        found.append(next(marked, None))
    return found


def _cut(photo: Photo, mark: Mark) -> QImage:
    height, width = photo.pixels.shape[:2]
    area = bounds_of(mark).translated(0.5, 0.5).toAlignedRect() & QRect(0, 0, width, height)
    part = photo.pixels[area.top() : area.bottom() + 1, area.left() : area.right() + 1]
    return to_image(part) if part.size else QImage()
