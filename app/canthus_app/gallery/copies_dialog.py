"""After an erasure: the cases, backups and exports that the log knows to hold a copy."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from canthus.gallery.history import COPY_HEADINGS, Copy
from canthus.storage.spreadsheet import write_csv
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.row_table import RowMessage, RowTable, TextModel
from canthus_app.widgets.saving import ask_to_save
from canthus_app.widgets.text import Label

_ADVICE = (
    "The erasure did not reach these files. Deal with each one as your laboratory's rules say."
    " The log does not know of files that were copied, moved or deleted outside Canthus."
)


class CopiesDialog(Prompt):
    def __init__(self, parent: QWidget, copies: Sequence[Copy]) -> None:
        super().__init__(parent, "Copies that remain", "Save as CSV…")
        self.resize(760, 400)
        self.cancel.setText("Close")
        self.model = TextModel(self, Copy.cells, *map(str.capitalize, COPY_HEADINGS))
        self.model.replace(copies)
        table = RowTable("Copies that remain", self.model)
        self.body.addWidget(Label(_ADVICE, "muted", wrap=True))
        self.body.addWidget(table, 1)
        self.body.addWidget(RowMessage(table))

    def go_on(self) -> None:
        rows = [COPY_HEADINGS, *map(Copy.cells, self.model.rows)]
        ask_to_save(self, "copies.csv", self.notice, lambda path: write_csv(path, rows))
