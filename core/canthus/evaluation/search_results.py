"""Found against false alarms, for all of an evaluation's searches and for groups of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import PurePath
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.errors import InputError
from canthus.evaluation.failure import Failure
from canthus.evaluation.intervals import Share, people_needed, share_of
from canthus.evaluation.plan import SearchPlan
from canthus.evaluation.provenance import Provenance
from canthus.evaluation.searches import TrialProbe, TrialSearch
from canthus.evaluation.wording import percent
from canthus.gallery.fields import SEPARATOR, fold

CONDITION, FOLDER = "condition", "folder"
SET_RATES = np.logspace(-5, 0, 100, endpoint=False)  # at which the curve is read
NEAR = 2  # times the set rate: an interval that reaches higher tells too little
FEW_PEOPLE = 20

Reading: TypeAlias = Literal["within", "consistent", "over", "too few to tell"]

DUPLICATES = (
    "One person under two ids or labels shows as a false alarm or a wrong person, so look at the "
    "listed searches."
)


@dataclass(frozen=True)
class SearchFigures:
    """A row of the table. A share is None where the group has no search of its kind."""

    matcher: str
    by: str  # the breakdown; empty for all the probes
    group: str  # empty too for the probes that have no value
    false_alarm_rate: float  # as it was set
    found: Share | None
    first: Share | None  # whether or not it was raised
    wrong_person: Share | None
    false_alarms: Share | None
    against_set_rate: Reading
    not_searched: int  # probes that failed or were unsuitable


@dataclass(frozen=True, eq=False)
class SearchEvaluation:
    plan: SearchPlan
    name: str  # of the gallery or the folder that was searched
    people: int  # in it
    photos: int
    searches: Mapping[str, Sequence[TrialSearch]]  # by matcher
    fields: tuple[str, ...] = ()  # the gallery's
    failures: tuple[Failure, ...] = ()
    remarks: tuple[str, ...] = ()
    provenance: Provenance | None = None  # of a gallery's; a folder's is in its `Evaluation`

    @property
    def breakdowns(self) -> list[str]:
        return list(_breakdowns(self.fields))

    def groups(self, matcher: str, by: str = "") -> dict[str, list[TrialSearch]]:
        """The largest first. A probe whose field has several values counts under each."""
        if not by:
            return {"": list(self.searches[matcher])}
        by = breakdown_named(by, self.fields)
        spellings: dict[str, str] = {}
        groups = defaultdict(list)
        for search in self.searches[matcher]:
            values = self._values(search.probe, by)
            for value in {spellings.setdefault(fold(each), each) for each in values}:
                groups[value].append(search)
        return dict(sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])))

    def figures(self, matcher: str, by: str = "") -> list[SearchFigures]:
        """One row for all the probes, or one for each group of a breakdown."""
        by, rate = by and breakdown_named(by, self.fields), self.plan.false_alarm_rate
        groups = self.groups(matcher, by).items()
        return [group_figures(matcher, by, *group, rate) for group in groups]

    def wrong_leads(self, matcher: str, by: str = "", group: str = "") -> list[TrialSearch]:
        """The searches that raised someone else, from the highest score down."""
        wrong = [s for s in self.searches[matcher] if s.outcome in ("false alarm", "wrong person")]
        if by:
            by = breakdown_named(by, self.fields)
            wrong = [s for s in wrong if fold(group) in map(fold, self._values(s.probe, by))]
        return sorted(wrong, key=lambda search: -search.lead.score if search.lead else 0)

    def notes(self) -> list[str]:
        notes, rate = list(self.remarks), self.plan.false_alarm_rate
        rows = [row for matcher in self.searches for row in self.figures(matcher)]
        if not (found := rows[0].found):
            notes.append("Found cannot be measured: no probe has another photo of its person here.")
        elif found.people < FEW_PEOPLE:
            notes.append("Too few people were searched for to tell how many are found.")
        if any(row.against_set_rate == "too few to tell" for row in rows):
            notes.append(
                f"There are too few searches to tell whether false alarms keep to {percent(rate)}. "
                f"With no false alarm at all, that takes {people_needed(rate):,} people."
            )
        return notes + [DUPLICATES] * any(map(self.wrong_leads, self.searches))

    def _values(self, probe: TrialProbe, by: str) -> list[str]:
        if by == CONDITION:
            return [probe.condition]
        if by == FOLDER:
            return [PurePath(*probe.folder[self._shared_folders :]).as_posix()]
        return probe.fields.get(_breakdowns(self.fields)[by], "").split(SEPARATOR)

    @cached_property
    def _shared_folders(self) -> int:
        """How many of the outermost folders say nothing, since every probe is in them."""
        folders = [each.probe.folder for each in next(iter(self.searches.values()))]
        shared = list(takewhile(lambda names: len(names) == 1, map(set, zip(*folders))))
        return max(len(shared) - 1 - (shared[-1:] == [{"*"}]), 0)


def breakdown_named(name: str, fields: Iterable[str]) -> str:
    """In its own spelling."""
    known = {fold(each): each for each in _breakdowns(fields)}
    if fold(name) not in known:
        names = ", ".join(known.values())
        raise InputError(f"The figures cannot be broken down by {name}. Choose from: {names}.")
    return known[fold(name)]


def search_curve(searches: Sequence[TrialSearch]) -> tuple[Floats, Floats] | None:
    """The shares of false alarms and of found at each of `SET_RATES`, if there are both."""
    shares = []
    for kind in _kinds(searches):
        if not kind:
            return None
        least = np.sort([np.inf if each.least_rate is None else each.least_rate for each in kind])
        shares.append(np.searchsorted(least, SET_RATES) / len(kind))
    return shares[0], shares[1]


def _breakdowns(fields: Iterable[str]) -> dict[str, str]:
    """Each one's name, with its field."""
    own = {CONDITION: "", FOLDER: ""}
    return own | {f"{name} (field)" if fold(name) in own else name: name for name in fields}


def _kinds(searches: Sequence[TrialSearch]) -> tuple[list[TrialSearch], list[TrialSearch]]:
    """Those for strangers, and those for enrolled people.

    A probe that could not be searched with is a miss, but it must not thin out the false alarms.
    """
    strangers = [each for each in searches if not each.enrolled and each.lead]
    return strangers, [each for each in searches if each.enrolled]


def group_figures(
    matcher: str, by: str, group: str, searches: Sequence[TrialSearch], rate: float
) -> SearchFigures:
    def share(kind: Sequence[TrialSearch], outcome: str = "") -> Share | None:
        events = [each.outcome == outcome if outcome else each.first for each in kind]
        return share_of(events, [each.probe.picture.person for each in kind])

    strangers, enrolled = _kinds(searches)
    alarms = share(strangers, "false alarm")
    shares = share(enrolled, "found"), share(enrolled), share(enrolled, "wrong person"), alarms
    unsearched = len({each.probe.picture for each in searches if not each.lead})
    return SearchFigures(matcher, by, group, rate, *shares, _against(alarms, rate), unsearched)


def _against(alarms: Share | None, rate: float) -> Reading:
    if alarms and alarms.low > rate:
        return "over"
    if not alarms or alarms.high > NEAR * rate or alarms.people < FEW_PEOPLE:
        return "too few to tell"
    return "within" if alarms.high <= rate else "consistent"
