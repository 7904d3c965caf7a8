"""One model in the Models dialog: what it is, its licence, and whether it is installed."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from canthus.models.catalogue import ModelStatus
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.text import ElidedLabel, Label

_STATUSES = {"installed": "Installed", "absent": "Not installed", "unusable": "Not usable"}


class ModelRow(QFrame):
    def __init__(self, model: ModelStatus, remove: Callable[[ModelStatus], object]) -> None:
        super().__init__()
        self.model = model
        size = f"  ·  {model.bytes / 1e6:.1f} MB" if model.bytes else ""
        purpose = ElidedLabel(model.purpose[:1].upper() + model.purpose[1:] + size, "muted")
        self.status = Label(
            _STATUSES[model.status], "muted" if model.status == "absent" else "strong"
        )
        self.remove = button("Remove…", lambda: remove(model))
        self.remove.setFlat(True)
        self.remove.setAutoDefault(False)
        self.remove.setAccessibleName(f"Remove {model.title}")
        top = row(Label(model.title, "strong"), purpose, self.status, self.remove)
        top.setStretch(1, 1)
        layout = column(top, spacing=3)
        layout.setContentsMargins(MARGIN, 10, MARGIN, MARGIN)
        published = model.published
        licence = published.licence_summary if published else f"Licence: {model.licence}"
        self.licence, self.problem = Label(licence, "caption"), Label(model.message, "error")
        for label in (self.licence, self.problem):
            label.setWordWrap(True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            layout.addWidget(label)
        self.setLayout(layout)
        self.problem.setVisible(bool(model.message))
        self.remove.setVisible(model.status != "absent")
