"""The two examiners' opinions, side by side. The second is given without sight of the first."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from canthus.casework.checklist import checklist
from canthus.casework.records import Examination, Finding, Observation, Opinion
from canthus_app.case_wording import circumstances
from canthus_app.examine.checklist_page import FINDINGS
from canthus_app.examine.open_examination import OpenExamination, OpinionDraft
from canthus_app.examine.opinion_form import OpinionForm
from canthus_app.examine.state import ExamineState
from canthus_app.report.wording import moment
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import ElidedLabel, Label, counted

FIELDS = ("opinion", "second_opinion")


class OpinionCard(QFrame):
    def __init__(self, title: str, *buttons: QWidget) -> None:
        super().__init__()
        self.step, self.reasons = Label(role="strong", wrap=True), Label(wrap=True)
        self.examiner, self.how = ElidedLabel(), Label(role="caption", wrap=True)
        self.reasons.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = Label(title, "caption"), self.step, self.examiner, self.how, self.reasons
        self.setLayout(column(*parts, None, *buttons, spacing=4))
        self.setContentsMargins(10, 8, 10, 10)

    def display(self, opinion: Opinion | None, version: int) -> None:
        self.step.setText(checklist(version).step(opinion.step).short if opinion else "None yet")
        self.examiner.setText(opinion.examiner if opinion else "")
        self.examiner.setVisible(opinion is not None)
        self.reasons.setText(opinion.reasons if opinion else "")
        advice = "Handing over hides this opinion, the findings and the scores until theirs is in."
        self.how.setText(
            "\n".join([moment(opinion.time), *circumstances(opinion)]) if opinion else advice
        )


class OpinionPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._asked: tuple[OpenExamination, str] | None = None
        self.revise = [button("Revise", partial(self._revise, field)) for field in FIELDS]
        self.hand_over = button("Hand over", examine_state.hand_over)
        self.cards = (
            OpinionCard("First examiner", self.revise[0]),
            OpinionCard("Second examiner", self.revise[1], self.hand_over),
        )
        both = row(*self.cards)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self._cards = holder(both)
        self.unseal = button("Show it", examine_state.unseal)
        self.unseal.setFlat(True)
        self.sealed, self.differing = Notice(self.unseal, closable=False), Notice(closable=False)
        self.form = OpinionForm(examine_state)
        self.tally = Label(role="muted", wrap=True)
        parts = self.sealed, self.tally, self._cards, self.differing, self.form
        self.setLayout(column(scrolling(column(*parts, spacing=MARGIN))))
        self.form.closed.connect(self._display)
        examine_state.edited.connect(self._display)

    def _revise(self, field: str) -> None:
        assert self._examine_state.opened
        earlier: Opinion = getattr(self._examine_state.opened.examination, field)
        self._examine_state.opened.drafts[field] = OpinionDraft(reasons=earlier.reasons)
        self._display()

    def _display(self) -> None:
        examine_state, opened = self._examine_state, self._examine_state.opened
        sealed = bool(opened and opened.sealed)
        first, second = [getattr(opened.examination, field) if opened else None for field in FIELDS]
        for card, revise, opinion in zip(self.cards, self.revise, (first, second)):
            card.display(None if sealed else opinion, opened.examination.checklist if opened else 1)
            revise.setVisible(opinion is not None and examine_state.editable)
        self.tally.setText(_tally(opened.examination) if opened and not sealed else "")
        self.tally.setVisible(not sealed)
        self.hand_over.setVisible(second is None and examine_state.editable)
        self._cards.setVisible(first is not None and not sealed)
        hidden = "has given an opinion. Their work is hidden, for a second examiner."
        self.sealed.info(f"{first.examiner} {hidden}" if first and sealed else "")
        differ = first and second and first.step != second.step
        self.differing.warning("The opinions differ. The report gives both." if differ else "")
        asked = (opened, field) if opened and (field := _open_field(opened)) else None
        self.form.setVisible(asked is not None)
        self.form.setEnabled(not examine_state.case_state.read_only)
        if asked and asked != self._asked:
            self.form.start(asked[1])
        self._asked = asked


def _tally(examination: Examination) -> str:
    """The components are named, since a count would invite adding them up."""
    names: dict[Finding | None, list[str]] = {finding: [] for finding in (*FINDINGS, None)}
    for component in checklist(examination.checklist).components:
        finding = examination.observations.get(component.key, Observation()).finding
        names[finding].append(component.name.lower())
    lacking = len(names.pop(None))
    lines = [f"{str(key).capitalize()}: {', '.join(each)}." for key, each in names.items() if each]
    return "\n".join(
        [*lines, f"{counted(lacking, 'component')} not assessed."] if lacking else lines
    )


def _open_field(opened: OpenExamination) -> str | None:
    if opened.sealed:
        return "second_opinion"
    if not opened.examination.opinion:
        return "opinion"
    return next((f for f in opened.drafts if getattr(opened.examination, f)), None)
