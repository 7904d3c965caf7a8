"""Thumbnails in rows. Qt's own icon view lays out every item, which takes seconds at a million."""

from collections.abc import Iterable

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractItemView

from canthus_app import theme
from canthus_app.widgets.card_painting import draw_captions
from canthus_app.widgets.cards import Card, CardModel, Index
from canthus_app.widgets.pictures import draw_picture

PADDING = 6
BADGE = 22
Move = QAbstractItemView.CursorAction


class CardGrid(QAbstractItemView):
    """Pictures of at least `side` pixels, with their captions; or, as a `strip`, one bare row."""

    def __init__(self, name: str, model: CardModel, side: int, *, strip: bool = False) -> None:
        super().__init__()
        self.cards, self._side, self._strip = model, side, strip
        self.setAccessibleName(name)
        self.setModel(model)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        # Qt then scrolls by moving the pixels, and asks only for the strip that comes into sight.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        if strip:
            self.setFixedHeight(side + 2 * PADDING + 10)
        else:  # a bar that came and went would change the columns, and so its own cause
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def _columns(self) -> int:
        if self._strip:
            return max(1, self.cards.rowCount())
        return max(1, self.viewport().width() // (self._side + 2 * PADDING))

    def _cell(self) -> QSize:
        if self._strip:
            return QSize(1, 1) * (self._side + 2 * PADDING)
        width = max(self._side, self.viewport().width() // self._columns())
        return QSize(width, width + 2 * self.fontMetrics().height() + 4)

    def _place(self, position: int) -> QRect:
        line, column = divmod(position, self._columns())
        cell = self._cell()
        x, y = column * cell.width(), line * cell.height()
        return QRect(QPoint(x - self.horizontalOffset(), y - self.verticalOffset()), cell)

    def _position(self, point: QPoint) -> int:
        cell, columns = self._cell(), self._columns()
        column = min(max(0, point.x() + self.horizontalOffset()) // cell.width(), columns - 1)
        line = 0 if self._strip else max(0, point.y() + self.verticalOffset()) // cell.height()
        return line * columns + column

    def updateGeometries(self) -> None:
        cell, view = self._cell(), self.viewport().size()
        if self._strip:
            bar, length, page = self.horizontalScrollBar(), cell.width(), view.width()
            length *= self._columns()
        else:
            bar, length, page = self.verticalScrollBar(), cell.height(), view.height()
            length *= -(-self.cards.rowCount() // self._columns())
        bar.setRange(0, max(0, length - page))
        bar.setEnabled(length > page)
        bar.setPageStep(page)
        bar.setSingleStep(cell.width() // 3)
        super().updateGeometries()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(dx, dy)

    def horizontalOffset(self) -> int:
        return self.horizontalScrollBar().value()

    def verticalOffset(self) -> int:
        return self.verticalScrollBar().value()

    def isIndexHidden(self, index: Index) -> bool:
        return False

    def visualRect(self, index: Index) -> QRect:
        return self._place(index.row()) if index.isValid() else QRect()

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def indexAt(self, point: QPoint) -> QModelIndex:
        position = self._position(point)
        return self.cards.index(position if self._place(position).contains(point) else -1, 0)

    def scrollTo(self, index: Index, hint: object = None) -> None:
        if not index.isValid():
            return
        self.updateGeometries()
        place, view = self.visualRect(index), self.viewport().rect()
        for bar, before, after in (
            (self.horizontalScrollBar(), place.left(), place.right() - view.right()),
            (self.verticalScrollBar(), place.top(), place.bottom() - view.bottom()),
        ):
            bar.setValue(bar.value() + min(before, max(0, after)))

    def moveCursor(self, action: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        count, columns, now = self.cards.rowCount(), self._columns(), self.currentIndex().row()
        page = columns * max(1, self.viewport().height() // self._cell().height())
        step = {
            Move.MoveLeft: -1,
            Move.MoveRight: 1,
            Move.MoveUp: -columns if now >= columns else 0,
            Move.MoveDown: columns,
            Move.MovePageUp: -page,
            Move.MovePageDown: page,
            Move.MoveHome: -count,
            Move.MoveEnd: count + 1,
        }.get(action, 0)
        wanted = now + step if now >= 0 or action == Move.MoveEnd else 0
        return self.cards.index(min(max(0, wanted), count - 1), 0)

    def setSelection(self, rect: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """From one corner's card to the other's, in reading order."""
        first, last = sorted(map(self._position, (rect.topLeft(), rect.bottomRight())))
        last = min(last, self.cards.rowCount() - 1)
        selection = QItemSelection()
        if first <= last:
            selection.select(self.cards.index(first, 0), self.cards.index(last, 0))
        self.selectionModel().select(selection, command)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar = self.horizontalScrollBar() if self._strip else self.verticalScrollBar()
        bar.event(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every card."""

    def paintEvent(self, event: QPaintEvent) -> None:
        area = event.rect()
        last = min(self._position(area.bottomRight()), self.cards.rowCount() - 1)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, QColor(theme.colours().panel))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position in range(self._position(area.topLeft()), last + 1):
                self._draw(painter, position)

    def _draw(self, painter: QPainter, position: int) -> None:
        colours, place, card = theme.colours(), self._place(position), self.cards.card(position)
        index = self.cards.index(position, 0)
        selected = self.selectionModel().isSelected(index)
        focused = self.hasFocus() and index == self.currentIndex()
        if selected or focused:
            painter.setPen(QPen(QColor(colours.accent), 2 if focused else 1))
            painter.setBrush(QColor(colours.selection if selected else colours.panel))
            painter.drawRoundedRect(QRectF(place).adjusted(1.5, 1.5, -1.5, -1.5), 9, 9)
        side = place.width() - 2 * PADDING
        square = QRect(place.left() + PADDING, place.top() + PADDING, side, side)
        draw_picture(painter, square, card.pictures[0] if card else None)
        if card and not self._strip:
            below = QRect(square.bottomLeft() + QPoint(1, 3), place.bottomRight())
            ticked = selected and self.selectionMode() == self.SelectionMode.MultiSelection
            self._draw_captions(painter, below.adjusted(0, 0, -PADDING, -4), card)
            self._draw_badges(painter, square, ("check",) if ticked else card.badges)

    def _draw_captions(self, painter: QPainter, area: QRect, card: Card) -> None:
        draw_captions(painter, area, card.title, card.detail.partition("\n")[0])

    def _draw_badges(self, painter: QPainter, square: QRect, names: Iterable[str]) -> None:
        badge = QRect(square.right() - BADGE - 3, square.top() + 4, BADGE, BADGE)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.LIGHT.panel))  # over a photo, whatever the theme
        for name in names:
            painter.drawEllipse(badge)
            theme.icon(name).paint(painter, badge.adjusted(3, 3, -3, -3))
            badge.translate(-BADGE - 3, 0)
