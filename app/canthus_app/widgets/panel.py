"""The titled card that workspaces are made of."""

from PySide6.QtWidgets import QFrame

from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.controls import column, holder, row
from canthus_app.widgets.text import ElidedLabel, Label


class Panel(QFrame):
    """Controls go in `header`, after the title and subtitle, and the rest in `body`."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.title, self.subtitle = Label(title, "heading"), ElidedLabel(role="muted")
        self.header = row(self.title)
        self.header.addWidget(self.subtitle, 1)
        top = holder(self.header)
        top.setMinimumHeight(28)
        self.body = column()
        layout = column(top)
        layout.addLayout(self.body, 1)
        layout.setContentsMargins(MARGIN, GAP, MARGIN, MARGIN)
        self.setLayout(layout)
