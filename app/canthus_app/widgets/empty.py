"""What a panel shows while it has nothing to show: what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from canthus_app import theme
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.text import Label


class EmptyState(QWidget):
    def __init__(self, icon: str, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        picture = QLabel()
        picture.setPixmap(theme.icon(icon).pixmap(36, 36))
        self.title = Label(title, "strong", wrap=True)
        self.advice = Label(advice, "muted", wrap=True)
        for label in (picture, self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(None, picture, self.title, self.advice, spacing=6)
        layout.addSpacing(6)
        layout.addLayout(row(None, *buttons, None))
        layout.addStretch(1)
        layout.setContentsMargins(2 * theme.GAP, 0, 2 * theme.GAP, 0)
        self.setLayout(layout)

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)
