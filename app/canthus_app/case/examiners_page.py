"""Each examiner that the case names, with their qualifications."""

from PySide6.QtWidgets import QWidget

from canthus.casework.contents import Contents
from canthus.casework.exhibits import examiner_names
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case.choosing_table import ChoosingTable, Rows
from canthus_app.case_state import CaseState
from canthus_app.widgets.controls import column
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.text import Label

_WHO = "The analyst is listed here, and so is everyone who records an analysis or an opinion."


class ExaminersPage(QWidget):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__()
        self.list = ChoosingTable("Examiners", "Examiner", "Qualifications")
        self.qualifications = NoteEdit("Qualifications: training, experience, proficiency", 7, 12)
        self._field = CaseField(case_state, self.qualifications)
        self.setLayout(column(self.list, Label(_WHO, "caption", wrap=True), self.qualifications))
        self.list.follow(case_state, _rows, self._point_at)

    def _point_at(self, name: str) -> None:
        self._field.point_at(_target(name) if name else None)


def _rows(contents: Contents) -> Rows:
    return {
        name: [name, "Given" if _target(name).read(contents).strip() else "Not given"]
        for name in sorted(examiner_names(contents), key=str.casefold)
    }


def _target(name: str) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.examiner(name), "qualifications", ""),
        lambda case, text: case.set_qualifications(name, text),
    )
