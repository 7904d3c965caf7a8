"""A case as it stood after some step. It never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from canthus.casework.checklist import CURRENT
from canthus.casework.pictures import one_face
from canthus.casework.records import (
    Adjustment,
    BlindReview,
    Comparison,
    Details,
    Examination,
    Exhibit,
    Picture,
    Probe,
    Record,
    Search,
    Showing,
)
from canthus.casework.steps import Step
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.storage.log import LogEntry

Kind = TypeVar("Kind", bound=Record)


@dataclass(frozen=True)
class Contents:
    steps: tuple[Step, ...]

    def latest(self, kind: type[Kind]) -> Mapping[int, Kind]:
        """The last state of each record, by number."""
        return {s.record.number: s.record for s in self.steps if isinstance(s.record, kind)}

    @cached_property
    def details(self) -> Details:
        return self.latest(Details)[1]

    @cached_property
    def probes(self) -> Mapping[int, Probe]:
        return self.latest(Probe)

    @cached_property
    def searches(self) -> Mapping[int, Search]:
        return self.latest(Search)

    @cached_property
    def reviews(self) -> Mapping[int, BlindReview]:
        return self.latest(BlindReview)

    @cached_property
    def examinations(self) -> Mapping[int, Examination]:
        return self.latest(Examination)

    @cached_property
    def comparisons(self) -> Mapping[int, Comparison]:
        return self.latest(Comparison)

    @cached_property
    def adjustments(self) -> Mapping[int, Adjustment]:
        return self.latest(Adjustment)

    def adjustments_of(self, examination: Examination) -> list[Adjustment]:
        """Of either photo. The questioned one stays as it is set from one candidate to the next."""
        questioned, known = examination.questioned.picture, examination.known.picture
        return [
            each
            for each in self.adjustments.values()
            if each.questioned == questioned.sha256
            and (each.picture.same_pixels(questioned) or each.picture.same_pixels(known))
        ]

    def comparison_of(self, examination: int) -> Comparison | None:
        """The latest."""
        made = reversed(list(self.comparisons.values()))
        return next((each for each in made if each.examination == examination), None)

    def get(self, kind: type[Kind], number: int) -> Kind:
        if record := self.latest(kind).get(number):
            return record
        raise InputError(f"The case has no {kind.__name__.lower()} {number}.")

    def list_seen(self, search: int) -> bool:
        """Whether it, or another list for its face, was shown."""
        found = self.get(Search, search)
        if not (found.probe and found.marking):
            return False
        return self.face_seen(self.probes[found.probe].picture, found.marking.face)

    def face_seen(self, picture: Picture, face: Face) -> bool:
        """Whether names and scores were shown for it, under any preparation of its photo.

        They also are after a blind review.
        """
        seen: list[Showing | BlindReview] = [*self.latest(Showing).values(), *self.reviews.values()]
        return any(
            one_face(self.probes[search.probe].picture, search.marking.face, picture, face)
            for search in (self.searches[each.search] for each in seen)
            if search.probe and search.marking
        )

    def examination_of(self, search: int, rank: int) -> Examination:
        """Of that face and that photo. If there is none, a new one with the number 0."""
        found = self.get(Search, search)
        known = next((each.exhibit for each in found.candidates if each.rank == rank), None)
        if not (known and found.probe and found.marking):
            raise InputError(f"Search {search} has no one at rank {rank}.")
        for each in self.examinations.values():
            same_photo = each.known.photo_id == known.photo_id
            if same_photo and each.search and self.searches[each.search].same_face(found):
                return each
        questioned = Exhibit(self.probes[found.probe].picture, found.marking.face)
        return Examination(questioned, known, CURRENT, search, rank)

    def probes_of(self, picture: Picture) -> list[Probe]:
        """Those of the same original, read and prepared in the same way."""
        return [probe for probe in self.probes.values() if probe.picture.same_pixels(picture)]

    def searches_of(self, probe: int | None) -> list[Search]:
        return [search for search in self.searches.values() if search.probe == probe]

    def versions(self, record: Kind) -> list[Kind]:
        """Every state in which it was saved, the oldest first."""
        alike = (step.record for step in self.steps if isinstance(step.record, type(record)))
        return [each for each in alike if each.number == record.number]

    @property
    def log(self) -> list[LogEntry]:
        """Empty until the case has a file."""
        return [step.entry for step in self.steps if step.entry]

    @property
    def log_hash(self) -> str:
        entry = self.steps[-1].entry
        return entry.hash if entry else ""
