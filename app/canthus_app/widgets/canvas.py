"""A widget that paints its own picture, usually on a rounded ground."""

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from canthus_app.theme import colours

ARROWS: dict[int, QPoint] = {
    Qt.Key.Key_Left: QPoint(-1, 0),
    Qt.Key.Key_Right: QPoint(1, 0),
    Qt.Key.Key_Up: QPoint(0, -1),
    Qt.Key.Key_Down: QPoint(0, 1),
}
_BY_KEYBOARD = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)


class Canvas(QWidget):
    """Subclasses implement `draw`. It takes the keyboard, and shows a ring when tabbed to."""

    def __init__(self, name: str, *, on_ground: bool = True) -> None:
        super().__init__()
        self._on_ground = on_ground
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(96, 96)
        self._ringed = False

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._ringed = event.reason() in _BY_KEYBOARD
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()), 6, 6)
        corners = QPainterPath()
        corners.addRect(QRectF(self.rect()))
        with QPainter(self) as painter:
            if self._on_ground:
                painter.fillRect(self.rect(), QColor(colours().well))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.save()
            self.draw(painter)
            painter.restore()
            if self._on_ground:
                painter.fillPath(corners - outline, QColor(colours().panel))
            if self._ringed and self.hasFocus():
                painter.setPen(QPen(QColor(colours().accent), 2))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
