"""One whole original, with its numbered markers. Nothing of the other photo is ever drawn here."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPathStroker

from canthus.casework.records import MarkerShape, Point, Role
from canthus.face.face import Face
from canthus_app.examine.marker_drawing import DrawnMark, course, draw_mark, path_of
from canthus_app.widgets import face_marks
from canthus_app.widgets.photo_view import PhotoView
from canthus_app.widgets.pictures import nearest_within

REACH = 7  # screen pixels within which a press takes a marker's line
STRIDE = 4  # screen pixels between an outline's points. A shorter drag is a click.
SMALL_FACE = 0.06  # the distance between the eyes, as a share of the photo's longer side
FACE_ROOM = 3.4  # eye distances across the view, when it shows the face
_LEFT, _RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class OriginalView(PhotoView):
    """It only reports what the examiner asks for.

    Space puts a point at the middle of the view. Enter ends an outline, and Escape drops one.
    """

    placed = Signal(str, object)  # the shape and its points
    marker_moved = Signal(int, object)
    marker_removed = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.face: Face | None = None
        self.markers: Mapping[int, DrawnMark] = {}
        self.others: Mapping[int, DrawnMark] = {}  # the other examiner's, which cannot be taken
        self.role: Role = 1
        self.bare = False  # the photo and nothing else
        self._editable = False
        self._tool: MarkerShape | None = None
        self._held: tuple[int, DrawnMark] | None = None
        self._drawn: list[Point] = []  # of the mark that is being drawn, in the order of drawing
        self._dragging = False
        self._pressed_at = QPointF()

    def set_markers(
        self, markers: Mapping[int, DrawnMark], editable: bool, tool: MarkerShape | None
    ) -> None:
        if tool != self._tool:
            self._drawn, self._dragging = [], False
        if not self._held:
            self.markers = markers
        self._editable, self._tool = editable, tool
        self.setCursor(Qt.CursorShape.CrossCursor if tool else Qt.CursorShape.ArrowCursor)
        self.update()

    def middle(self) -> QPointF:
        return QRectF(self.rect()).center()

    @property
    def face_is_small(self) -> bool:
        """Beside its photo, as in a frame of footage."""
        if not self.face or self.pixels is None:
            return False
        return bool(self.face.camera.scale < SMALL_FACE * max(self.pixels.shape))

    def show_face(self) -> None:
        """Any two faces come out at one size."""
        if self.face:
            zoom = min(self.width(), 0.85 * self.height()) / (FACE_ROOM * self.face.camera.scale)
            self.hold(QRectF(*self.face.box).center(), self.middle(), zoom)
            self._reframe = self.show_face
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
        unfinished = [(0, self._unfinished())] if self._drawn else []
        for number, mark in (*self.others.items(), *self.markers.items(), *unfinished):
            draw_mark(painter, mark, self._on_screen(mark), number)
        if self._tool and self.hasFocus() and not self.underMouse():
            face_marks.draw_cross(painter, self.middle())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at, taken = event.position(), self._marker_at(event.position())
        drawing = self._tool not in (None, "point") and event.button() == _LEFT
        if taken and event.button() == _RIGHT:
            self.marker_removed.emit(taken)
        elif drawing and self._in_photo(event.position()):
            self._drawn, self._dragging = [self._point(event.position())], True
        elif taken and (not self._tool or self.markers[taken].shape == "point"):
            self._held = taken, self.markers[taken]
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._extend(event.position())
        elif self._held:
            self._shift(*self._held, event.position())
        else:
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        panning, held, self._held = self._grip is not None, self._held, None
        super().mouseReleaseEvent(event)
        clicked = (event.position() - self._pressed_at).manhattanLength() < STRIDE
        if self._dragging:
            self._finish()
        elif held:
            self.marker_moved.emit(held[0], self.markers[held[0]].points)
        elif panning and clicked and event.button() == _LEFT and self._tool == "point":
            self._put(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._tool:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._put(self.middle())
        elif self._drawn and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
        elif self._drawn and event.key() == Qt.Key.Key_Escape:
            self._drawn, self._dragging = [], False
            self.update()
        else:
            super().keyPressEvent(event)

    def _unfinished(self) -> DrawnMark:
        """An arrow is drawn from its tail, and kept from its tip."""
        assert self._tool
        points = reversed(self._drawn) if self._tool == "arrow" else self._drawn
        return DrawnMark(self._tool, tuple(points), self.role)

    def _on_screen(self, mark: DrawnMark) -> list[QPointF]:
        return [self.to_view(QPointF(*point)) for point in course(mark)]

    def _in_photo(self, position: QPointF) -> bool:
        return self.pixels is not None and self._bounds().contains(self.to_photo(position))

    def _point(self, position: QPointF) -> Point:
        point = nearest_within(self.to_photo(position), self._bounds())
        return point.x(), point.y()

    def _put(self, position: QPointF) -> None:
        if self._tool and self._in_photo(position) and self._point(position) not in self._drawn:
            self._drawn.append(self._point(position))
            if self._tool == "point" or (self._tool != "outline" and self._drawn[1:]):
                self._finish()
            self.update()

    def _extend(self, position: QPointF) -> None:
        kept = self._drawn if self._tool == "outline" else self._drawn[:1]
        if QLineF(position, self.to_view(QPointF(*kept[-1]))).length() >= STRIDE:
            self._drawn = [*kept, self._point(position)]
            self.update()

    def _finish(self) -> None:
        mark = self._unfinished()
        self._drawn, self._dragging = [], False
        if mark.shape == "point" or mark.points[1:]:
            self.placed.emit(mark.shape, mark.points)
        self.update()

    def _shift(self, number: int, mark: DrawnMark, position: QPointF) -> None:
        step = self.to_photo(position) - self.to_photo(self._pressed_at)
        moved = tuple((x + step.x(), y + step.y()) for x, y in mark.points)
        if all(self._bounds().contains(QPointF(*point)) for point in moved):
            self.markers = {**self.markers, number: replace(mark, points=moved)}
            self.update()

    def _marker_at(self, position: QPointF) -> int | None:
        """The newest whose line is within reach."""
        if not self._editable or self.bare:
            return None
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * REACH)
        for number, mark in reversed(list(self.markers.items())):
            line = path_of(mark.shape, self._on_screen(mark))
            ring = mark.shape == "point" and line.contains(position)
            if ring or stroker.createStroke(line).contains(position):
                return number
        return None
