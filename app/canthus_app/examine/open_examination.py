"""One examination as it stands on screen, which may be a moment ahead of the case."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.records import Examination, Exhibit
from canthus.media.tone import Tone

SIDES = ("questioned", "known")
_EDITED = (*SIDES, "markers", "observations", "notes", "opinion", "second_opinion")


@dataclass(frozen=True)
class OpinionDraft:
    """An opinion that is not yet recorded."""

    step: int | None = None
    reasons: str = ""


@dataclass(eq=False)
class OpenExamination:
    case: Case
    examination: Examination
    begin: Callable[[], Examination]  # adds it to the case; merely looking at a candidate does not
    number: int = field(init=False)  # 0 until then
    sealed: bool = field(init=False)  # the first examiner's work is hidden from a second
    drafts: dict[str, OpinionDraft] = field(default_factory=dict)  # by the examination's field

    def __post_init__(self) -> None:
        self.number = self.examination.number
        self._written = self.examination
        self.seal()

    def seal(self) -> None:
        self.sealed = bool(self.examination.opinion and not self.examination.second_opinion)

    @property
    def exhibits(self) -> tuple[Exhibit, Exhibit]:
        return self.examination.questioned, self.examination.known

    def with_changes(self, **changes: Any) -> Examination:
        return replace(self.examination, **changes)

    def stands_for(self, examination: Examination) -> bool:
        if examination.number:
            return examination.number == self.number
        own = self.examination
        return (own.search, own.rank) == (examination.search, examination.rank)

    @property
    def erased(self) -> bool:
        """Whether a quick search has let go of the candidate."""
        own = self.examination
        if own.search is None:
            return False
        listed = self.case.contents.searches[own.search].candidates
        return all(each.rank != own.rank for each in listed)

    def save(self) -> None:
        """Runs in the case's queue. It writes the latest state, so a late retry undoes nothing."""
        if not self.erased:
            self.number = self.number or self.begin().number
            latest = self.examination
            # Only what was changed here, so that another writer's work on the rest stands.
            edited = (n for n in _EDITED if getattr(latest, n) is not getattr(self._written, n))
            self.case.edit_examination(self.number, **{n: getattr(latest, n) for n in edited})
            self._written = latest

    def save_adjustment(self, index: int, pixels: Pixels, levels: Tone, rotation: float) -> None:
        """Runs in the case's queue. It does not begin the examination."""
        if not self.erased:
            self.case.add_adjustment(self.examination, bool(index), pixels, levels, rotation)
