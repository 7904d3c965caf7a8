"""The components of the morphological comparison, each with a finding and a note."""

from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from canthus.casework.checklist import CURRENT, Component, checklist
from canthus.casework.records import Finding, Observation
from canthus_app.examine.state import ExamineState
from canthus_app.widgets.controls import action, column, holder, row, tool_button
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.text import ElidedLabel

FINDINGS: tuple[Finding, ...] = get_args(Finding)
_KEYS = "S, D or N for a finding. Enter for a note."


class ComponentRow(QFrame):
    """One stop for the keyboard. A finding's first letter sets it, or takes it back."""

    observed = Signal(Observation)
    entered = Signal()
    stepped = Signal(int)

    def __init__(self, component: Component) -> None:
        super().__init__()
        self.component, self._observation = component, Observation()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(component.name)
        self.buttons = {finding: QToolButton() for finding in FINDINGS}
        for finding, each in self.buttons.items():
            each.setText(finding.capitalize())
            each.setCheckable(True)
            each.setProperty("finding", finding)
            each.clicked.connect(partial(self._find, finding))
        self.note_button = tool_button(action(self, "Add a note", self._write, icon="note"))
        for each in (*self.buttons.values(), self.note_button):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.note = NoteEdit(f"Note on {component.name.lower()}")
        self.note.hide()
        self.note.edited.connect(
            lambda note: self.observed.emit(replace(self._observation, note=note))
        )
        line = row(ElidedLabel(component.name), *self.buttons.values(), self.note_button, spacing=2)
        line.setStretch(0, 1)
        self.setLayout(column(line, self.note, spacing=2))
        self.setContentsMargins(6, 0, 2, 0)

    def display(self, observation: Observation) -> None:
        self._observation = observation
        self.setAccessibleDescription(observation.finding or "No finding")
        for finding, each in self.buttons.items():
            each.setChecked(finding == observation.finding)
        self.note.show_text(observation.note)
        self.note.setVisible(bool(observation.note) or self.note.hasFocus())

    def enterEvent(self, event: QEvent) -> None:
        self.entered.emit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.entered.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by_letter = {finding[0]: finding for finding in FINDINGS}
        if not self.hasFocus():  # a key that the note had no use for
            event.ignore()
        elif finding := by_letter.get(event.text().lower()):
            self._find(finding)
            self.stepped.emit(1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._write()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def _find(self, finding: Finding) -> None:
        again = finding == self._observation.finding
        self.observed.emit(replace(self._observation, finding=None if again else finding))

    def _write(self) -> None:
        self.note.show()
        self.note.setFocus()


class ChecklistPage(QWidget):
    def __init__(self, examine_state: ExamineState) -> None:
        super().__init__()
        self._examine_state = examine_state
        self.rows: dict[str, ComponentRow] = {}
        self._version = 0
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._consider, self.count = ElidedLabel(_KEYS, "caption"), ElidedLabel(role="caption")
        self.notes = NoteEdit("Notes on the pair: lighting, pose, time between the photos", 2, 5)
        footer = row(self._consider, self.count)
        footer.setStretch(0, 1)
        self._build(CURRENT)  # before the layout, so that Tab comes to the rows before the notes
        self.setLayout(column(self._scroll, footer, self.notes, spacing=5))
        self.notes.edited.connect(lambda notes: examine_state.edit(notes=notes, typing=True))
        examine_state.edited.connect(self._display)

    def leaveEvent(self, event: QEvent) -> None:
        self._consider.setText(_KEYS)

    def _build(self, version: int) -> None:
        self._version = version
        self.rows = {each.key: ComponentRow(each) for each in checklist(version).components}
        self._scroll.setWidget(holder(column(*self.rows.values(), None, spacing=0)))
        for place, each in enumerate(self.rows.values()):
            each.observed.connect(partial(self._observe, each.component.key))
            each.entered.connect(partial(self._consider.setText, each.component.consider))
            each.stepped.connect(partial(self._step, place))

    def _step(self, place: int, step: int) -> None:
        rows = list(self.rows.values())
        following = rows[min(max(place + step, 0), len(rows) - 1)]
        following.setFocus()
        self._scroll.ensureWidgetVisible(following, 0, following.height())

    def _observe(self, key: str, observation: Observation) -> None:
        if opened := self._examine_state.opened:
            observations = {**opened.examination.observations, key: observation}
            kept = {key: each for key, each in observations.items() if each != Observation()}
            self._examine_state.edit(observations=kept, typing=True)

    def _display(self) -> None:
        opened = self._examine_state.opened
        shown = opened.examination if opened and not opened.sealed else None
        if shown and shown.checklist != self._version:
            self._build(shown.checklist)
        observations = shown.observations if shown else {}
        for key, each in self.rows.items():
            each.display(observations.get(key, Observation()))
            each.setEnabled(self._examine_state.editable)
        found = sum(each.finding is not None for each in observations.values())
        self.count.setText(f"{found} of {len(self.rows)}")
        self.notes.show_text(shown.notes if shown else "")
        self.notes.setReadOnly(not self._examine_state.editable)
