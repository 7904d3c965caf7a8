"""A short list of things to tick."""

from collections.abc import Collection, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.text import Label

Key = TypeVar("Key")
MOST_ROWS = 6  # in sight at once


class TickList(QWidget, Generic[Key]):
    changed = Signal()

    def __init__(self, name: str, captions: Mapping[Key, str], ticked: Collection[Key]) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName(name)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items = {key: QListWidgetItem(text, self.list) for key, text in captions.items()}
        line = self.fontMetrics().height() + 8
        for item in self._items.values():
            item.setSizeHint(QSize(0, line))
        self.list.setFixedHeight(line * min(len(captions), MOST_ROWS) + 2)
        self.all = button("All", lambda: self._tick(self._items))
        self.none = button("None", lambda: self._tick(()))
        for each in (self.all, self.none):
            each.setFlat(True)
            each.setAutoDefault(False)
        heading = row(Label(name, "strong"), None, self.all, self.none, spacing=0)
        self.setLayout(column(heading, self.list, spacing=2))
        self.list.itemChanged.connect(self.changed)
        self._tick(ticked)

    def ticked(self) -> list[Key]:
        items = self._items.items()
        return [key for key, item in items if item.checkState() == Qt.CheckState.Checked]

    def _tick(self, keys: Collection[Key]) -> None:
        with QSignalBlocker(self.list):
            for key, item in self._items.items():
                item.setCheckState(
                    Qt.CheckState.Checked if key in keys else Qt.CheckState.Unchecked
                )
        self.changed.emit()
