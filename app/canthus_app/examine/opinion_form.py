"""Giving one opinion. No step is ever chosen for the examiner."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from canthus.casework.checklist import CURRENT, checklist
from canthus.casework.records import Opinion, Role, field_of
from canthus.errors import InputError
from canthus_app.examine.open_examination import OpenExamination, OpinionDraft
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label

_UNSUITABLE = "Your analysis found the questioned photo unsuitable. The report gives both."


class OpinionForm(QWidget):
    ending = Signal()  # just before it goes out of sight
    closed = Signal()

    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._role: Role = 1
        self._title, self._statement = Label(role="strong"), Label(role="caption", wrap=True)
        self._statement.reserve(2)
        self._group = QButtonGroup(self)
        self.steps = {step.value: QRadioButton() for step in reversed(checklist(CURRENT).scale)}
        for value, each in self.steps.items():
            self._group.addButton(each)
            each.clicked.connect(partial(self._choose, value))
        self.reasons, self.notice = NoteEdit("Reasons", 3, 10), Notice()
        self.examiner = QLineEdit(placeholderText="Examiner's name")
        self.examiner.setAccessibleName("Examiner's name")
        self.record = button("Record the opinion", self._record, primary=True)
        self.cancel = button("Discard", self._close)
        self.setLayout(
            column(
                self._title,
                column(*self.steps.values(), spacing=7),
                self._statement,
                self.reasons,
                self.examiner,
                self.notice,
                row(self.record, None, self.cancel),
            )
        )
        self.reasons.edited.connect(lambda text: self._keep(replace(self._draft, reasons=text)))
        self.examiner.textChanged.connect(self._enable)

    def start(self, role: Role) -> None:
        examination, contents = self._opened.examination, self._opened.case.contents
        self._role, earlier = role, examination.opinion_of(role)
        title = "Opinion" if role == 1 else "Second opinion"
        self._title.setText(f"{title}, given again" if earlier else title)
        named = earlier or contents.analysis_of(examination, role)
        usual = contents.details.analyst if role == 1 else ""
        self.examiner.setText(named.examiner if named else usual)
        self.reasons.show_text(self._draft.reasons)
        self.notice.clear()
        self._group.setExclusive(False)  # or the last pair's step could not be cleared
        for value, each in self.steps.items():
            each.setText(checklist(examination.checklist).step(value).short)
            each.setChecked(value == self._draft.step)
        self._group.setExclusive(True)
        self._enable()

    @property
    def _opened(self) -> OpenExamination:
        assert self._examine_state.opened
        return self._examine_state.opened

    @property
    def _draft(self) -> OpinionDraft:
        return self._opened.drafts.get(self._role, OpinionDraft())

    def _choose(self, step: int) -> None:
        self._keep(replace(self._draft, step=step))
        analysis = self._opened.case.contents.analysis_of(self._opened.examination, self._role)
        at_odds = step and analysis and analysis.suitability == "unsuitable"
        self.notice.warning(_UNSUITABLE if at_odds else "")

    def _keep(self, draft: OpinionDraft) -> None:
        self._opened.drafts[self._role] = draft
        self._enable()

    def _enable(self) -> None:
        opened, step = self._opened, self._draft.step
        self.record.setEnabled(step is not None and bool(self.examiner.text().strip()))
        self.cancel.setVisible(self._role in opened.drafts)
        statement = "Choose the step that the observations support."
        if step is not None:
            statement = checklist(opened.examination.checklist).step(step).statement
        self._statement.setText(statement)

    def _record(self) -> None:
        opened, role, draft = self._opened, self._role, self._draft
        assert draft.step is not None
        opinion = Opinion(draft.step, self.examiner.text().strip(), draft.reasons)
        given: dict[str, Any] = {field_of(role, "opinion"): opinion}
        try:
            examination = replace(opened.examination, **given)
            checklist(examination.checklist).require_fitting(examination)
        except InputError as error:
            self.notice.error(str(error))
            return

        def done() -> None:
            opened.drafts.pop(role, None)
            opened.chosen_role = role

        self.ending.emit()
        self._examine_state.record(partial(opened.give_opinion, role, opinion), done)

    def _close(self) -> None:
        self._opened.drafts.pop(self._role)
        self.ending.emit()
        self.start(self._role)
        self.closed.emit()
