"""A case as it stood after some step. It never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from canthus.casework.records import BlindReview, Details, Examination, Probe, Record, Search
from canthus.casework.steps import Step
from canthus.storage.log import Entry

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

    def searches_of(self, probe: int | None) -> list[Search]:
        return [search for search in self.searches.values() if search.probe == probe]

    def versions(self, record: Kind) -> list[Kind]:
        """Every state in which it was saved, the oldest first."""
        alike = (step.record for step in self.steps if isinstance(step.record, type(record)))
        return [each for each in alike if each.number == record.number]

    @property
    def log(self) -> list[Entry]:
        """Empty until the case has a file."""
        return [step.entry for step in self.steps if step.entry]

    @property
    def log_hash(self) -> str:
        entry = self.steps[-1].entry
        return entry.hash if entry else ""
