"""The Failed files panel: every file that got no score, and why. It is hidden while empty."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QTreeWidgetItem

from canthus.evaluation.failure import Failure
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import Label, counted, plain_tip

CAUSES = {
    "no_face": "No face",
    "unreadable": "Unreadable",
    "unsuitable": "Unsuitable",
    "left_out": "Left out",
}


class FailuresPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Failed files")
        self.files = TextTable("Failed files")
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        # It takes what is left, so that the column scrolls as little as it can on a small screen.
        self.files.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.files.setMinimumHeight(2 * self.files.minimumHeight())
        self.cause = Label(role="caption", wrap=True)
        self.files.currentItemChanged.connect(self._explain)
        self.body.addWidget(self.files, 1)
        self.body.addWidget(self.cause)
        self.clear()

    def show_failures(self, failures: tuple[Failure, ...]) -> None:
        self.files.clear()
        self.files.addTopLevelItems([_item(failure) for failure in failures])
        self.subtitle.setText(counted(len(failures), "file"))
        self.setVisible(bool(failures))
        if first := self.files.topLevelItem(0):
            self.files.setCurrentItem(first)

    def clear(self) -> None:
        self.show_failures(())

    def _explain(self, item: QTreeWidgetItem | None) -> None:
        self.cause.setText(item.data(0, Qt.ItemDataRole.UserRole) if item else "")
        self.cause.setVisible(item is not None)


def _item(failure: Failure) -> QTreeWidgetItem:
    file = failure.file
    item = QTreeWidgetItem([f"{file.parent.name}/{file.name}", CAUSES[failure.status]])
    item.setData(0, Qt.ItemDataRole.UserRole, failure.message)
    item.setToolTip(0, plain_tip(str(file)))
    return item
