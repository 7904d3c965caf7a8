"""In the header: which case is open, and whether all of it is saved."""

from PySide6.QtWidgets import QLabel, QWidget

from canthus_app.case_state import CaseState
from canthus_app.theme import MARGIN, icon
from canthus_app.widgets.controls import button, row
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip


class CaseBadge(QWidget):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__()
        self._case_state = case_state
        mark = QLabel()
        mark.setPixmap(icon("case").pixmap(16, 16))
        self.name, self.status = ElidedLabel(role="strong"), Label(role="muted")
        self.name.setMaximumWidth(220)
        self.save = button("Save as a case…", case_state.file_wanted.emit)
        self.save.setFlat(True)
        self.setLayout(row(mark, self.name, self.status, self.save, spacing=6))
        self.setContentsMargins(MARGIN, 0, 0, 0)
        for signal in (case_state.changed, case_state.trouble_changed):
            signal.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        case_state, path = self._case_state, self._case_state.path
        self.setVisible(case_state.begun or path is not None)
        self.name.setText(path.name if path else "Quick search")
        self.name.setToolTip(plain_tip(str(path)) if path else "")
        status = (
            "read-only"
            if case_state.read_only
            else "not all saved"
            if case_state.trouble
            else "saved"
        )
        protected = path and case_state.case.protection
        self.status.setText(f"{status}  ·  protected" if protected else status)
        self.status.setVisible(path is not None)
        self.save.setVisible(path is None)
