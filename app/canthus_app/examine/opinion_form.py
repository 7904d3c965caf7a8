"""Giving one opinion. No step is ever chosen for the examiner."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from canthus.casework.checklist import CURRENT, checklist
from canthus.casework.records import Opinion
from canthus.errors import InputError
from canthus_app.examine.open_examination import OpinionDraft
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label


class OpinionForm(QWidget):
    ending = Signal()  # just before it goes out of sight
    closed = Signal()

    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state, self._field = examine_state, "opinion"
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

    def start(self, field: str) -> None:
        """On the examination's `opinion` or `second_opinion`."""
        assert self._examine_state.opened
        examination, self._field = self._examine_state.opened.examination, field
        earlier: Opinion | None = getattr(examination, field)
        first = field == "opinion"
        self._title.setText(
            "Revised opinion" if earlier else "Opinion" if first else "Second opinion"
        )
        usual = self._examine_state.case_state.case.contents.details.analyst if first else ""
        self.examiner.setText(earlier.examiner if earlier else usual)
        self.reasons.show_text(self._draft.reasons)
        self.notice.clear()
        self._group.setExclusive(False)  # or the last pair's step could not be cleared
        for value, each in self.steps.items():
            each.setText(checklist(examination.checklist).step(value).short)
            each.setChecked(value == self._draft.step)
        self._group.setExclusive(True)
        self._enable()

    @property
    def _draft(self) -> OpinionDraft:
        return (
            self._examine_state.opened.drafts.get(self._field, OpinionDraft())
            if self._examine_state.opened
            else OpinionDraft()
        )

    def _choose(self, step: int) -> None:
        self._keep(replace(self._draft, step=step))

    def _keep(self, draft: OpinionDraft) -> None:
        assert self._examine_state.opened
        self._examine_state.opened.drafts[self._field] = draft
        self._enable()

    def _enable(self) -> None:
        opened, step = self._examine_state.opened, self._draft.step
        self.record.setEnabled(step is not None and bool(self.examiner.text().strip()))
        self.cancel.setVisible(bool(opened and self._field in opened.drafts))
        statement = "Choose the step that the observations support."
        if opened and step is not None:
            statement = checklist(opened.examination.checklist).step(step).statement
        self._statement.setText(statement)

    def _record(self) -> None:
        examine_state, draft = self._examine_state, self._draft
        opened, lineup = examine_state.opened, examine_state.lineup
        assert opened and draft.step is not None
        blind = bool(lineup and lineup.blind and not opened.case.contents.list_seen(lineup.search))
        opinion = Opinion(
            draft.step,
            self.examiner.text().strip(),
            draft.reasons,
            blind,
            independent=opened.sealed,
        )
        given = {self._field: opinion}
        try:
            checklist(opened.examination.checklist).require_fitting(opened.with_changes(**given))
        except InputError as error:
            self.notice.error(str(error))
            return
        self.ending.emit()
        opened.sealed = False
        del opened.drafts[self._field]
        examine_state.edit(typing=False, **given)

    def _close(self) -> None:
        assert self._examine_state.opened
        self._examine_state.opened.drafts.pop(self._field)
        self.ending.emit()
        self.start(self._field)
        self.closed.emit()
