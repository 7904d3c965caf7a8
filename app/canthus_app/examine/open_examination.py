"""One examination as it stands on screen, which may be a moment ahead of the case."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.records import SIDES, Examination, ExaminerFindings, Exhibit, Opinion, Role
from canthus.errors import InputError
from canthus.media.tone import Tone


@dataclass(frozen=True)
class OpinionDraft:
    """An opinion that is not yet recorded."""

    step: int | None = None
    reasons: str = ""


@dataclass(eq=False)
class _Edit:
    value: Any
    settled: bool = False  # the case has taken it, or has refused it


@dataclass(eq=False)
class OpenExamination:
    """The case decides who may see what. This adds only what it cannot know of the window."""

    case: Case
    as_opened: Examination
    begin: Callable[[], Examination]  # adds it to the case; merely looking at a candidate does not
    claimed: set[int]  # the examinations whose first examiner is known to be at this window
    drafts: dict[Role, OpinionDraft] = field(default_factory=dict)
    chosen_role: Role = 1  # whose work is on show, once both opinions are in
    uncovered: set[Role] = field(default_factory=set)  # for whom the case allowed the known photo

    def __post_init__(self) -> None:
        self.number = self.as_opened.number  # 0 until it is begun
        self._edits: dict[str, _Edit] = {}

    @property
    def examination(self) -> Examination:
        """As the case has it, with the edits that are still on their way there."""
        waiting = {name: edit.value for name, edit in self._edits.items() if not edit.settled}
        return replace(self.case.contents.examinations.get(self.number, self.as_opened), **waiting)

    @property
    def exhibits(self) -> tuple[Exhibit, Exhibit]:
        return self.examination.exhibits

    @property
    def sealed(self) -> bool:
        """Whether it is the second examiner's turn, so that the first one's work is hidden."""
        return self.case.contents.role_at(self.examination) == 2

    @property
    def unclaimed(self) -> bool:
        """Whether its face has one examiner's opinion, and the window must ask who is here."""
        if self.sealed or self.examination.second_opinion:
            return False
        waiting = self.case.contents.unverified_with(self.examination)
        return any(each.number not in self.claimed for each in waiting)

    @property
    def role(self) -> Role:
        if self.examination.second_opinion:
            return self.chosen_role
        return 2 if self.sealed else 1

    @property
    def covered(self) -> bool:
        """Whether the known photo is kept out of sight."""
        waits = self.case.contents.known_covered(self.examination, self.role)
        return self.unclaimed or (waits and self.role not in self.uncovered)

    @property
    def nothing_to_verify(self) -> bool:
        """Whether a second examiner has come to a candidate that was not handed over."""
        return self.sealed and not self.case.contents.sealed(self.number)

    @property
    def findings(self) -> ExaminerFindings:
        """Those of the examiner who is at the window."""
        return ExaminerFindings() if self.unclaimed else self.examination.findings(self.role)

    def edit(self, **changes: Any) -> None:
        self._edits = self._edits | {name: _Edit(value) for name, value in changes.items()}

    def stands_for(self, examination: Examination) -> bool:
        if examination.number and self.number:
            return examination.number == self.number
        place = self.as_opened.search, self.as_opened.rank
        return bool(examination.search) and place == (examination.search, examination.rank)

    @property
    def erased(self) -> bool:
        """Whether a quick search has let go of the candidate."""
        own = self.as_opened
        if own.search is None:
            return False
        listed = self.case.contents.searches[own.search].candidates
        return all(each.rank != own.rank for each in listed)

    def begun(self) -> int:
        """Runs in the case's queue. Returns its number."""
        self.number = self.number or self.begin().number
        return self.number

    def give_opinion(self, role: Role, opinion: Opinion) -> None:
        """Runs in the case's queue."""
        if role == 1:
            self.claimed.add(self.begun())
        self.case.give_opinion(self.number, role, opinion)

    def show_work(self) -> None:
        """Runs in the case's queue."""
        self.claimed.update(self.case.show_work(self.examination))

    def save(self) -> None:
        """Runs in the case's queue. It writes the latest edits, so a late retry undoes nothing.

        Only the fields that were changed here are written, so another writer's work stands.
        """
        waiting = {name: edit for name, edit in self._edits.items() if not edit.settled}
        try:
            if not self.erased:
                changes = {name: edit.value for name, edit in waiting.items()}
                self.case.edit_examination(self.begun(), **changes)
        except InputError:
            _settle(waiting)
            raise
        _settle(waiting)

    def save_adjustment(
        self, index: int, shown: Exhibit, pixels: Pixels, levels: Tone, rotation: float
    ) -> None:
        """Runs in the case's queue. It does not begin the examination."""
        if not self.erased:
            side: dict[str, Any] = {SIDES[index]: shown}
            pair = replace(self.examination, **side)
            self.case.add_adjustment(pair, bool(index), pixels, levels, rotation)


def _settle(edits: dict[str, _Edit]) -> None:
    for edit in edits.values():
        edit.settled = True
