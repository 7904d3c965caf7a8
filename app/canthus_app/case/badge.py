"""In the header: which case is open, and whether all of it is saved."""

from PySide6.QtWidgets import QLabel, QWidget

from canthus_app.case.desk import Desk
from canthus_app.theme import MARGIN, icon
from canthus_app.widgets.controls import button, row
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip


class CaseBadge(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        mark = QLabel()
        mark.setPixmap(icon("case").pixmap(16, 16))
        self.name, self.status = ElidedLabel(role="strong"), Label(role="muted")
        self.name.setMaximumWidth(220)
        self.save = button("Save as a case…", desk.file_wanted.emit)
        self.save.setFlat(True)
        self.setLayout(row(mark, self.name, self.status, self.save, spacing=6))
        self.setContentsMargins(MARGIN, 0, 0, 0)
        for signal in (desk.changed, desk.trouble_changed):
            signal.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        desk, path = self._desk, self._desk.path
        self.setVisible(desk.begun or path is not None)
        self.name.setText(path.name if path else "Quick search")
        self.name.setToolTip(plain_tip(str(path)) if path else "")
        status = "read-only" if desk.read_only else "not all saved" if desk.trouble else "saved"
        self.status.setText(status)
        self.status.setVisible(path is not None)
        self.save.setVisible(path is None)
