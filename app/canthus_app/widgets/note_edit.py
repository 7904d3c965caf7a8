"""A box for notes that grows with them."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit

_PADDING = 10  # the theme's, with the border


class NoteEdit(QPlainTextEdit):
    edited = Signal(str)  # by the user

    def __init__(self, name: str, least_lines: int = 1, most_lines: int = 8) -> None:
        super().__init__(placeholderText=name, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lines = least_lines, most_lines
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))
        self._fit()

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)

    def _fit(self) -> None:
        least, most = self._lines
        lines = int(self.document().size().height())  # a plain document is measured in lines
        height = (self.fontMetrics().lineSpacing() + 1) * min(max(lines, least), most)
        self.setFixedHeight(height + _PADDING + 2)
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if lines > most else policy.ScrollBarAlwaysOff
        )
