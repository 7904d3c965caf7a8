"""The Figures panel: a row for each matcher, and the notes that go with them."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from canthus.evaluation import table
from canthus.evaluation.results import Evaluation
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import Label, plain_tip


class FiguresPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Figures")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.table = QTableWidget()
        self.table.setAccessibleName("Figures by matcher")
        self.table.setShowGrid(False)
        self.table.setWordWrap(False)
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setSectionsClickable(False)
        self.table.horizontalHeader().setHighlightSections(False)
        self.notes = Label(role="caption", wrap=True)
        self.body.addWidget(self.table)
        self.body.addWidget(self.notes)

    def show_figures(self, evaluation: Evaluation, far: float) -> None:
        figures = evaluation.figures(far)
        rows = [table.cells(row) for row in figures]
        self.subtitle.setText(f"{evaluation.plan.source.name}: {table.extent(figures[0])}")
        with QSignalBlocker(self.table):  # the selection may point past the new rows meanwhile
            self.table.setRowCount(len(rows))
            self.table.setColumnCount(len(rows[0]))
            self.table.selectRow(max(0, self.table.currentRow()))
        for column, cells in enumerate(zip(*rows)):
            heading = _item(cells[0].heading, column)
            heading.setToolTip(plain_tip(cells[0].meaning))
            self.table.setHorizontalHeaderItem(column, heading)
            for row, cell in enumerate(cells):
                self.table.setItem(row, column, _item(cell.text, column))
        header = self.table.horizontalHeader().sizeHint().height()
        self.table.setFixedHeight(header + self.table.verticalHeader().length())
        self.notes.setText(" ".join(evaluation.notes(far)))
        self.notes.setVisible(bool(self.notes.text()))


def _item(text: str, column: int) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return item
