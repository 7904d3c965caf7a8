"""A photo with its faces: boxes to pick from, landmarks to drag, and eyes to place."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from canthus.face import landmarks
from canthus.face.face import Face
from canthus_app.widgets import face_marks
from canthus_app.widgets.canvas import ARROWS
from canthus_app.widgets.photo_view import PhotoView

REACH = 7  # screen pixels within which a press takes a landmark
SMALLEST_MARKED = 18  # screen pixels between the eyes; a smaller face shows as its box
_POINT_STEPS: dict[int, int] = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_PageUp: -1}


class FacePhotoView(PhotoView):
    """Only shows, unless `editable`. Even then it only reports what the analyst asks for."""

    picked = Signal(int)  # an index into the faces
    point_moved = Signal(int, float, float)
    point_unpinned = Signal(int)
    eye_placed = Signal(list)  # the one or two places so far, each (x, y)

    def __init__(self, name: str = "Photo") -> None:
        super().__init__(name)
        self.setMouseTracking(True)
        self.editable = False
        self.marked = True  # whether the chosen face's landmarks are drawn
        self._faces: Sequence[Face] = ()
        self._chosen: Face | None = None
        self._points = np.empty((0, 2))  # the chosen face's, as dragged so far
        self._pinned: Collection[int] = ()
        self._eyes: list[tuple[float, float]] | None = None  # None unless placing
        self._lit_point: int | None = None
        self._lit_box: int | None = None
        self._held: QPointF | None = None  # from the pointer to the landmark that it drags
        self._pressed_at = QPointF()
        self._moved = False

    def set_faces(
        self, faces: Sequence[Face], chosen: Face | None, pinned: Collection[int] = ()
    ) -> None:
        self._faces, self._chosen, self._pinned = faces, chosen, pinned
        in_hand = self._points[self._lit_point].copy() if self._moved and chosen else None
        self._points = np.array(chosen.points, float) if chosen else np.empty((0, 2))
        if in_hand is not None:  # a refit has arrived in the middle of the next drag
            self._points[self._lit_point] = in_hand
        if not chosen:
            self._lit_point, self._held, self._moved = None, None, False
        self.update()

    def show_face(self) -> None:
        """Zoom to the chosen face, or as near as the photo's edges allow."""
        if self._chosen:
            x, y, width, height = self._chosen.box
            margin = 0.22 * max(width, height)
            area = QRectF(x, y, width, height).adjusted(-margin, -margin, margin, margin)
            self.show_area(area.intersected(self._bounds()))

    def set_placing(self, placing: bool) -> None:
        self._eyes = [] if placing else None
        self.setCursor(Qt.CursorShape.CrossCursor if placing else Qt.CursorShape.ArrowCursor)
        self.update()

    def set_marked(self, marked: bool) -> None:
        self.marked = marked
        self.update()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if self._eyes is not None:
            for eye in self._eyes:
                face_marks.draw_cross(painter, self.to_view(QPointF(*eye)))
            if self.hasFocus() and not self.underMouse():
                face_marks.draw_ring(painter, QRectF(self.rect()).center())
            return
        for index, face in enumerate(self._faces):
            chosen = face is self._chosen
            if not chosen or (self.marked and not self._shows_points()):
                lit = chosen or index == self._lit_box
                face_marks.draw_box(painter, self._box(face), index + 1, lit)
        if self._chosen and self._shows_points():
            points = [self.to_view(QPointF(x, y)) for x, y in self._points]
            radius = min(max(self._chosen.camera.scale * self.zoom / 45, 1.2), 2.6)
            face_marks.draw_landmarks(painter, points, self._chosen.in_view, self._pinned, radius)
            if self._lit_point is not None:
                face_marks.draw_ring(painter, points[self._lit_point])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        self._point_at(event.position())
        if self._lit_point is None:
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.RightButton:
            self.point_unpinned.emit(self._lit_point)
        else:
            self._held = self.to_view(QPointF(*self._points[self._lit_point])) - event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._move_point(self.to_photo(event.position() + self._held))
        elif event.buttons():
            super().mouseMoveEvent(event)
        else:
            self._point_at(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._held = None
        clicked = (event.position() - self._pressed_at).manhattanLength() < 4
        if self._moved:
            self._drop_point()
        elif clicked and event.button() == Qt.MouseButton.LeftButton:
            if self._eyes is not None:
                self._place_eye(self._eyes, event.position())
            elif self._lit_box is not None:
                self.picked.emit(self._lit_box)

    def leaveEvent(self, event: QEvent) -> None:
        if self._held is None:
            self._drop_point()
            self._lit_point = self._lit_box = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, point = event.key(), self._lit_point
        if self._eyes is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Space):
            self._place_eye(self._eyes, QRectF(self.rect()).center())
        elif self._takes_points() and key in _POINT_STEPS:
            self._drop_point()
            step = _POINT_STEPS[key]
            self._lit_point = 0 if point is None else (point + step) % landmarks.COUNT
        elif point is not None and key in ARROWS:
            self._move_point(QPointF(*self._points[point]) + QPointF(ARROWS[key]) / self.zoom)
        elif point is not None and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.point_unpinned.emit(point)
        elif point is not None and key == Qt.Key.Key_Escape:
            self._drop_point()
            self._lit_point = None
        else:
            super().keyPressEvent(event)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and not event.isAutoRepeat():
            self._drop_point()

    def _shows_points(self) -> bool:
        large = self._chosen and self._chosen.camera.scale * self.zoom >= SMALLEST_MARKED
        return self.marked and bool(large) and self._eyes is None

    def _takes_points(self) -> bool:
        return self.editable and self._shows_points()

    def _box(self, face: Face) -> QRectF:
        x, y, width, height = face.box
        return QRectF(self.to_view(QPointF(x, y)), self.to_view(QPointF(x + width, y + height)))

    def _point_at(self, position: QPointF) -> None:
        """Light up what a press there would take."""
        self._drop_point()
        self._lit_point = self._lit_box = None
        if not self.editable or self._eyes is not None:
            return
        if self._takes_points():
            place = self.to_photo(position)
            distances = np.hypot(*(self._points - (place.x(), place.y())).T) * self.zoom
            if distances.min() <= REACH:
                self._lit_point = int(distances.argmin())
        if self._lit_point is None:
            for index, face in enumerate(self._faces):  # the smallest comes last, and wins
                if face is not self._chosen and self._box(face).contains(position):
                    self._lit_box = index
        idle = self._lit_point is None and self._lit_box is None
        self.setCursor(Qt.CursorShape.ArrowCursor if idle else Qt.CursorShape.PointingHandCursor)
        self.update()

    def _move_point(self, place: QPointF) -> None:
        self._points[self._lit_point], self._moved = (place.x(), place.y()), True
        self.update()

    def _drop_point(self) -> None:
        if self._moved:
            self._moved = False
            self.point_moved.emit(self._lit_point, *self._points[self._lit_point].tolist())

    def _place_eye(self, eyes: list[tuple[float, float]], position: QPointF) -> None:
        place = self.to_photo(position)
        eyes.append((place.x(), place.y()))
        self.update()
        self.eye_placed.emit(list(eyes))
