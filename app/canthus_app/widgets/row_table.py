"""Tables and lists whose cost does not grow with their length."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from canthus_app import theme
from canthus_app.widgets.card_painting import draw_row
from canthus_app.widgets.cards import ROOT, CardModel, Index
from canthus_app.widgets.table import list_rows
from canthus_app.widgets.text import Label, plain_tip


class RowTable(QTableView):
    def __init__(self, name: str, model: QAbstractItemModel, row_height: int = 28) -> None:
        super().__init__()
        self.setModel(model)
        list_rows(self, name, row_height)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(row_height)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # as in CardGrid
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colours().panel))
        super().paintEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Home and End go to the first and last row, since whole rows are selected."""
        if action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            last = action == self.CursorAction.MoveEnd
            column = max(0, self.currentIndex().column())
            return self.model().index(self.model().rowCount() - 1 if last else 0, column)
        return super().moveCursor(action, modifiers)

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        """After a reset, Qt keeps the old rows' scroll range until its event loop next turns."""
        self.executeDelayedItemsLayout()
        super().scrollTo(index, hint)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row."""


class RowMessage(Label):
    """The whole of the last cell of a table's current row, which its column may cut short."""

    def __init__(self, table: RowTable) -> None:
        super().__init__(role="muted", wrap=True)
        self._table = table
        self.hide()
        table.selectionModel().currentRowChanged.connect(self._follow)
        table.model().rowsRemoved.connect(self._follow)

    def _follow(self) -> None:
        last = self._table.model().columnCount() - 1
        self.setText(self._table.currentIndex().siblingAtColumn(last).data() or "")
        self.setVisible(bool(self.text()))


class CardList(RowTable):
    """Cards one under another."""

    def __init__(self, name: str, model: CardModel, row_height: int = 56) -> None:
        super().__init__(name, model, row_height)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setItemDelegate(_CardRow(model))


class _CardRow(QStyledItemDelegate):
    def __init__(self, model: CardModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colours().accent)) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours().selection))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        draw_row(painter, option.rect.adjusted(6, 6, -6, -6), self._model.card(index.row()))
        painter.restore()


class TextModel(QAbstractTableModel):
    """Rows that `cells` puts into words when they come into sight."""

    def __init__(
        self, parent: QObject, cells: Callable[[Any], Sequence[str]], *headings: str
    ) -> None:
        super().__init__(parent)
        self.headings, self._cells = headings, cells
        self.rows: list[Any] = []

    def replace(self, rows: Sequence[Any]) -> None:
        if self.rows:  # a reset would forget the columns' widths
            self.beginRemoveRows(ROOT, 0, len(self.rows) - 1)
            self.rows = []
            self.endRemoveRows()
        self.extend(rows)

    def extend(self, rows: Sequence[Any]) -> None:
        if rows:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self.rows += rows
            self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        named = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.headings[section] if named else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(self._cells(self.rows[index.row()])[index.column()].splitlines())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self._cells(self.rows[index.row()])[index.column()])
        return None
