"""What the examiner makes of the questioned photo by itself, before the known one is shown."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QGridLayout, QLineEdit, QRadioButton, QWidget

from canthus.casework.checklist import CURRENT, checklist
from canthus.casework.claims import analysis_claim, analysis_order
from canthus.casework.pictures import same_questioned
from canthus.casework.records import SUITABILITIES, Exhibit, PhotoAnalysis, Role, moment
from canthus_app.examine.open_examination import OpenExamination
from canthus_app.examine.state import ExamineState
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label

MEANINGS = {
    "suitable": "Enough detail can be seen for a full comparison.",
    "limited": "Only some features can be compared, which limits any opinion.",
    "unsuitable": "Too little can be seen to support an opinion either way.",
}
_COLUMNS = 3


class AnalysisForm(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._group = QButtonGroup(self)
        self.suitability = {each: QRadioButton(each.capitalize()) for each in SUITABILITIES}
        for each in self.suitability.values():
            self._group.addButton(each)
            each.toggled.connect(self._enable)
        self._meaning = Label(role="caption", wrap=True)
        self.visible = {each.key: QCheckBox(each.name) for each in checklist(CURRENT).components}
        grid, rows = QGridLayout(), -(-len(self.visible) // _COLUMNS)
        grid.setVerticalSpacing(5)
        for place, box in enumerate(self.visible.values()):
            grid.addWidget(box, place % rows, place // rows)
        self.all = button("All", partial(self._tick, True))
        self.none = button("None", partial(self._tick, False))
        for flat in (self.all, self.none):
            flat.setFlat(True)
        self.notes = NoteEdit("Notes: resolution, lighting, pose, distinctive features", 2, 6)
        self.examiner = QLineEdit(placeholderText="Examiner's name")
        self.examiner.setAccessibleName("Examiner's name")
        self.record = button("Record the analysis", self._record, primary=True)
        self.setLayout(
            column(
                Label("Is the questioned photo fit to compare?", "strong"),
                row(*self.suitability.values(), None, spacing=2 * MARGIN),
                self._meaning,
                row(Label("What can be seen?", "strong"), None, self.all, self.none, spacing=0),
                grid,
                self.notes,
                row(self.examiner, self.record),
            )
        )
        self.examiner.textChanged.connect(self._enable)

    @property
    def begun(self) -> bool:
        return bool(self._group.checkedButton() or self.notes.toPlainText())

    def start(self, examiner: str) -> None:
        self._group.setExclusive(False)  # or the last photo's choice could not be cleared
        for each in self.suitability.values():
            each.setChecked(False)
        self._group.setExclusive(True)
        self._tick(False)
        self.notes.show_text("")
        self.examiner.setText(examiner)
        self._enable()

    def _tick(self, ticked: bool) -> None:
        for box in self.visible.values():
            box.setChecked(ticked)

    def _enable(self) -> None:
        chosen = next((key for key, each in self.suitability.items() if each.isChecked()), "")
        self._meaning.setText(MEANINGS.get(chosen, "It is recorded once, for every candidate."))
        self.record.setEnabled(bool(chosen and self.examiner.text().strip()))

    def _record(self) -> None:
        opened = self._examine_state.opened
        assert opened
        suitability = next(key for key, each in self.suitability.items() if each.isChecked())
        visible = [key for key, box in self.visible.items() if box.isChecked()]
        found = self.examiner.text(), suitability, visible, self.notes.toPlainText()
        analyse = partial(opened.case.analyse, opened.examination, opened.role, *found)
        self._examine_state.record(analyse, partial(self.start, ""))


class AnalysisPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._asked: tuple[Exhibit, Role] | None = None  # what the form's draft is about
        self.form, self.order = AnalysisForm(examine_state), Notice(closable=False)
        self.verdict, self.by = Label(role="strong"), Label(role="caption", wrap=True)
        self.said = Label(wrap=True)
        self._recorded = holder(column(self.verdict, self.by, self.said))
        self.setLayout(column(scrolling(column(self.order, self.form, self._recorded))))
        examine_state.edited.connect(self._display)
        examine_state.case_state.replaced.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._asked = None
        self.form.start("")

    def _display(self) -> None:
        opened = self._examine_state.opened
        if not opened or opened.unclaimed:
            self._show_recorded(None)
            return
        contents, examination, role = opened.case.contents, opened.examination, opened.role
        analysis = contents.analysis_of(examination, role)
        late = examination.opinion_of(role) or self._examine_state.case_state.read_only
        self.form.setVisible(not (analysis or late))
        self._show_recorded(analysis)
        if analysis or late:
            claim = analysis_claim(contents, examination, role)
            (self.order.info if claim.holds else self.order.warning)(str(claim))
            return
        self._ask(opened)
        claim = analysis_order(contents, examination, role)
        self.order.warning("" if claim.holds else f"The record will say that {claim.detail}")

    def _ask(self, opened: OpenExamination) -> None:
        questioned, role, asked = opened.exhibits[0], opened.role, self._asked
        if not (asked and asked[1] == role and same_questioned(asked[0], questioned)):
            self._asked = questioned, role
            self.form.start(opened.case.contents.details.analyst if role == 1 else "")

    def _show_recorded(self, analysis: PhotoAnalysis | None) -> None:
        self._recorded.setVisible(analysis is not None)
        self.verdict.setText(analysis.suitability.capitalize() if analysis else "")
        self.by.setText(f"{analysis.examiner}, {moment(analysis.time)}" if analysis else "")
        self.said.setText(_account(analysis) if analysis else "")


def _account(analysis: PhotoAnalysis) -> str:
    components = checklist(analysis.checklist).components
    lines = [MEANINGS[analysis.suitability]]
    for heading, seen in (("Visible", True), ("Not visible", False)):
        if names := [c.name.lower() for c in components if (c.key in analysis.visible) == seen]:
            lines.append(f"{heading}: {', '.join(names)}.")
    return "\n\n".join(filter(None, [*lines, analysis.notes]))
