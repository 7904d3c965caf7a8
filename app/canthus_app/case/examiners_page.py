"""Each examiner that the case names, with their qualifications."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from canthus.casework.exhibits import examiner_names
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case_state import CaseState
from canthus_app.widgets.controls import column
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import Label

_WHO = "The analyst is listed here, and so is everyone who records an analysis or an opinion."


class ExaminersPage(QWidget):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__()
        self._case_state = case_state
        self._listed: list[list[str]] = []
        self._chosen = ""
        self.list = TextTable("Examiners", "Examiner", "Qualifications")
        self.qualifications = NoteEdit("Qualifications: training, experience, proficiency", 7, 12)
        self._field = CaseField(case_state, self.qualifications)
        self.setLayout(column(self.list, Label(_WHO, "caption", wrap=True), self.qualifications))
        self.list.currentItemChanged.connect(self._choose)
        case_state.replaced.connect(self._start_afresh)
        case_state.changed.connect(self._follow)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._point_at("")
        self._follow()

    def _follow(self) -> None:
        contents = self._case_state.case.contents
        listed = [
            [name, "Given" if _target(name).read(contents).strip() else "Not given"]
            for name in sorted(examiner_names(contents), key=str.casefold)
        ]
        if listed != self._listed or not self._chosen:
            self._listed = listed
            with QSignalBlocker(self.list):
                self.list.clear()
                for place, cells in enumerate(listed):
                    item = self.list.add(cells)
                    if cells[0] == self._chosen or not place:
                        self.list.setCurrentItem(item)
            self._choose()

    def _choose(self) -> None:
        item = self.list.currentItem()
        if (chosen := item.text(0) if item else "") != self._chosen:
            self._point_at(chosen)

    def _point_at(self, name: str) -> None:
        self._chosen = name
        self._field.point_at(_target(name) if name else None)


def _target(name: str) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.examiner(name), "qualifications", ""),
        lambda case, text: case.set_qualifications(name, text),
    )
