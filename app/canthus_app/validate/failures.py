"""The Failed files panel: every file that got no score, and why."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTreeWidgetItem

from canthus.evaluation.failure import Failure
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import Label, counted, plain_tip

CAUSES = {
    "no_face": "No face",
    "unreadable": "Unreadable",
    "unsuitable": "Unsuitable",
    "left_out": "Left out",
}
NONE_YET = "None yet", "After a run, photos with no face and unreadable files are listed."


class FailuresPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Failed files")
        self._empty = EmptyState("photo", *NONE_YET)
        self.files = TextTable("Failed files")
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self._pages = QStackedWidget()
        # It takes what is left, or the protocol above would be squeezed on a small screen.
        self._pages.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumHeight(2 * self.files.minimumHeight())
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.files)
        self.cause = Label(role="caption", wrap=True)
        self.files.currentItemChanged.connect(self._explain)
        self.body.addWidget(self._pages, 1)
        self.body.addWidget(self.cause)
        self._explain(None)

    def show_failures(self, failures: tuple[Failure, ...]) -> None:
        self.files.clear()
        self.files.addTopLevelItems([_item(failure) for failure in failures])
        self.subtitle.setText(counted(len(failures), "file") if failures else "")
        self._empty.say("None", "Every photo was read, and had a face.")
        self._pages.setCurrentWidget(self.files if failures else self._empty)
        if first := self.files.topLevelItem(0):
            self.files.setCurrentItem(first)

    def clear(self) -> None:
        self.show_failures(())
        self._empty.say(*NONE_YET)

    def _explain(self, item: QTreeWidgetItem | None) -> None:
        self.cause.setText(item.data(0, Qt.ItemDataRole.UserRole) if item else "")
        self.cause.setVisible(item is not None)


def _item(failure: Failure) -> QTreeWidgetItem:
    file = failure.file
    item = QTreeWidgetItem([f"{file.parent.name}/{file.name}", CAUSES[failure.status]])
    item.setData(0, Qt.ItemDataRole.UserRole, failure.message)
    item.setToolTip(0, plain_tip(str(file)))
    return item
