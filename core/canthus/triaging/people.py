"""The people in the material. Nothing here changes, so an undo only goes back to an older value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from canthus.casework.records import GalleryState
from canthus.errors import InputError
from canthus.media.address import Address
from canthus.triaging.material import FaceView, Material, Source, Track
from canthus.triaging.views import best_and_varied

ABSENCE = 2.0  # seconds. Someone who is out of sight for less has not appeared again.
MOST_PRINTED = 30  # people, and unreadable files


@dataclass(frozen=True)
class ListedSubject:
    """A row of a search's list, as `workflows.search.Candidate` is."""

    rank: int
    subject_id: str
    subject: str
    photo_id: str
    score: float
    above_threshold: bool
    parts: Mapping[str, float]
    stranger_rate: float | None
    withheld: str | None


@dataclass(frozen=True)
class PersonSearch:
    status: Literal["candidates", "no_candidate", "unsuitable"]
    message: str
    threshold: float | None
    rate: float  # of false alarms, as it was set
    candidates: tuple[ListedSubject, ...]  # the top, whether or not they pass the threshold
    notes: tuple[str, ...] = ()
    asked: str = ""  # stands for the gallery's state and the settings
    gallery: GalleryState | None = None


@dataclass(frozen=True)
class Appearance:
    source: int
    start: float | None  # None in a still
    end: float | None
    tracks: tuple[Track, ...] = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Person:
    number: int
    tracks: tuple[Track, ...]  # by source, and then by time
    search: PersonSearch | None = None  # None before the search, and after a merge or a split

    @classmethod
    def of(cls, number: int, tracks: Iterable[Track]) -> "Person":
        return cls(number, tuple(sorted(tracks, key=order_seen)))

    def searched(self, search: PersonSearch) -> "Person":
        return replace(self, search=search)

    @property
    def label(self) -> str:
        return f"Person {self.number}"

    @cached_property
    def views(self) -> tuple[FaceView, ...]:
        """The best and most varied, best first. A search uses these."""
        return best_and_varied(view for track in self.tracks for view in track.views)

    @property
    def best(self) -> FaceView:
        return self.views[0]

    @property
    def thumbnail(self) -> bytes:
        return self.best.thumbnail

    @property
    def poor(self) -> str | None:
        """Why the face can be neither grouped nor searched."""
        return self.best.quality.unsuitable

    @cached_property
    def appearances(self) -> tuple[Appearance, ...]:
        found: list[Appearance] = []
        for track in self.tracks:
            last, start, end = found[-1] if found else None, track.start or 0, track.end or 0
            if last and last.source == track.source and start - (last.end or 0) < ABSENCE:
                found[-1] = replace(last, end=max(last.end or 0, end), tracks=(*last.tracks, track))
            else:
                found.append(Appearance(track.source, track.start, track.end, (track,)))
        return tuple(found)

    @property
    def lead(self) -> ListedSubject | None:
        listed = self.search.candidates if self.search else ()
        return next((each for each in listed if each.above_threshold), None)

    @property
    def status(self) -> Literal["candidates", "no_candidate", "unsuitable", "not_searched"]:
        return self.search.status if self.search else "unsuitable" if self.poor else "not_searched"

    @property
    def message(self) -> str:
        if self.search:
            return self.search.message
        return f"Too poor to group or search. {self.poor}" if self.poor else "Not searched."

    def __repr__(self) -> str:
        lead = f" Candidate: {self.lead.subject}." if self.lead else ""
        return f"<{self.label}. Appearances: {len(self.appearances):,}.{lead} {self.message}>"


@dataclass(frozen=True, eq=False, repr=False)
class Triage:
    material: Material
    people: tuple[Person, ...]
    discarded: tuple[Person, ...] = ()
    complete: bool = True  # every file has been read

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.material.sources

    @property
    def without_people(self) -> list[Source]:
        seen = {track.source for track in self.material.tracks}
        return [source for number, source in enumerate(self.sources) if number not in seen]

    def person(self, number: int) -> Person:
        if number not in self._numbered:
            raise InputError(f"There is no person {number}.")
        return self._numbered[number]

    def address(self, view: FaceView) -> Path:
        """What a search takes for just that face."""
        source = self.sources[view.source]
        return Address(source.file, source.page, view.time, source.camera, view.point).path

    def files_of(self, person: Person) -> set[str]:
        """The hashes of the files that show them."""
        return {self.sources[track.source].sha256 for track in person.tracks}

    @cached_property
    def lead_files(self) -> frozenset[str]:
        """The hashes of the files that show someone who has a candidate."""
        leads = (person for person in (*self.people, *self.discarded) if person.lead)
        return frozenset(sha256 for person in leads for sha256 in self.files_of(person))

    @property
    def searches(self) -> int:
        return len(self._rates)

    @property
    def expected_false_alarms(self) -> float:
        """Were no one in the material enrolled. Each search has its own chance of one."""
        return sum(self._rates)

    @property
    def false_alarm_note(self) -> str:
        if not (count := self.searches):
            return ""
        expected = self.expected_false_alarms
        searched = "1 person was" if count == 1 else f"{count:,} people were"
        leads = sum(bool(person.lead) for person in (*self.people, *self.discarded))
        if expected < 0.5:  # it bounds the chance of any at all, which is easier to picture
            risk = f"The chance of any false alarm is at most about {100 * expected:.2g}%."
        else:
            alarms = max(round(expected), 1)
            risk = f"Expect up to about {alarms:,} false alarm{'s' * (alarms > 1)} among them."
        return f"{searched} searched, and {leads:,} raised a candidate. {risk}"

    def __repr__(self) -> str:
        failed = [source for source in self.sources if source.status == "unreadable"]
        leads_first = sorted(self.people, key=lambda person: (not person.lead, bool(person.poor)))
        lines = [f"People: {len(self.people):,}. Sources: {len(self.sources):,}."]
        lines += ["person  status        seen  candidate             best"] * bool(self.people)
        lines += [
            f"{person.number:6}  {person.status.replace('_', ' '):12}  {len(person.appearances):4}"
            f"  {person.lead.subject if person.lead else '-':20}  {self.address(person.best)}"
            for person in leads_first[:MOST_PRINTED]
        ]
        lines += [f"... and {len(self.people) - MOST_PRINTED:,} more people."] * (
            len(self.people) > MOST_PRINTED
        )
        lines += [f"Not read: {source.message}" for source in failed[:MOST_PRINTED]]
        lines += [f"... and {len(failed) - MOST_PRINTED:,} more."] * (len(failed) > MOST_PRINTED)
        return "\n".join(filter(None, (*lines, self.false_alarm_note)))

    @cached_property
    def _numbered(self) -> dict[int, Person]:
        return {person.number: person for person in (*self.people, *self.discarded)}

    @cached_property
    def _rates(self) -> list[float]:
        made = (person.search for person in (*self.people, *self.discarded))
        return [search.rate for search in made if search and search.threshold is not None]


def order_seen(track: Track) -> tuple[int, float, int]:
    return track.source, track.start or 0, track.number
