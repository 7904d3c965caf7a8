"""A message in the place that it is about."""

from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from canthus_app import theme
from canthus_app.widgets.controls import action, row, tool_button
from canthus_app.widgets.text import Label


class Notice(QFrame):
    """Hidden until it has something to say. Connect a job's `failed` to `error`."""

    def __init__(self, *buttons: QWidget, closable: bool = True) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._icon = QLabel()
        self._label = Label(wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self._icon, self._label, *buttons)
        layout.setStretch(1, 1)
        if closable:
            layout.addWidget(tool_button(action(self, "Dismiss", self.clear, icon="close")))
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def info(self, text: str) -> None:
        self._say("info", text)

    def warning(self, text: str) -> None:
        self._say("warning", text)

    def error(self, text: str) -> None:
        self._say("error", text)

    def clear(self) -> None:
        self._label.clear()
        self.hide()

    def _say(self, level: Literal["info", "warning", "error"], text: str) -> None:
        self._label.setText(text)
        self._icon.setPixmap(theme.icon(level).pixmap(16, 16))
        self.setProperty("level", level)
        self.style().polish(self)
        self.setVisible(bool(text))
