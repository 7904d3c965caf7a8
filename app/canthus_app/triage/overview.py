"""A triage as the panels need it. It is made in a worker, since its cost grows with the people."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.photo import Photo
from canthus.triaging.browsing import Order, sorted_people
from canthus.triaging.material import LOOK_INTERVAL, Box, Track
from canthus.triaging.people import Person, Triage
from canthus.workflows.triage_people import Resemblance, find_person


@dataclass(frozen=True)
class Arrangement:
    """Which people the cards show, and in what order."""

    order: Order = "lead"
    discarded: bool = False  # those, in place of the others
    sought: tuple[Photo, Face] | None = None  # the most like this face come first


@dataclass(frozen=True, eq=False)
class PersonLane:
    person: Person
    spans: Floats  # (n, 2): the start and the end of each track, in seconds


@dataclass(frozen=True, eq=False)
class SourcePeople:
    """Who is in one photo or video."""

    tracks: list[tuple[Person, Track]] = field(default_factory=list)

    @cached_property
    def spans(self) -> Floats:
        return np.reshape([(t.start or 0, t.end or 0) for _, t in self.tracks], (-1, 2))

    @cached_property
    def lanes(self) -> list[PersonLane]:
        """In order of first appearance, but with the faces that are too poor to use last."""
        places: dict[Person, list[int]] = defaultdict(list)
        for place, (person, _) in enumerate(self.tracks):
            places[person].append(place)
        lanes = (PersonLane(person, self.spans[own]) for person, own in places.items())
        return sorted(lanes, key=lambda lane: (bool(lane.person.poor), lane.spans[0, 0]))

    def boxes_at(self, seconds: float) -> list[tuple[Person, Box]]:
        starts, ends = self.spans.T
        near = (starts - LOOK_INTERVAL <= seconds) & (seconds <= ends + LOOK_INTERVAL)
        tracks = (self.tracks[place] for place in np.flatnonzero(near))
        return [(person, box) for person, track in tracks if (box := track.box_at(seconds))]


NOBODY = SourcePeople()


class TriageOverview:
    """A triage, arranged for the panels.

    Attributes:
        listed: the people on the cards, in order. `rows` gives their places.
        owners: the person of each track, by its number, among the kept or else the discarded.
        files: the places of the sources, with those that were not read whole first.
        searched_in: the last log hashes of the galleries, as they were when they were searched.
    """

    def __init__(
        self,
        engine: Engine,
        triage: Triage,
        arrangement: Arrangement,
        rate: float,
        before: "TriageOverview | None",
    ) -> None:
        self.triage, self.arrangement = triage, arrangement
        everyone = (*triage.people, *triage.discarded)
        for person in everyone:  # each is worked out once, and must not be on the window's thread
            _ = person.views, person.appearances
        self.false_alarm_note = triage.false_alarm_note
        self.resemblances: Mapping[Person, Resemblance] = {}
        self.sought_thumbnail = b""
        self._compared: object = None  # all that the resemblances depend on
        self.listed: Sequence[Person]
        if arrangement.sought:
            photo, face = arrangement.sought
            self.sought_thumbnail = make_thumbnail(photo.pixels, face)
            self._compared = engine, photo, face, rate, [each.tracks for each in triage.people]
            if before and before._compared == self._compared:  # they have only been searched since
                now = dict(zip(before.triage.people, triage.people))
                found = [replace(x, person=now[x.person]) for x in before.resemblances.values()]
            else:
                found = find_person(engine, triage, photo.pixels, face, rate)
            self.resemblances = {each.person: each for each in found}
            self.listed = list(self.resemblances)
        elif arrangement.discarded:
            self.listed = triage.discarded
        else:
            self.listed = sorted_people(triage, arrangement.order)
        self.rows = {person: row for row, person in enumerate(self.listed)}
        shown = triage.discarded if arrangement.discarded else triage.people
        self.owners = {track.number: person for person in shown for track in person.tracks}
        self._present: dict[int, SourcePeople] = defaultdict(SourcePeople)
        for person in shown:
            for track in person.tracks:
                self._present[track.source].tracks.append((person, track))
        for source, present in self._present.items():
            _ = triage.sources[source].is_video and present.lanes
        self.with_faces = {track.source for track in triage.material.tracks}
        unread = [source.status in ("unreadable", "skipped") for source in triage.sources]
        self.files = sorted(range(len(unread)), key=lambda place: not unread[place])
        self.unread = sum(unread)
        self.unsearched = sum(not (person.search or person.poor) for person in triage.people)
        searches = (person.search for person in triage.people)
        self.searched_in = {each.gallery.log_hash for each in searches if each and each.gallery}
        leads = (person for person in everyone if person.lead)
        self.files_of_leads = {person: triage.files_of(person) for person in leads}
        self.lead_files = triage.lead_files
        self.like_the_photo = sum(each.above_threshold for each in self.resemblances.values())

    def people_in(self, source: int) -> SourcePeople:
        return self._present.get(source, NOBODY)
