"""One whole original, with its numbered markers. Nothing of the other photo is ever drawn here."""

from collections.abc import Mapping

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from canthus.casework.records import Point
from canthus.face.face import Face
from canthus_app.widgets import face_marks
from canthus_app.widgets.photo_view import PhotoView

REACH = 9  # screen pixels within which a press takes a marker
FACE_ROOM = 3.4  # eye distances across the view, when it shows the face


class OriginalView(PhotoView):
    """It only reports what the examiner asks for. Space marks the middle of the view."""

    placed = Signal(float, float)
    marker_moved = Signal(int, float, float)
    marker_removed = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.face: Face | None = None
        self.markers: Mapping[int, Point] = {}
        self._editable = self._placing = False
        self.bare = False  # the photo and nothing else
        self._held: int | None = None
        self._pressed_at = QPointF()

    def set_markers(self, markers: Mapping[int, Point], editable: bool, placing: bool) -> None:
        self.markers, self._editable, self._placing = markers, editable, placing
        self.setCursor(Qt.CursorShape.CrossCursor if placing else Qt.CursorShape.ArrowCursor)
        self.update()

    def middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    def show_face(self) -> None:
        """Any two faces come out at one size."""
        if self.face:
            zoom = min(self.width(), 0.85 * self.height()) / (FACE_ROOM * self.face.camera.scale)
            self.hold(QRectF(*self.face.box).center(), self.middle(), zoom)
            self.framed.emit()
        else:
            self.show_whole()

    def show_actual_size(self) -> None:
        self.hold(self.to_photo(self.middle()), self.middle(), 1 / self.devicePixelRatioF())
        self.framed.emit()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if self.bare or self.pixels is None:
            return
        if self.face:
            box = self._placement().mapRect(QRectF(*self.face.box))
            if box.width() < self.width() / 4:  # there is room for others: say who is meant
                pad = box.width() / 4
                face_marks.draw_corners(painter, box.adjusted(-pad, -pad, pad, pad))
        for number, point in self.markers.items():
            face_marks.draw_marker(painter, self.to_view(QPointF(*point)), number)
        if self._placing and self.hasFocus() and not self.underMouse():
            face_marks.draw_cross(painter, self.middle())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, taken = event.position(), self._marker_at(event.position())
        if taken is None:
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.RightButton:
            self.marker_removed.emit(taken)
        else:
            self._held = taken

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            super().mouseMoveEvent(event)
        elif point := self._in_photo(event.position()):
            self.markers = {**self.markers, self._held: point}
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        panning, held, self._held = self._grip is not None, self._held, None
        super().mouseReleaseEvent(event)
        clicked = (event.position() - self._pressed_at).manhattanLength() < 4
        if held is not None and held in self.markers:
            self.marker_moved.emit(held, *self.markers[held])
        elif panning and clicked and event.button() == Qt.MouseButton.LeftButton:
            self._place(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._placing:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._place(self.middle())
        else:
            super().keyPressEvent(event)

    def _in_photo(self, position: QPointF) -> Point | None:
        point = self.to_photo(position)
        return (point.x(), point.y()) if self._bounds().contains(point) else None

    def _place(self, position: QPointF) -> None:
        if self._placing and (point := self._in_photo(position)):
            self.placed.emit(*point)

    def _marker_at(self, position: QPointF) -> int | None:
        if not self._editable or self.bare:
            return None
        gaps = {
            number: QLineF(position, self.to_view(QPointF(*point))).length()
            for number, point in self.markers.items()
        }
        return min((n for n in gaps if gaps[n] <= REACH), key=gaps.__getitem__, default=None)
