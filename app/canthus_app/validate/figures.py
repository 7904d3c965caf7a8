"""The Figures panel: a row for each matcher, and the notes that go with them."""

from PySide6.QtWidgets import QSizePolicy

from canthus.evaluation import table
from canthus.evaluation.results import Evaluation
from canthus_app.validate.cell_table import CellTable
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import Label


class FiguresPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Figures")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.table = CellTable("Figures by matcher")
        self.notes = Label(role="caption", wrap=True)
        self.body.addWidget(self.table)
        self.body.addWidget(self.notes)

    def show_figures(self, evaluation: Evaluation, far: float) -> None:
        figures = evaluation.figures(far)
        self.subtitle.setText(f"{evaluation.plan.source.name}: {table.extent(figures[0])}")
        self.table.show_rows([table.cells(row) for row in figures])
        self.notes.setText(" ".join(evaluation.notes(far)))
        self.notes.setVisible(bool(self.notes.text()))
