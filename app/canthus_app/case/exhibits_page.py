"""Each file that the case received, with its label and its continuity."""

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.casework.contents import Contents
from canthus.casework.exhibits import file_name, received_files
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case.choosing_table import ChoosingTable, Rows
from canthus_app.case_state import CaseState
from canthus_app.widgets.controls import column
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.text import ElidedLabel


class ExhibitsPage(QWidget):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__()
        self.list = ChoosingTable("Exhibits", "File", "Label")
        self._hash = ElidedLabel(role="caption")
        self.label = QLineEdit(placeholderText="The exhibit's label, as EX/1")
        self.label.setAccessibleName("The exhibit's label")
        self.account = NoteEdit("Continuity: from whom it came, when and how", 5, 10)
        boxes: dict[str, QLineEdit | NoteEdit] = {"label": self.label, "account": self.account}
        self._fields = {name: CaseField(case_state, box) for name, box in boxes.items()}
        self.setLayout(column(self.list, self._hash, self.label, self.account))
        self.list.follow(case_state, _rows, self._point_at)

    def _point_at(self, sha256: str) -> None:
        self._hash.setText(f"SHA-256 {sha256}" if sha256 else "The case has received no file yet.")
        for name, field in self._fields.items():
            field.point_at(_target(sha256, name) if sha256 else None)


def _rows(contents: Contents) -> Rows:
    return {
        sha256: [file_name(picture), _target(sha256, "label").read(contents)]
        for sha256, picture in received_files(contents).items()
    }


def _target(sha256: str, name: str) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.continuity_of(sha256), name, ""),
        lambda case, text: case.set_continuity(sha256, **{name: text}),
    )
