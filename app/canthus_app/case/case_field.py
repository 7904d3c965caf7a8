"""A box whose text is kept in the case when the typing pauses."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus_app.case_state import CaseState
from canthus_app.delayed_save import DelayedSave
from canthus_app.widgets.note_edit import NoteEdit


@dataclass
class FieldTarget:
    """The place in the case that a box stands for."""

    read: Callable[[Contents], str]
    save: Callable[[Case, str], object]
    typed: str | None = None  # until the case has it


class CaseField(QObject):
    """It follows another writer's changes, unless something typed here is waiting to be saved."""

    def __init__(self, case_state: CaseState, box: QLineEdit | NoteEdit) -> None:
        super().__init__(box)
        self._case_state, self._box = case_state, box
        self._delayed = DelayedSave(case_state)
        self._target: FieldTarget | None = None
        (box.textEdited if isinstance(box, QLineEdit) else box.edited).connect(self._hold)
        case_state.changed.connect(self._follow)

    def point_at(self, target: FieldTarget | None) -> None:
        self._delayed.collect()
        self._target = target
        self._follow()

    def _hold(self, text: str) -> None:
        target, case = self._target, self._case_state.case
        assert target
        target.typed = text

        def save() -> None:  # of the latest text, so that a late retry undoes nothing
            if (latest := target.typed) is not None:
                target.save(case, latest)

        self._delayed.hold(self, lambda: self._case_state.write(save))

    def _follow(self) -> None:
        target, box = self._target, self._box
        box.setReadOnly(not target or bool(self._case_state.read_only))
        kept = target.read(self._case_state.case.contents) if target else ""
        if target and target.typed is not None:
            if target.typed != kept or self._case_state.queue.busy or self._delayed.isActive():
                return
            target.typed = None
        if isinstance(box, NoteEdit):
            box.show_text(kept)
        elif kept != box.text():
            box.setText(kept)
