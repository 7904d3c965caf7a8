"""The searches that an evaluation makes: whose photos it picks, and what came of each."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Generic, Literal, TypeVar

import numpy as np

from canthus.gallery.fields import fold

MOST_PROBES = 10  # of one person
SEED = 0

Item = TypeVar("Item")


@dataclass(frozen=True)
class LabelledPhoto:
    person: str  # a subject's id, or the label of someone who is in no gallery
    subject: str  # the label
    file: str  # of an enrolled photo, the one that it came from
    photo_id: str | None = None  # in the gallery


@dataclass(frozen=True)
class TrialProbe:
    picture: LabelledPhoto
    condition: str  # the face's, or why there was no search: unsuitable, no face or unreadable
    fields: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> tuple[str, ...]:
        """The folders above its file, with a star for the one that is named after its person."""
        names = fold(self.picture.subject), self.picture.person
        above = PurePath(self.picture.file.replace("\\", "/")).parent.parts
        return tuple("*" if fold(name) in names else name for name in above)


@dataclass(frozen=True)
class Lead:
    """A row of a search's list."""

    picture: LabelledPhoto
    score: float
    raised: bool  # as a candidate
    stranger_rate: float | None


@dataclass(frozen=True)
class TrialSearch:
    probe: TrialProbe
    enrolled: bool  # whether its person was among those searched
    lead: Lead | None = None  # the first candidate, or else the first row; None without a search
    first: bool = False  # its own person came first
    least_rate: float | None = None  # the lowest setting at which it is found, or a false alarm

    @classmethod
    def judged(cls, probe: TrialProbe, enrolled: bool, rows: Sequence[Lead]) -> "TrialSearch":
        if not rows:
            return cls(probe, enrolled)
        first = rows[0].picture.person == probe.picture.person
        counted = rows[: int(first)] if enrolled else rows
        rates = [row.stranger_rate for row in counted if row.stranger_rate is not None]
        lead = next((row for row in rows if row.raised), rows[0])
        return cls(probe, enrolled, lead, first, min(rates, default=None))

    @property
    def outcome(self) -> Literal["found", "missed", "wrong person", "false alarm", "no candidate"]:
        raised = self.lead.picture.person if self.lead and self.lead.raised else None
        if not self.enrolled:
            return "no candidate" if raised is None else "false alarm"
        if raised not in (None, self.probe.picture.person):
            return "wrong person"
        return "found" if raised and self.first else "missed"


class Sampling(Generic[Item]):
    """A seeded choice of people, one for each figure, and of a few photos of each."""

    def __init__(self, people: Sequence[Item], findable: Set[Item], most: int) -> None:
        self._random = np.random.default_rng(SEED)
        order = [people[place] for place in self._random.permutation(len(people)).tolist()]
        self.as_strangers = set(order[:most])
        self.as_enrolled = set([each for each in order if each in findable][:most])
        self.people = [p for p in people if p in self.as_strangers or p in self.as_enrolled]
        self._counts, self._thinned = (len(people), len(findable)), 0

    def photos(self, count: int) -> list[int]:
        """The places of those to search with, among so many of one person."""
        self._thinned += count > MOST_PROBES
        return sorted(self._random.permutation(count)[:MOST_PROBES].tolist())

    def remarks(self) -> list[str]:
        people, findable = self._counts
        parts = [
            f"{len(chosen):,} of {count:,} people for {figure}"
            for chosen, count, figure in (
                (self.as_enrolled, findable, "found"),
                (self.as_strangers, people, "false alarms"),
            )
            if len(chosen) < count
        ]
        if self._thinned:
            parts.append(f"{MOST_PROBES} photos of each of the {self._thinned:,} who have more")
        return [f"The probes are a seeded sample: {'; '.join(parts)}."] if parts else []
