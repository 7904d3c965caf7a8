"""How a card looks: the same in the grid, in a list and in a dialog."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from canthus_app import theme
from canthus_app.widgets.cards import Card
from canthus_app.widgets.pictures import draw_picture
from canthus_app.widgets.text import plain_tip


def draw_captions(painter: QPainter, area: QRect, title: str, detail: str) -> None:
    """A title over any lines of detail, each cut to fit, midway up the area."""
    colours = theme.colours()
    lines = [(title, colours.text, 1.0)]
    lines += [(line, colours.muted, 0.9) for line in detail.splitlines()]
    painter.setFont(theme.font())
    height = painter.fontMetrics().height() + 1
    top = area.top() + (area.height() - height * len(lines)) // 2
    for number, (text, colour, scale) in enumerate(lines):
        painter.setFont(theme.font(scale))
        painter.setPen(QColor(colour))
        fitted = painter.fontMetrics().elidedText(
            " ".join(text.split()), Qt.TextElideMode.ElideRight, area.width()
        )
        line = QRect(area.left(), top + number * height, area.width(), height)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, fitted)


def draw_row(painter: QPainter, area: QRect, card: Card | None, *, detailed: bool = True) -> None:
    """The pictures, as high as the area, and the captions beside them."""
    square = QRect(area.left(), area.top(), area.height(), area.height())
    for picture in card.pictures if card else (None,):
        draw_picture(painter, square, picture)
        square.translate(area.height() + 3, 0)
    if card:
        rest = area.adjusted(square.left() - area.left() + 7, 0, 0, 0)
        draw_captions(painter, rest, card.title, card.detail if detailed else "")


class CardTile(QWidget):
    """One card by itself, to show whom or what a dialog is about."""

    def __init__(self, card: Card | None = None, height: int = 64) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(height)
        self.set_card(card)

    def set_card(self, card: Card | None) -> None:
        self.card = card
        words = f"{card.title}\n{card.detail}" if card else ""
        self.setAccessibleName(words)
        self.setToolTip(plain_tip(words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_row(painter, self.rect(), self.card)
