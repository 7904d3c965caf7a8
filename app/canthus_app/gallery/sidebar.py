"""The Gallery workspace's pages, each with its count, and the tools for the whole file."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from canthus_app import theme
from canthus_app.widgets.cards import Index
from canthus_app.widgets.controls import column, tool_button

WIDTH = 184
_COUNT, _URGENT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class Sidebar(QWidget):
    def __init__(self, icons_by_page: Mapping[str, str], tools: Iterable[QAction]) -> None:
        super().__init__()
        self.setFixedWidth(WIDTH)
        self.pages = QListWidget()
        self.pages.setAccessibleName("Pages")
        self.pages.setIconSize(QSize(18, 18))
        self.pages.setSpacing(1)
        self.pages.setItemDelegate(_Counted(self.pages))
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for title, icon in icons_by_page.items():
            QListWidgetItem(theme.icon(icon), title, self.pages)
        self.reason = QLineEdit(placeholderText="Reason for looking")
        self.reason.setAccessibleName("Reason for looking")
        self.reason.setToolTip(
            "It is logged with your searches, views and exports, after the open case's reference."
        )
        self.reason.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # the File menu asks for it too
        layout = column(self.pages, self.reason, spacing=0)
        layout.addSpacing(theme.GAP)
        for each in tools:
            each.setIconText(f" {each.iconText()}")  # in line with the pages' titles
            tool = tool_button(each, with_text=True)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab leads to the page; the menu has these
            tool.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            layout.addWidget(tool)
        self.setLayout(layout)

    def annotate(self, page: int, text: str, urgent: bool = False) -> None:
        self.pages.item(page).setData(_COUNT, text)
        self.pages.item(page).setData(_URGENT, urgent)

    def annotation(self, page: int) -> str:
        return self.pages.item(page).data(_COUNT) or ""


class _Counted(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        font, urgent, colours = theme.font(0.92), bool(index.data(_URGENT)), theme.colours()
        font.setBold(urgent)
        painter.setFont(font)
        painter.setPen(QColor(colours.warning if urgent else colours.muted))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(option.rect.adjusted(0, 0, -theme.GAP, 0), right, index.data(_COUNT) or "")
        painter.restore()
