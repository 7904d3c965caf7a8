"""What a report covers, and whom it names."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.records import (
    BlindReview,
    Examination,
    Picture,
    Probe,
    RankedCandidate,
    Search,
)
from canthus.errors import InputError

UNNAMED = "Not named"
LEAD_ONLY = "This is an investigative lead and not an identification."


@dataclass(frozen=True)
class ReportOptions:
    probes: Collection[int] | None = None  # their numbers; None for the whole case
    name_others: bool = False  # also the candidates whom no one put forward


@dataclass(frozen=True)
class Disclosure:
    contents: Contents
    options: ReportOptions

    @classmethod
    def of(cls, case: Case, options: ReportOptions) -> "Disclosure":
        if not case.path:
            raise InputError("Save the case first: a report gives the last hash of its log.")
        for number in options.probes or ():
            case.contents.get(Probe, number)
        return cls(case.contents, options)

    @cached_property
    def probes(self) -> list[Probe]:
        return [probe for probe in self.contents.probes.values() if self._covers(probe.number)]

    @cached_property
    def searches(self) -> list[Search]:
        return [each for each in self.contents.searches.values() if self._covers(each.probe)]

    @cached_property
    def examinations(self) -> list[Examination]:
        searches = self.contents.searches
        return [
            each
            for each in self.contents.examinations.values()
            if self._covers(searches[each.search].probe if each.search else None)
        ]

    def reviews_of(self, search: Search) -> list[BlindReview]:
        return [each for each in self.contents.reviews.values() if each.search == search.number]

    def examinations_of(self, search: Search) -> list[Examination]:
        """Those of this face, from whichever of its searches they began."""
        searches = self.contents.searches
        return [e for e in self.examinations if e.search and searches[e.search].same_face(search)]

    def put_forward(self, search: Search) -> set[str]:
        """The ids of those who were examined or chosen blind.

        Until anyone has judged the face's candidates, they are those above the threshold.
        """
        ids = {each.known.subject_id for each in self.examinations_of(search)}
        judged = bool(ids)
        for other in filter(search.same_face, self.searches):
            for review in self.reviews_of(other):
                judged = True
                ids |= {c.exhibit.subject_id for c in other.candidates if c.rank in review.chosen}
        if judged:
            return ids
        return {each.exhibit.subject_id for each in search.candidates if each.above_threshold}

    def named(self, search: Search) -> list[RankedCandidate]:
        """Of the others, nothing that could lead to them is given: no photo, id, file or hash."""
        ids = self.put_forward(search)
        everyone = self.options.name_others
        return [each for each in search.candidates if everyone or each.exhibit.subject_id in ids]

    def photos(self) -> list[tuple[Literal["questioned", "known"], Picture]]:
        """Each original that it may give out, once."""
        questioned = [probe.picture for probe in self.probes]
        questioned += (e.picture for s in self.searches for e in self.contents.faces_of(s))
        questioned += (each.questioned.picture for each in self.examinations)
        known = [each.exhibit for search in self.searches for each in self.named(search)]
        known += (e for each in self.examinations for e in self.contents.photos_of(each, 1))
        found: dict[str, tuple[Literal["questioned", "known"], Picture]]
        found = {each.sha256: ("questioned", each) for each in questioned}
        for each in known:
            found.setdefault(each.picture.sha256, ("known", each.picture))
        return list(found.values())

    def in_full(self, probe: Probe) -> list[Search]:
        """The last search of each face in each gallery, and any that was followed up."""
        searches = self.contents.searches_of(probe.number)
        followed = {each.search for each in self.examinations}
        followed |= {each.search for each in self.contents.reviews.values()}
        return [
            search
            for place, search in enumerate(searches, 1)
            if search.number in followed or (search.marking and _last(search, searches[place:]))
        ]

    def _covers(self, probe: int | None) -> bool:
        return self.options.probes is None or probe in self.options.probes


def _last(search: Search, later: list[Search]) -> bool:
    """A refusal does not take the place of a list."""
    return not any(
        each.gallery.identity == search.gallery.identity
        and each.settings.where == search.settings.where
        and each.same_face(search)
        and (each.ranking or not search.ranking)
        for each in later
    )
