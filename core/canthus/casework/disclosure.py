"""What a report covers, and whom it names."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.pictures import same_questioned
from canthus.casework.records import (
    BlindReview,
    Examination,
    Exhibit,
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
        """Those that were asked for, and any that was searched together with one of them."""
        together = {number for search in self.searches for number in search.probes}
        every = self.contents.probes.values()
        return [each for each in every if each.number in together or self._covers([each.number])]

    @cached_property
    def searches(self) -> list[Search]:
        return [each for each in self.contents.searches.values() if self._covers(each.probes)]

    @cached_property
    def examinations(self) -> list[Examination]:
        searches = self.contents.searches
        return [
            each
            for each in self.contents.examinations.values()
            if self._covers(searches[each.search].probes if each.search else ())
        ]

    @cached_property
    def current(self) -> list[Search]:
        """The last search of each face in each gallery."""
        searches = self.searches
        return [s for n, s in enumerate(searches, 1) if s.marking and _last(s, searches[n:])]

    @cached_property
    def detailed(self) -> list[Search]:
        """The current searches, and any that was followed up."""
        wanted: set[int | None] = {each.number for each in self.current}
        wanted |= {each.search for each in self.examinations}
        wanted |= {each.search for each in self.contents.reviews.values()}
        return [each for each in self.searches if each.number in wanted]

    def related(self, search: Search) -> list[Search]:
        """Those with any of its faces, alone or in a set and however prepared. It is one itself."""
        numbers = {
            number
            for own in self._faces_used(search)
            for number, face in self._faces_searched[own.picture.sha256]
            if same_questioned(own, face)
        }
        return [self.contents.searches[number] for number in sorted(numbers)]

    def reviews_of(self, search: Search) -> list[BlindReview]:
        return [each for each in self.contents.reviews.values() if each.search == search.number]

    def examinations_of(self, search: Search) -> list[Examination]:
        """Those of this face, from whichever of its searches they began."""
        related = {each.number for each in self.related(search)}
        return [each for each in self.examinations if each.search in related]

    def chosen(self, search: Search) -> set[str]:
        """The ids of those whom a review of any of this face's lists put forward."""
        return {
            listed.exhibit.subject_id
            for other in self.related(search)
            for review in self.reviews_of(other)
            for listed in other.candidates
            if listed.rank in review.chosen
        }

    def put_forward(self, search: Search) -> set[str]:
        """The ids of those who were examined or chosen blind.

        Until anyone has judged the face's candidates, they are those above the threshold.
        """
        examined = {each.known.subject_id for each in self.examinations_of(search)}
        if examined or any(map(self.reviews_of, self.related(search))):
            return examined | self.chosen(search)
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
        examined = (e for each in self.examinations for e in self.contents.photos_of(each, 0))
        questioned += (each.picture for each in examined)
        known = [each.exhibit for search in self.searches for each in self.named(search)]
        known += (e for each in self.examinations for e in self.contents.photos_of(each, 1))
        found: dict[str, tuple[Literal["questioned", "known"], Picture]]
        found = {each.sha256: ("questioned", each) for each in questioned}
        for each in known:
            found.setdefault(each.picture.sha256, ("known", each.picture))
        return list(found.values())

    @cached_property
    def _faces_searched(self) -> dict[str, list[tuple[int, Exhibit]]]:
        """By their original's hash, each with the number of its search."""
        found: dict[str, list[tuple[int, Exhibit]]] = defaultdict(list)
        for search in self.searches:
            for face in self._faces_used(search):
                found[face.picture.sha256].append((search.number, face))
        return found

    def _faces_used(self, search: Search) -> list[Exhibit]:
        """One that was left out may be someone else's, so it ties the search to no other."""
        faces = zip(search.probes, self.contents.faces_of(search))
        return [face for probe, face in faces if probe in _used(search)]

    def _covers(self, probes: Collection[int]) -> bool:
        asked = self.options.probes
        return asked is None or any(number in asked for number in probes)


def _last(search: Search, later: list[Search]) -> bool:
    """A set takes the place of a search with one of its images, but a refusal not of a list."""
    return not any(
        each.gallery.identity == search.gallery.identity
        and each.settings.where == search.settings.where
        and (each.ranking or not search.ranking)
        and (each.same_face(search) or (each.faces + search.faces and _used(each) & _used(search)))
        for each in later
    )


def _used(search: Search) -> set[int]:
    return set(search.probes) - {each.probe for each in search.faces if each.left_out}
