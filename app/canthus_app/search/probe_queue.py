"""The case's probes, to review in turn."""

from PySide6.QtWidgets import QComboBox, QWidget

from canthus.casework.probes import probe_groups
from canthus_app.case_wording import set_title
from canthus_app.search.state import SearchState
from canthus_app.theme import icon
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.text import Label, counted


class ProbeQueue(QWidget):
    """It shows itself when there is another probe to go to. A set of images is one entry."""

    def __init__(self, parent: QWidget, search: SearchState) -> None:
        super().__init__(parent)  # with none, it would show itself as a window
        self._search, self._case_state = search, search.app.case_state
        self._entries: list[tuple[int, str, bool]] = []  # first probe, title, whether it is due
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
        self.probes.activated.connect(lambda: self._step(0))
        self._case_state.changed.connect(self._follow)
        search.probe_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        contents, number = self._case_state.case.contents, self._search.number
        probes, groups = contents.probes, probe_groups(contents)
        self.setVisible(bool(probes.keys() - self._at_hand()))
        waiting = self._waiting()
        firsts = {group[0] for group in waiting}
        entries = [(each[0], set_title(contents, each), each[0] in firsts) for each in groups]
        if entries != self._entries:
            self._entries = entries
            self.probes.clear()
            self.probes.addItems([title for _, title, _ in entries])
            for place in (place for place, (*_, due) in enumerate(entries) if not due):
                self.probes.setItemIcon(place, icon("check"))
        place = next((place for place, group in enumerate(groups) if number in group), -1)
        self.probes.setCurrentIndex(place)
        self.previous.setEnabled(place > 0)
        self.next.setEnabled(place < len(groups) - 1)
        due = any(number in group for group in waiting)
        for control in (self.finish, self.done):
            control.setEnabled(due and not self._case_state.read_only)
        left = f"{len(waiting):,} to review" if waiting else "all reviewed"
        self.left.setText(f"{counted(len(groups), 'probe')}, {left}")

    def _at_hand(self) -> set[int]:
        numbers = self._search.number, *(each.loaded.number for each in self._search.images)
        return set(filter(None, numbers))

    def _waiting(self) -> list[list[int]]:
        contents = self._case_state.case.contents
        groups = probe_groups(contents)
        return [each for each in groups if not all(contents.probes[n].reviewed for n in each)]

    def _step(self, step: int) -> None:
        self._search.resume(self._entries[self.probes.currentIndex() + step][0])

    def _finish(self) -> None:
        case, done = self._case_state.case, self._at_hand()
        self._case_state.write(lambda: [case.edit_probe(n, reviewed=True) for n in sorted(done)])
        others = (group[0] for group in self._waiting() if done.isdisjoint(group))
        if in_turn := sorted(others, key=lambda number: (number < min(done), number)):
            self._search.resume(in_turn[0])
