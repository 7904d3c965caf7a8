"""A frame or a photo, with a numbered box round each face."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from canthus.triaging.material import Box
from canthus.triaging.people import Person
from canthus_app.widgets.face_marks import draw_box
from canthus_app.widgets.photo_view import PhotoView

CLICK = 4  # pixels that the pointer may move without panning
ROOM = 3  # pixels between a face and its box, which must not cover a small one


class BoxedView(PhotoView):
    person_chosen = Signal(Person)

    def __init__(self) -> None:
        super().__init__("Footage")
        self.boxes: Sequence[tuple[Person, Box]] = ()
        self._selected: Collection[Person] = ()
        self._pressed = QPointF()

    def set_boxes(self, boxes: Sequence[tuple[Person, Box]], selected: Collection[Person]) -> None:
        self.boxes, self._selected = boxes, selected
        self.setAccessibleDescription(", ".join(person.label for person, _ in boxes))
        self.update()

    def place_of(self, box: Box) -> QRectF:
        area = QRectF(*box)
        place = QRectF(self.to_view(area.topLeft()), self.to_view(area.bottomRight()))
        return place.adjusted(-ROOM, -ROOM, ROOM, ROOM)

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        for person, box in sorted(self.boxes, key=lambda pair: pair[0] in self._selected):
            draw_box(painter, self.place_of(box), person.number, person in self._selected)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position()
        under = [(box[2], each) for each, box in self.boxes if self.place_of(box).contains(point)]
        if under and (point - self._pressed).manhattanLength() <= CLICK:
            self.person_chosen.emit(min(under, key=lambda pair: pair[0])[1])
