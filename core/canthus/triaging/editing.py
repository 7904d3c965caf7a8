"""The analyst's corrections. Each returns a new `Triage`, whose changed people are unsearched."""

from collections.abc import Collection
from dataclasses import replace

from canthus.errors import InputError
from canthus.media.frame import clock
from canthus.triaging.company import seen_together
from canthus.triaging.people import Person, Triage


def merge(triage: Triage, numbers: Collection[int]) -> Triage:
    """The merged person has the lowest of the numbers."""
    people = _chosen(triage, numbers)
    if len(people) < 2:
        raise InputError("Choose two people or more to merge.")
    owners = {track: person for person in people for track in person.tracks}
    for one, other in seen_together(owners):
        when = "" if other.start is None else f" at {clock(other.start)}"
        raise InputError(
            f"{owners[one].label} and {owners[other].label} are seen together in"
            f" {triage.sources[one.source].name}{when}, so they cannot be one person."
        )
    merged = Person.of(min(numbers), owners)
    kept = (p for p in triage.people if p.number == merged.number or p.number not in numbers)
    return replace(triage, people=tuple(merged if p.number in numbers else p for p in kept))


def split(triage: Triage, number: int, track_numbers: Collection[int]) -> Triage:
    """Those tracks become a new person, who is the last of `people`."""
    (person,) = _chosen(triage, [number])
    leaving = [track for track in person.tracks if track.number in track_numbers]
    if len(leaving) < len(set(track_numbers)) or not 0 < len(leaving) < len(person.tracks):
        raise InputError(f"Choose some of the tracks and photos of {person.label}, but not all.")
    rest = Person.of(number, (t for t in person.tracks if t.number not in track_numbers))
    new = Person.of(max(p.number for p in (*triage.people, *triage.discarded)) + 1, leaving)
    return replace(triage, people=(*(rest if p is person else p for p in triage.people), new))


def discard(triage: Triage, numbers: Collection[int]) -> Triage:
    gone = _chosen(triage, numbers)
    kept = tuple(person for person in triage.people if person.number not in numbers)
    return replace(triage, people=kept, discarded=(*triage.discarded, *gone))


def restore(triage: Triage, numbers: Collection[int]) -> Triage:
    back = (person for person in triage.discarded if person.number in numbers)
    return replace(
        triage,
        people=tuple(sorted((*triage.people, *back), key=lambda person: person.number)),
        discarded=tuple(person for person in triage.discarded if person.number not in numbers),
    )


def _chosen(triage: Triage, numbers: Collection[int]) -> list[Person]:
    people = [triage.person(number) for number in sorted(set(numbers))]
    if gone := set(people).intersection(triage.discarded):
        raise InputError(f"{gone.pop().label} has been discarded.")
    return people
