"""Giving one opinion. No step is ever chosen for the examiner."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QRadioButton, QWidget

from canthus.casework.checklist import CURRENT, checklist
from canthus.casework.records import Opinion
from canthus.errors import InputError
from canthus_app.examine.bench import Bench
from canthus_app.examine.sheet import Draft
from canthus_app.widgets.controls import button, column, row
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label


class OpinionForm(QWidget):
    ending = Signal()  # just before it goes out of sight
    closed = Signal()

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._field = bench, "opinion"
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
        assert self._bench.sheet
        examination, self._field = self._bench.sheet.examination, field
        earlier: Opinion | None = getattr(examination, field)
        first = field == "opinion"
        self._title.setText(
            "Revised opinion" if earlier else "Opinion" if first else "Second opinion"
        )
        usual = self._bench.desk.case.contents.details.analyst if first else ""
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
    def _draft(self) -> Draft:
        return self._bench.sheet.drafts.get(self._field, Draft()) if self._bench.sheet else Draft()

    def _choose(self, step: int) -> None:
        self._keep(replace(self._draft, step=step))

    def _keep(self, draft: Draft) -> None:
        assert self._bench.sheet
        self._bench.sheet.drafts[self._field] = draft
        self._enable()

    def _enable(self) -> None:
        sheet, step = self._bench.sheet, self._draft.step
        self.record.setEnabled(step is not None and bool(self.examiner.text().strip()))
        self.cancel.setVisible(bool(sheet and self._field in sheet.drafts))
        statement = "Choose the step that the observations support."
        if sheet and step is not None:
            statement = checklist(sheet.examination.checklist).step(step).statement
        self._statement.setText(statement)

    def _record(self) -> None:
        bench, draft = self._bench, self._draft
        sheet, lineup = bench.sheet, bench.lineup
        assert sheet and draft.step is not None
        blind = bool(lineup and lineup.blind and not sheet.case.contents.list_seen(lineup.search))
        opinion = Opinion(
            draft.step, self.examiner.text().strip(), draft.reasons, blind, independent=sheet.sealed
        )
        given = {self._field: opinion}
        try:
            checklist(sheet.examination.checklist).require_fitting(sheet.with_changes(**given))
        except InputError as error:
            self.notice.error(str(error))
            return
        self.ending.emit()
        sheet.sealed = False
        del sheet.drafts[self._field]
        bench.edit(typing=False, **given)

    def _close(self) -> None:
        assert self._bench.sheet
        self._bench.sheet.drafts.pop(self._field)
        self.ending.emit()
        self.start(self._field)
        self.closed.emit()
