"""What every part of a case's documents is written from, and the short names of its images."""

from dataclasses import dataclass
from functools import cached_property

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.disclosure import Disclosure
from canthus.casework.records import Examination, Exhibit, Picture, Search
from canthus.triaging.people import Triage
from canthus.triaging.saving import saved_triages
from canthus_app.report.wording import file_name, listed


@dataclass(frozen=True)
class ReportSource:
    case: Case
    disclosure: Disclosure

    @property
    def contents(self) -> Contents:
        return self.disclosure.contents

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        """Every face and photo that the report may show. One can recur."""
        disclosure, contents = self.disclosure, self.contents
        found = [
            Exhibit(p.picture, p.marking.face if p.marking else None) for p in disclosure.probes
        ]
        for search in disclosure.searches:
            found += [*contents.faces_of(search), *(c.exhibit for c in disclosure.named(search))]
        for each in disclosure.examinations:
            found += [*contents.photos_of(each, 0), *contents.photos_of(each, 1)]
        return found

    @cached_property
    def originals(self) -> dict[str, Picture]:
        """By label: Q1, Q2 and so on for the questioned ones, and then K1 for the first known."""
        photos = self.disclosure.photos()
        return {
            f"{side[0].upper()}{number}": picture
            for side in ("questioned", "known")
            for number, picture in enumerate((p for own, p in photos if own == side), 1)
        }

    @cached_property
    def prepared(self) -> dict[str, Picture]:
        """By label: Q1.1 is the first preparation of Q1."""
        found: dict[str, Picture] = {}
        for label, original in self.originals.items():
            pictures = (e.picture for e in self.exhibits if e.picture.sha256 == original.sha256)
            ways = {each.preparation: each for each in pictures if each.preparation}
            found |= {f"{label}.{n}": picture for n, picture in enumerate(ways.values(), 1)}
        return found

    @property
    def searched(self) -> bool:
        return bool(self.disclosure.searches or self.triages)

    def label(self, picture: Picture) -> str:
        ways = (label for label, each in self.prepared.items() if each.same_pixels(picture))
        return next(ways, "") or self.original_label(picture)

    def shows(self, picture: Picture) -> bool:
        return picture.sha256 in self._labels

    def original_label(self, picture: Picture) -> str:
        return self._labels[picture.sha256]

    def images_of(self, search: Search) -> str:
        """As "Q1", or "Q2 to Q4 together"."""
        if not search.probe:
            return "An unreadable file"
        pictures = [each.picture for each in self.contents.faces_of(search)]
        labels = map(self.label, pictures or [self.contents.probes[search.probe].picture])
        return listed(labels) + " together" * bool(pictures[1:])

    def pair(self, examination: Examination) -> str:
        """As "Questioned image Q1 (door.jpg) and known image K1 (its subject)"."""
        questioned, known = (each.picture for each in examination.exhibits)
        return (
            f"Questioned image {self.label(questioned)} ({file_name(questioned)}) and known image"
            f" {self.label(known)} ({examination.known.subject or file_name(known)})"
        )

    @cached_property
    def triages(self) -> list[Triage]:
        """In a report of some probes only, those of their files."""
        every = saved_triages(self.case)
        if self.disclosure.options.probes is None:
            return every
        files = {probe.picture.file_sha256 for probe in self.disclosure.probes}
        return [each for each in every if files & {source.sha256 for source in each.sources}]

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {picture.sha256: label for label, picture in self.originals.items()}
