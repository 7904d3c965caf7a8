"""Text that stays text. Left alone, Qt would render a name such as `<b>x</b>` as rich text."""

import html
from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QEnterEvent, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMessageBox, QToolTip, QWidget

from canthus_app.theme import font

Role: TypeAlias = Literal[
    "body", "muted", "caption", "strong", "heading", "title", "warning", "error"
]

_SCALES = {"caption": 0.92, "heading": 1.08, "title": 1.4}


class Label(QLabel):
    def __init__(self, text: str = "", role: Role = "body", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        if wrap:  # one long word, such as a path, must not widen what holds it
            self.setMinimumWidth(1)
        self.setProperty("role", role)
        self.setFont(font(_SCALES.get(role, 1), strong=role in ("strong", "heading", "title")))

    def reserve(self, lines: int) -> None:
        """Keep room for that many, so that nothing moves under the mouse when the text changes."""
        self.setMinimumHeight(lines * self.fontMetrics().lineSpacing() + 2)


class ElidedLabel(Label):
    """One line that gives way when space is short, and then shows the whole as a tooltip."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._fitted())

    def enterEvent(self, event: QEnterEvent) -> None:
        """Events pass through Python only under the mouse, since each waits for busy workers."""
        self.installEventFilter(self)

    def leaveEvent(self, event: QEvent) -> None:
        self.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip() and self._fitted() != self.text():
            QToolTip.showText(event.globalPos(), plain_tip(self.text()), self)
            return True
        return False

    def _fitted(self) -> str:
        line, width = " ".join(self.text().splitlines()), self.contentsRect().width() + 1
        return self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideMiddle, width)


def plain_tip(text: str) -> str:
    """What to give `setToolTip` or a ToolTipRole so that `text` shows as typed."""
    return f'<div style="white-space: pre-wrap">{html.escape(text)}</div>' if text else ""


def plain_caption(text: str) -> str:
    """The same for a button, tab or menu item, where `&` marks a shortcut."""
    return text.replace("&", "&&")


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def confirm(parent: QWidget, question: str, detail: str, verb: str) -> bool:
    """Ask before something that is hard to take back. Cancel is the default."""
    box = QMessageBox(parent)
    box.setWindowTitle("Canthus")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    proceed = box.addButton(plain_caption(verb), QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is proceed
