"""Merging, splitting and discarding, as steps that can be undone."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoStack

from canthus.triaging import editing
from canthus.triaging.material import Track
from canthus.triaging.people import Person, Triage
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import action
from canthus_app.widgets.text import counted
from canthus_app.widgets.undo_step import UndoStep

UNDO_LIMIT = 200

_Groups = Sequence[tuple[int, tuple[Track, ...]]]


@dataclass(frozen=True)
class _Grouping:
    """Who is who. It holds no search, so an undo cannot bring back someone who was erased."""

    people: _Groups
    discarded: _Groups
    selected: Collection[int]

    @classmethod
    def of(cls, triage: Triage, selected: Collection[int]) -> "_Grouping":
        held = triage.people, triage.discarded
        people, discarded = ([(each.number, each.tracks) for each in some] for some in held)
        return cls(people, discarded, set(selected))

    def applied_to(self, triage: Triage) -> Triage:
        """Those who are as they were keep their searches."""
        now = {(each.number, id(each.tracks)): each for each in (*triage.people, *triage.discarded)}
        people, discarded = (
            tuple(
                now.get((number, id(tracks))) or Person(number, tracks) for number, tracks in some
            )
            for some in (self.people, self.discarded)
        )
        return replace(triage, people=people, discarded=discarded)


class Corrections(QUndoStack):
    made = Signal()  # also by an undo

    def __init__(self, state: TriageState) -> None:
        super().__init__(state)
        self.setUndoLimit(UNDO_LIMIT)
        self._state = state
        self.merge = action(self, "&Merge", self._merge, "M")
        self.discard = action(self, "&Discard", self._discard, "Del")
        state.replaced.connect(self.clear)
        state.selection_changed.connect(self._enable)
        state.status_changed.connect(self._enable)
        self._enable()

    def split(self, person: Person, tracks: Collection[int]) -> None:
        self._push(
            f"split {person.label}",
            lambda triage: editing.split(triage, person.number, tracks),
            lambda after: [after.people[-1].number],
        )

    def _merge(self) -> None:
        numbers = self._numbers()
        self._push(
            f"merge {counted(len(numbers), 'person', 'people')}",
            lambda triage: editing.merge(triage, numbers),
            lambda _: [min(numbers)],
        )

    def _discard(self) -> None:
        """Among the discarded, it restores. The next card is then selected."""
        numbers, overview, person = self._numbers(), self._state.overview, self._state.person
        assert overview
        restoring = overview.arrangement.discarded
        verb, change = ("restore", editing.restore) if restoring else ("discard", editing.discard)
        last = max(overview.rows.get(each, 0) for each in self._state.selected)
        nearest = (*overview.listed[last:], *overview.listed[:last][::-1])
        following = next(([each.number] for each in nearest if each.number not in numbers), [])
        self._push(
            f"{verb} {person.label if person else counted(len(numbers), 'person', 'people')}",
            lambda triage: change(triage, numbers),
            lambda _: following or numbers,
        )

    def _numbers(self) -> set[int]:
        return {person.number for person in self._state.selected}

    def _push(
        self,
        text: str,
        change: Callable[[Triage], Triage],
        then_select: Callable[[Triage], Collection[int]],
    ) -> None:
        before = self._state.triage
        if before and (after := self._state.attempt(change)):
            steps = _Grouping.of(before, self._numbers()), _Grouping.of(after, then_select(after))
            self.push(UndoStep(text, self._apply, *steps))

    def _apply(self, grouping: _Grouping) -> None:
        assert self._state.triage
        triage = grouping.applied_to(self._state.triage)
        everyone = (*triage.people, *triage.discarded)
        self._state.corrected = True
        self._state.change(triage, [each for each in everyone if each.number in grouping.selected])
        self.made.emit()

    def _enable(self) -> None:
        state = self._state
        restoring = bool(state.overview and state.overview.arrangement.discarded)
        self.merge.setEnabled(state.editable and len(state.selected) > 1 and not restoring)
        self.discard.setEnabled(state.editable and bool(state.selected))
        self.discard.setText("Restore the &discarded" if restoring else "&Discard")
        self.discard.setIconText("Restore" if restoring else "Discard")
