"""The Failed files panel: every file that got no score, and why."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTreeWidget, QTreeWidgetItem

from canthus.evaluation.results import Failure
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.text import counted, plain_tip

CAUSES = {"no_face": "No face", "unreadable": "Unreadable", "left_out": "Left out"}


class FailuresPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Failed files")
        self._empty = EmptyState(
            "photo", "None yet", "After a run, photos with no face and unreadable files are here."
        )
        self.files = QTreeWidget(rootIsDecorated=False, uniformRowHeights=True, columnCount=2)
        self.files.setAccessibleName("Failed files")
        self.files.setTextElideMode(Qt.TextElideMode.ElideLeft)
        header = self.files.header()
        header.hide()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.setSectionResizeMode(1, header.ResizeMode.ResizeToContents)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.files)
        self.body.addWidget(self._pages, 1)

    def show_failures(self, failures: tuple[Failure, ...]) -> None:
        self.files.clear()
        self.files.addTopLevelItems([_item(failure) for failure in failures])
        self.subtitle.setText(counted(len(failures), "file") if failures else "")
        self._empty.say("None", "Every photo was read, and had a face.")
        self._pages.setCurrentWidget(self.files if failures else self._empty)


def _item(failure: Failure) -> QTreeWidgetItem:
    file = failure.file
    item = QTreeWidgetItem([f"{file.parent.name}/{file.name}", CAUSES[failure.status]])
    for column in range(2):
        item.setToolTip(column, plain_tip(f"{file}\n{failure.message}"))
    return item
