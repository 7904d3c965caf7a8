"""Whose candidates may be named. No name reaches the screen before the case has logged that."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtCore import QObject, Signal

from canthus.triaging.people import Person
from canthus_app.serial_queue import QueuedCall
from canthus_app.triage.overview import TriageOverview
from canthus_app.triage.state import TriageState


class NameDisclosure(QObject):
    """The case logs it by file: a name that was seen can sway a review of any frame of a video."""

    changed = Signal()

    def __init__(self, state: TriageState) -> None:
        super().__init__(state)
        self._state, self._case_state = state, state.app.case_state
        self._logged: frozenset[str] = frozenset()
        self._withheld = False  # until the analyst asks, whatever the setting then is
        self._logging = self._in_sight = self._fresh = False
        state.replaced.connect(self._start_afresh)
        state.overview_changed.connect(self._follow)
        self._case_state.changed.connect(self._follow_case)
        self._case_state.replaced.connect(self._carry_over)
        self._start_afresh()

    @property
    def hidden(self) -> bool:
        """Whether any name waits for `reveal`."""
        return self._withheld and bool(self._unlogged())

    def rule(self) -> Callable[[TriageOverview, Person], bool]:
        """Whether the candidates of someone who has any may be named now, for any thread."""
        logged = self._logged
        return lambda overview, person: overview.files_of_leads[person] <= logged

    def shows(self, person: Person) -> bool:
        overview = self._state.overview
        return bool(overview and self.rule()(overview, person))

    def reveal(self) -> None:
        if files := self._unlogged():
            self._log(files)

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight = in_sight
        self._follow()

    def _unlogged(self) -> frozenset[str]:
        overview = self._state.overview
        return overview.lead_files - self._logged if overview else frozenset()

    def _start_afresh(self) -> None:
        self._withheld, self._fresh, self._logged = False, True, frozenset()
        self._follow_case()

    def _follow(self) -> None:
        """Names that were still hidden when a case was last open stay hidden."""
        if not self._state.overview:
            return
        reopened, self._fresh = self._fresh, False
        if not (files := self._unlogged()) or self._withheld or self._logging:
            return
        if reopened or self._case_state.blind:
            self._withheld = True
            self.changed.emit()
        elif self._in_sight:
            self._log(files)

    def _log(self, files: Collection[str]) -> None:
        case = self._case_state.case

        def done(_: object) -> None:
            self._logging = False
            if case is self._case_state.case:
                self._withheld, self._logged = False, self._logged.union(files)
                self.changed.emit()
            self._follow()

        def failed(problem: str) -> None:
            self._logging, self._withheld = False, True
            self._state.refused.emit(problem)
            self.changed.emit()

        self._logging = True
        self._case_state.queue.add(QueuedCall(partial(case.show_triage, files), done, failed))

    def _follow_case(self) -> None:
        showings = self._case_state.case.contents.showings.values()
        self._logged = self._logged.union(*(each.files for each in showings))
        if self._withheld:  # a blind review may have ended
            self.changed.emit()

    def _carry_over(self) -> None:
        """Whatever was seen of a triage that stays on screen is no less seen in another case."""
        overview = self._state.overview
        seen, self._logged = overview.lead_files & self._logged if overview else (), frozenset()
        if seen:
            self._log(seen)
        self.changed.emit()
