"""Where the two examiners differ, side by side, and how that was resolved."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QWidget

from canthus.casework.amendments import (
    describe_observation,
    disagreements,
    disputed,
    outdated,
    resolution_holds,
)
from canthus.casework.checklist import checklist
from canthus.casework.contents import Contents
from canthus.casework.records import ROLES, Examination, Observation, Resolution, moment
from canthus_app.examine.state import ExamineState
from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label, Role

NOT_AGREED = "No agreement: the report gives both"
TableLine = tuple[str, ...]  # an item, and what each examiner found


class SideBySide(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[TableLine] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(MARGIN)
        self._grid.setVerticalSpacing(GAP)
        for place, share in enumerate((3, 5, 5)):
            self._grid.setColumnStretch(place, share)

    def display(self, lines: list[TableLine]) -> None:
        """The first line is the heading."""
        if lines == self.lines:
            return
        self.lines = lines
        for label in self.findChildren(Label):
            label.setParent(None)
        for number, line in enumerate(lines):
            for place, text in enumerate(line):
                role: Role = "strong" if not number else "body" if place else "muted"
                label = Label(text, role, wrap=True)
                label.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._grid.addWidget(label, number, place)


class ResolutionForm(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self.outcome = QComboBox(placeholderText="The conclusion that both agree to")
        self.outcome.setAccessibleName("Outcome")
        self.reasons = NoteEdit("How the differences were settled, or why they remain", 3, 8)
        self.by = QLineEdit(placeholderText="Who settled it")
        self.by.setAccessibleName("Who settled it")
        self.record = button("Record the resolution", self._record, primary=True)
        self.setLayout(column(self.outcome, self.reasons, row(self.by, self.record)))
        for signal in (self.outcome.currentIndexChanged, self.reasons.edited, self.by.textChanged):
            signal.connect(self._enable)
        examine_state.pair_changed.connect(self._start)

    @property
    def begun(self) -> bool:
        return bool(self.reasons.toPlainText())

    def _start(self) -> None:
        opened = self._examine_state.opened
        self.outcome.clear()
        for step in reversed(checklist(opened.examination.checklist).scale) if opened else ():
            self.outcome.addItem(step.short, step.value)
        self.outcome.addItem(NOT_AGREED, None)
        self.outcome.setCurrentIndex(-1)
        self.reasons.show_text("")
        self.by.clear()
        self._enable()

    def _enable(self) -> None:
        said = self.reasons.toPlainText().strip() and self.by.text().strip()
        self.record.setEnabled(bool(said) and self.outcome.currentIndex() >= 0)

    def _record(self) -> None:
        opened = self._examine_state.opened
        assert opened
        step, reasons = self.outcome.currentData(), self.reasons.toPlainText()
        resolution = Resolution(step, self.by.text().strip(), reasons)
        resolve = partial(opened.case.resolve, opened.number, resolution)
        self._examine_state.record(resolve, self._start)


class DifferencesPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self.table, self.form = SideBySide(), ResolutionForm(examine_state)
        self.notice = Notice(closable=False)
        self.outcome, self.by = Label(role="strong", wrap=True), Label(role="caption", wrap=True)
        self.reasons = Label(wrap=True)
        self.replace = button("Record another", self._replace)
        settled = column(self.outcome, self.by, self.reasons, row(self.replace, None), spacing=4)
        self._settled = holder(settled)
        key = Label("The first examiner's markers are amber, the second's blue.", "caption")
        key.setWordWrap(True)
        layout = column(scrolling(self.table, key), self.notice, self._settled, self.form)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        examine_state.edited.connect(self._display)

    def _replace(self) -> None:
        self._settled.hide()
        self.form.show()

    def _display(self) -> None:
        opened = self._examine_state.opened
        if not (opened and opened.examination.second_opinion):
            self.table.display([])
            self._show_resolution(None, None)
            return
        contents, examination = opened.case.contents, opened.examination
        self.table.display(_lines(contents, examination))
        holds = resolution_holds(contents, examination)
        self._show_resolution(examination, examination.resolution if holds else None)
        stale, editable = outdated(contents, examination), self._examine_state.editable
        if stale:
            self.notice.warning("A resolution can follow once the opinions are given again.")
        elif not disputed(examination):
            self.notice.info("The opinions agree, and so do the findings that both made.")
        else:
            self.notice.clear()
        wanted = disputed(examination) and (not holds or self.form.begun)
        self.form.setVisible(wanted and editable and not stale)
        self.replace.setVisible(editable)

    def _show_resolution(
        self, examination: Examination | None, resolution: Resolution | None
    ) -> None:
        said = "", "", ""
        if examination and resolution:
            step, scale = resolution.step, checklist(examination.checklist)
            outcome = NOT_AGREED if step is None else f"Agreed: {scale.step(step).short}"
            said = outcome, f"{resolution.by}, {moment(resolution.time)}", resolution.reasons
        for label, text in zip((self.outcome, self.by, self.reasons), said):
            label.setText(text)
        self._settled.setVisible(resolution is not None)


def _lines(contents: Contents, examination: Examination) -> list[TableLine]:
    scale = checklist(examination.checklist)
    opinions = [each for each in map(examination.opinion_of, ROLES) if each]
    lines = [("", *(each.examiner for each in opinions))]
    lines.append(("Opinion", *(scale.step(each.step).short for each in opinions)))
    first, second = (contents.analysis_of(examination, role) for role in ROLES)
    if first and second and first.suitability != second.suitability:
        lines.append(("Photo", first.suitability.capitalize(), second.suitability.capitalize()))
    lines += [(e.item, _said(e.first), _said(e.second)) for e in disagreements(examination)]
    both = [examination.findings(role) for role in ROLES]
    for key, name in scale.names.items():
        seen = [each.observations.get(key, Observation()) for each in both]
        if {each.finding for each in seen} == {"different", None}:  # only one of them noticed it
            lines.append((name, *map(_said, seen)))
    markers = [
        "\n".join(f"{m.number}. {m.note or m.shape.capitalize()}" for m in each.markers)
        for each in both
    ]
    return [*lines, ("Markers", *(each or "None" for each in markers))] if any(markers) else lines


def _said(observation: Observation) -> str:
    finding = describe_observation(replace(observation, note="")).capitalize()
    return f"{finding}\n{observation.note}".strip()
