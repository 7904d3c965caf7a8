"""A few faces side by side, each of which can be clicked."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from canthus_app.theme import LIGHT, font
from canthus_app.widgets.pictures import draw_picture

SPACING = 6


class FacesRow(QWidget):
    """It has `places` squares across its width, each of at most `largest` pixels."""

    clicked = Signal(int)

    def __init__(self, name: str, places: int, largest: int) -> None:
        super().__init__()
        self._places, self._largest = places, largest
        self._tags: Sequence[str] = ()
        self.pictures: Sequence[QImage | None] = ()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_pictures(self, pictures: Sequence[QImage | None], *tags: str) -> None:
        """None leaves a square blank, and a null image gives it an icon."""
        self.pictures, self._tags = pictures[: self._places], tags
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
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, tag in enumerate(self._tags[: len(self.pictures)]):
                draw_tag(painter, self.square(place), tag)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place in range(len(self.pictures)):
            inside = self.square(place).contains(event.position().toPoint())
            if inside and event.button() == Qt.MouseButton.LeftButton:
                self.clicked.emit(place)


def draw_tag(painter: QPainter, square: QRect, word: str, *, warning: bool = False) -> None:
    painter.setFont(font(0.82, strong=True))
    metrics = painter.fontMetrics()
    tag = QRectF(0, 0, metrics.horizontalAdvance(word) + 10, metrics.height() + 2)
    tag.moveBottomLeft(QRectF(square).adjusted(4, 0, 0, -4).bottomLeft())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(
        QColor(LIGHT.warning_fill if warning else LIGHT.panel)
    )  # over a photo, whatever the theme
    painter.drawRoundedRect(tag, 4, 4)
    painter.setPen(QColor(LIGHT.warning if warning else LIGHT.text))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, word)
