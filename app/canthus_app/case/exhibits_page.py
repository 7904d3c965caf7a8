"""Each file that the case received, with its label and its continuity."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.casework.exhibits import file_name, received_files
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case_state import CaseState
from canthus_app.widgets.controls import column
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import ElidedLabel


class ExhibitsPage(QWidget):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__()
        self._case_state = case_state
        self._listed: dict[str, list[str]] = {}  # each row's cells, by the file's hash
        self._chosen = ""
        self.list, self._hash = TextTable("Exhibits", "File", "Label"), ElidedLabel(role="caption")
        self.label = QLineEdit(placeholderText="The exhibit's label, as EX/1")
        self.label.setAccessibleName("The exhibit's label")
        self.account = NoteEdit("Continuity: from whom it came, when and how", 5, 10)
        boxes: dict[str, QLineEdit | NoteEdit] = {"label": self.label, "account": self.account}
        self._fields = {name: CaseField(case_state, box) for name, box in boxes.items()}
        self.setLayout(column(self.list, self._hash, self.label, self.account))
        self.list.currentItemChanged.connect(self._choose)
        case_state.replaced.connect(self._start_afresh)
        case_state.changed.connect(self._follow)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._point_at("")
        self._follow()

    def _follow(self) -> None:
        contents, listed = self._case_state.case.contents, {}
        for sha256, picture in received_files(contents).items():
            kept = contents.continuity_of(sha256)
            listed[sha256] = [file_name(picture), kept.label if kept else ""]
        if listed != self._listed or not self._chosen:
            self._listed = listed
            with QSignalBlocker(self.list):
                self.list.clear()
                for place, (sha256, cells) in enumerate(listed.items()):
                    item = self.list.add(cells)
                    if sha256 == self._chosen or not place:
                        self.list.setCurrentItem(item)
            self._choose()

    def _choose(self) -> None:
        place = self.list.currentIndex().row()
        if (chosen := list(self._listed)[place] if place >= 0 else "") != self._chosen:
            self._point_at(chosen)

    def _point_at(self, sha256: str) -> None:
        self._chosen = sha256
        self._hash.setText(f"SHA-256 {sha256}" if sha256 else "The case has received no file yet.")
        for name, field in self._fields.items():
            field.point_at(_target(sha256, name) if sha256 else None)


def _target(sha256: str, name: str) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.continuity_of(sha256), name, ""),
        lambda case, text: case.set_continuity(sha256, **{name: text}),
    )
