"""A table of plain text whose rows can stand under others, and the look of every flat one."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QToolTip, QTreeWidget, QTreeWidgetItem

from canthus_app.widgets.text import plain_tip


def list_rows(view: QTableView, name: str, row_height: int) -> None:
    """Make a grid of cells behave as a list of one-line rows."""
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(view.SelectionBehavior.SelectRows)
    view.setSelectionMode(view.SelectionMode.SingleSelection)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(row_height)
    view.horizontalHeader().setHighlightSections(False)


class TextTable(QTreeWidget):
    def __init__(self, name: str, *headings: str, wide: int = 0) -> None:
        """Without headings, it lists names with a short word beside each."""
        super().__init__(columnCount=len(headings) or 2)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setHeaderHidden(not headings)
        self.setMinimumHeight(self.fontMetrics().height() + 8)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setResizeContentsPrecision(50)  # rows, beside those in sight
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(wide, QHeaderView.ResizeMode.Stretch)

    def add(self, cells: Sequence[str], under: QTreeWidgetItem | None = None) -> QTreeWidgetItem:
        return QTreeWidgetItem(under or self.invisibleRootItem(), list(cells))

    def viewportEvent(self, event: QEvent) -> bool:
        """A cell's tooltip is its whole text, which its column may cut short."""
        if isinstance(event, QHelpEvent):
            text = self.indexAt(event.pos()).data() or ""
            QToolTip.showText(event.globalPos(), plain_tip(text), self)
            return True
        return super().viewportEvent(event)
