"""The case's probes, to review in turn."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QComboBox, QWidget

from canthus_app.case_wording import probe_title
from canthus_app.search.state import SearchState
from canthus_app.theme import icon
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.text import Label, counted


class ProbeQueue(QWidget):
    """It shows itself when there is another probe to go to."""

    def __init__(self, parent: QWidget, search: SearchState) -> None:
        super().__init__(parent)  # with none, it would show itself as a window
        self._search, self._case_state = search, search.app.case_state
        self.probes = QComboBox(placeholderText="Choose a probe")
        self.probes.setAccessibleName("Queue of probes")
        policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self.probes.setSizeAdjustPolicy(policy)
        self.previous = action(self, "P&revious probe", lambda: self._step(-1), "Ctrl+PgUp", "left")
        self.next = action(self, "Ne&xt probe", lambda: self._step(1), "Ctrl+PgDown", "right")
        self.finish = action(self, "D&one with this probe", self._finish, "Ctrl+D")
        self.done = button("Done", self.finish.trigger)
        self.done.setToolTip("Mark this probe as reviewed, and go to the next that is not (Ctrl+D)")
        self.left = Label(role="caption")
        steps = tool_button(self.previous), tool_button(self.next)
        line = row(self.probes, *steps, self.done, spacing=2)
        line.setStretch(0, 1)
        self.setLayout(column(line, self.left, spacing=2))
        self.probes.activated.connect(lambda: search.resume(self.probes.currentData()))
        self._case_state.changed.connect(self._follow)
        search.probe_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        probes, number = self._case_state.case.contents.probes, self._search.number
        self.setVisible(
            bool(probes.keys() - {number, *(x.loaded.number for x in self._search.images)})
        )
        self.probes.clear()
        for probe in probes.values():
            mark = icon("check") if probe.reviewed else QIcon()
            self.probes.addItem(mark, probe_title(probe), probe.number)
        place = self.probes.findData(number)
        self.probes.setCurrentIndex(place)
        self.previous.setEnabled(place > 0)
        self.next.setEnabled(place < len(probes) - 1)
        waiting = [probe.number for probe in probes.values() if not probe.reviewed]
        for control in (self.finish, self.done):
            control.setEnabled(number in waiting and not self._case_state.read_only)
        left = f"{len(waiting):,} to review" if waiting else "all reviewed"
        self.left.setText(f"{counted(len(probes), 'probe')}, {left}")

    def _step(self, step: int) -> None:
        self._search.resume(self.probes.itemData(self.probes.currentIndex() + step))

    def _finish(self) -> None:
        case, number = self._case_state.case, self._search.number
        assert number
        self._case_state.write(lambda: case.edit_probe(number, reviewed=True))
        waiting = [n for n, probe in case.contents.probes.items() if not probe.reviewed]
        in_turn = sorted(set(waiting) - {number}, key=lambda n: (n < number, n))
        if in_turn:
            self._search.resume(in_turn[0])
