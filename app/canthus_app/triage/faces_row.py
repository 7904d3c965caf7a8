"""A few faces side by side, each of which can be clicked."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from canthus_app.widgets.pictures import draw_picture

SPACING = 6


class FacesRow(QWidget):
    """It has `places` squares across its width, each of at most `largest` pixels."""

    clicked = Signal(int)

    def __init__(self, name: str, places: int, largest: int) -> None:
        super().__init__()
        self._places, self._largest = places, largest
        self.pictures: Sequence[QImage | None] = ()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_pictures(self, pictures: Sequence[QImage | None]) -> None:
        """None leaves a square blank, and a null image gives it an icon."""
        self.pictures = pictures[: self._places]
        self.update()

    def square(self, place: int) -> QRect:
        side = min((self.width() + SPACING) // self._places - SPACING, self._largest)
        return QRect(place * (side + SPACING), 0, side, side)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight(max(self.square(0).height(), 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, picture in enumerate(self.pictures):
                draw_picture(painter, self.square(place), picture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place in range(len(self.pictures)):
            inside = self.square(place).contains(event.position().toPoint())
            if inside and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(place)
