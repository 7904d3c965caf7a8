"""The components of the comparison and their characteristics, each with a finding and a note."""

from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QToolButton, QWidget

from canthus.casework.checklist import CURRENT, Characteristic, Component, checklist
from canthus.casework.records import ExaminerFindings, Finding, Observation
from canthus_app.examine.state import ExamineState
from canthus_app.theme import icon
from canthus_app.widgets.controls import action, column, holder, row, tool_button
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.text import ElidedLabel

FINDINGS: tuple[Finding, ...] = get_args(Finding)
_KEYS = "S, D or N for a finding. Enter for a note. → opens a component."
_INDENT = 30  # of a characteristic's name


class ComponentRow(QFrame):
    """One stop for the keyboard. A finding's first letter sets it, or takes it back."""

    observed = Signal(Observation)
    entered = Signal()
    stepped = Signal(int)

    def __init__(self, component: Characteristic) -> None:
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
        whole = isinstance(component, Component)
        self.unfold = action(self, "Show its characteristics", lambda: None, icon="right")
        self.unfold.setCheckable(True)
        self.unfold.setEnabled(bool(isinstance(component, Component) and component.characteristics))
        self.unfold.toggled.connect(lambda on: self.unfold.setIcon(icon("down" if on else "right")))
        self._name = ElidedLabel(component.name, "body" if whole else "muted")
        line = row(self._name, *self.buttons.values(), self.note_button, spacing=2)
        line.setStretch(0, 1)
        if self.unfold.isEnabled():
            self.arrow = tool_button(self.unfold)
            self.arrow.setObjectName("unfold")
            self.arrow.setFixedSize(20, 20)
            self.arrow.setIconSize(QSize(15, 15))
            self.arrow.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            line.insertWidget(0, self.arrow)
        else:
            line.insertSpacing(0, 22 if whole else _INDENT)
        self.setLayout(column(line, self.note, spacing=2))
        self.setContentsMargins(0, 0, 2, 0)

    def display(self, observation: Observation, editable: bool, within: int = 0) -> None:
        """`within` counts its characteristics that have a finding or a note."""
        self._observation = observation
        self._name.setText(self.component.name + f"  ({within})" * bool(within))
        self.note.setReadOnly(not editable)
        for each in (*self.buttons.values(), self.note_button):
            each.setEnabled(editable)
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
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.unfold.setChecked(event.key() == Qt.Key.Key_Right and self.unfold.isEnabled())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        elif not self.note_button.isEnabled():
            super().keyPressEvent(event)
        elif finding := by_letter.get(event.text().lower()):
            self._find(finding)
            self.stepped.emit(1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._write()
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
        self.rows: dict[str, ComponentRow] = {}  # a characteristic's is made when first shown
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
        self.notes.edited.connect(
            lambda notes: examine_state.edit_findings(notes=notes, typing=True)
        )
        examine_state.edited.connect(self._display)
        examine_state.turn_changed.connect(self._fold_for_second)

    def leaveEvent(self, event: QEvent) -> None:
        self._consider.setText(_KEYS)

    def _build(self, version: int) -> None:
        self._version, self.rows, self._list = version, {}, column(spacing=0)
        self._scroll.setWidget(holder(column(self._list, None)))
        for place, component in enumerate(checklist(version).components):
            self._add(component, place).unfold.toggled.connect(partial(self._unfold, component))

    def _add(self, item: Characteristic, place: int) -> ComponentRow:
        added = self.rows[item.key] = ComponentRow(item)
        self._list.insertWidget(place, added)
        added.observed.connect(partial(self._observe, item.key))
        added.entered.connect(partial(self._consider.setText, item.consider))
        added.stepped.connect(partial(self._step, added))
        return added

    def _unfold(self, component: Component, shown: bool) -> None:
        above = self.rows[component.key]
        for each in component.characteristics:
            if each.key not in self.rows:
                added = self._add(each, self._list.indexOf(above) + 1)
                self.setTabOrder(above.note, added)
                self.setTabOrder(added, added.note)
            above = self.rows[each.key]
            above.setVisible(shown)
        self._display()

    def _fold_for_second(self) -> None:
        """The open components would tell where the first examiner had looked."""
        if self._examine_state.covered:
            for each in list(self.rows.values()):
                each.unfold.setChecked(False)
            self._scroll.verticalScrollBar().setValue(0)

    def _step(self, start: ComponentRow, step: int) -> None:
        rows = sorted((r for r in self.rows.values() if not r.isHidden()), key=self._list.indexOf)
        following = rows[min(max(rows.index(start) + step, 0), len(rows) - 1)]
        following.setFocus()
        self._scroll.ensureWidgetVisible(following, 0, following.height())

    def _observe(self, key: str, observation: Observation) -> None:
        if opened := self._examine_state.opened:
            observations = {**opened.findings.observations, key: observation}
            kept = {key: each for key, each in observations.items() if each != Observation()}
            self._examine_state.edit_findings(observations=kept, typing=True)

    def _display(self) -> None:
        opened, editable = self._examine_state.opened, self._examine_state.editable
        if opened and opened.examination.checklist != self._version:
            self._build(opened.examination.checklist)
        findings = opened.findings if opened else ExaminerFindings()
        observations = findings.observations
        for key, each in self.rows.items():
            within = sum(other.startswith(f"{key}/") for other in observations)
            each.display(observations.get(key, Observation()), editable, within)
        found = {key.partition("/")[0] for key, each in observations.items() if each.finding}
        self.count.setText(f"{len(found)} of {len(checklist(self._version).components)}")
        self.notes.show_text(findings.notes)
        self.notes.setReadOnly(not editable)
