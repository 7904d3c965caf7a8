"""Stating why the analyst is searching or looking, for the gallery's log."""

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.state import AppState
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.text import Label

_ADVICE = (
    "The gallery's log records it with your searches, views and exports, after the open case's"
    " reference. It holds until you open another gallery or case."
)


class ReasonDialog(Prompt):
    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent, "State a reason for the log", "Use it")
        self._trail = AuditTrail.of(state)
        self.reason = QLineEdit(self._trail.reason)
        self.body.addLayout(form(("&Reason", self.reason)))
        self.body.addWidget(Label(_ADVICE, "muted", wrap=True))
        self.reason.setFocus()

    def go_on(self) -> None:
        self._trail.state_reason(self.reason.text())
        self.accept()
