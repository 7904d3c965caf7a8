"""The two examiners' opinions, side by side. The second is given without sight of the first."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from canthus.casework.amendments import amendments, outdated
from canthus.casework.checklist import checklist
from canthus.casework.claims import GivenOpinion, opinions_given
from canthus.casework.records import ROLES, Finding, Observation, Role, moment
from canthus_app.examine.checklist_page import FINDINGS
from canthus_app.examine.open_examination import OpenExamination, OpinionDraft
from canthus_app.examine.opinion_form import OpinionForm
from canthus_app.examine.state import ExamineState
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import ElidedLabel, Label, counted, plain_tip

_HAND_OVER = "Handing over hides this opinion, the findings and the scores until theirs is in."


class OpinionCard(QFrame):
    def __init__(self, title: str, *buttons: QWidget) -> None:
        super().__init__()
        self.step, self.reasons = Label(role="strong", wrap=True), Label(wrap=True)
        self.examiner, self.how = ElidedLabel(), Label(role="caption", wrap=True)
        self.stale = Label("The findings have changed since.", "warning", wrap=True)
        self.reasons.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts = Label(title, "caption"), self.step, self.examiner, self.how, self.reasons
        self.setLayout(column(*parts, None, self.stale, *buttons, spacing=4))
        self.setContentsMargins(10, 8, 10, 10)

    def display(self, given: GivenOpinion | None, version: int, stale: bool) -> None:
        opinion = given.opinion if given else None
        self.step.setText(checklist(version).step(opinion.step).short if opinion else "None yet")
        self.examiner.setText(opinion.examiner if opinion else "")
        self.examiner.setVisible(opinion is not None)
        self.reasons.setText(opinion.reasons if opinion else "")
        claims = [each for each in (given.blind, given.independent) if each] if given else []
        said = [moment(opinion.time), *(each.short for each in claims)] if opinion else [_HAND_OVER]
        self.how.setText("\n".join(said))
        self.how.setToolTip(plain_tip("\n".join(map(str, claims))))
        self.stale.setVisible(stale)


class OpinionPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self._asked: tuple[OpenExamination, Role] | None = None
        self.revise = [button("Revise", partial(self._revise, role)) for role in ROLES]
        self.hand_over = button("Hand over", examine_state.hand_over)
        self.cards = (
            OpinionCard("First examiner", self.revise[0]),
            OpinionCard("Second examiner", self.revise[1], self.hand_over),
        )
        both = row(*self.cards)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self._cards = holder(both)
        self.form = OpinionForm(examine_state)
        self.tally, self.amendments = Label(role="muted", wrap=True), Label(wrap=True)
        self._amended = holder(column(Label("Changed after an opinion", "strong"), self.amendments))
        parts = self.tally, self.form, self._cards, self._amended
        self.setLayout(column(scrolling(column(*parts, spacing=MARGIN))))
        self.form.closed.connect(self._display)
        examine_state.edited.connect(self._display)

    def _revise(self, role: Role) -> None:
        opened = self._examine_state.opened
        earlier = opened.examination.opinion_of(role) if opened else None
        assert opened and earlier
        opened.drafts.setdefault(role, OpinionDraft(reasons=earlier.reasons))
        self._examine_state.choose_role(role)

    def _display(self) -> None:
        opened, editable = self._examine_state.opened, self._examine_state.editable
        self.tally.setText(_tally(opened) if opened else "")
        self._show_opinions(opened if opened and not (opened.sealed or opened.unclaimed) else None)
        asked = None
        if opened and editable:
            role = opened.role
            if role in opened.drafts or not opened.examination.opinion_of(role):
                asked = opened, role
        self.form.setVisible(asked is not None)
        if asked and asked != self._asked:
            self.form.start(asked[1])
        elif not asked:
            self.form.reasons.show_text("")
        self._asked = asked

    def _show_opinions(self, opened: OpenExamination | None) -> None:
        given, stale, changes, version = {}, [], [], 1
        if opened and opened.examination.opinion:
            contents, examination = opened.case.contents, opened.examination
            given = {each.role: each for each in opinions_given(contents, examination)}
            stale, changes = outdated(contents, examination), amendments(contents, examination)
            version = examination.checklist
        editable = self._examine_state.editable
        for role, card, revise in zip(ROLES, self.cards, self.revise):
            card.display(given.get(role), version, role in stale)
            revise.setText("Give it again" if role in stale else "Revise")
            revise.setVisible(role in given and editable)
        self.hand_over.setVisible(2 not in given and editable)
        self.hand_over.setEnabled(not stale)
        self._cards.setVisible(bool(given))
        self.amendments.setText("\n\n".join(map(str, reversed(changes))))
        self._amended.setVisible(bool(changes))


def _tally(opened: OpenExamination) -> str:
    """The components are named, since a count would invite adding them up."""
    names: dict[Finding | None, list[str]] = {finding: [] for finding in (*FINDINGS, None)}
    observations, scale = opened.findings.observations, checklist(opened.examination.checklist)
    for key, name in scale.names.items():
        names[observations.get(key, Observation()).finding].append(name.lower())
    del names[None]
    assessed = {key.partition("/")[0] for key, each in observations.items() if each.finding}
    lines = [f"{str(key).capitalize()}: {'; '.join(each)}." for key, each in names.items() if each]
    if lacking := len(scale.components) - len(assessed):
        lines.append(f"{counted(lacking, 'component')} not assessed.")
    return "\n".join(lines)
