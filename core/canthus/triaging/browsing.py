"""Ways to look through the people: in an order, by source, and by who is with whom."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from canthus.triaging.company import seen_together, share_a_picture
from canthus.triaging.material import Track
from canthus.triaging.people import Person, Triage, order_seen

Order: TypeAlias = Literal["lead", "frequency", "time"]

ORDERS: dict[Order, str] = {"lead": "Lead", "frequency": "Frequency", "time": "Time"}


@dataclass(frozen=True)
class Companion:
    person: Person
    together: int  # the photos, and the appearances in video, that the two share
    seconds: float


def sorted_people(triage: Triage, order: Order) -> list[Person]:
    """By lead and by frequency, the faces that are too poor to use come last."""

    def by_time(person: Person) -> tuple[float, ...]:
        return order_seen(person.tracks[0])

    def by_frequency(person: Person) -> tuple[float, ...]:
        seconds = sum((each.end or 0) - (each.start or 0) for each in person.appearances)
        return bool(person.poor), -len(person.appearances), -seconds

    def by_lead(person: Person) -> tuple[float, ...]:
        lead, threshold = person.lead, person.search and person.search.threshold
        return (threshold or 0) - lead.score if lead else float("inf"), *by_frequency(person)

    keys = {"lead": by_lead, "frequency": by_frequency, "time": by_time}
    return sorted(triage.people, key=keys[order])


def companions(triage: Triage, number: int) -> list[Companion]:
    """Those who share a frame or a photo with that person, the most frequent first."""
    person = triage.person(number)
    own: dict[int, list[tuple[int, Track]]] = {}
    for place, appearance in enumerate(person.appearances):
        own.setdefault(appearance.source, []).extend((place, track) for track in appearance.tracks)
    found = []
    for other in triage.people:
        shared = [
            (place, seconds)
            for track in (other.tracks if other is not person else ())
            for place, mine in own.get(track.source, ())
            if (seconds := _overlap(mine, track)) >= 0 and share_a_picture(mine, track)
        ]
        if shared:
            found.append(Companion(other, len(dict(shared)), sum(each for _, each in shared)))
    return sorted(found, key=lambda each: (-each.together, -each.seconds))


def first_together(one: Person, other: Person) -> tuple[int, float]:
    """The source and the second in which two companions are first in one picture."""
    first, second = next(seen_together((*one.tracks, *other.tracks)))
    return first.source, min(np.intersect1d(first.times, second.times).tolist(), default=0)


def _overlap(one: Track, other: Track) -> float:
    return min(one.end or 0, other.end or 0) - max(one.start or 0, other.start or 0)
