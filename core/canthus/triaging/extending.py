"""Adding material to a triage, whose people keep their numbers and their corrections."""

from dataclasses import replace

from canthus.triaging.company import seen_together
from canthus.triaging.material import Track
from canthus.triaging.people import Person, Triage


def extended(earlier: Triage, found: Triage) -> Triage:
    """`found` as it was grouped afresh, unless it holds every track of `earlier`.

    A new track then joins an earlier person only if it was grouped with them and with no other.
    It never joins a discarded one, where it would go unseen.
    """
    present = {_identity(found, track): track for track in found.material.tracks}
    owners: dict[Track, int] = {}
    groups: dict[int, list[Track]] = {}
    for person in (*earlier.people, *earlier.discarded):
        for old in person.tracks:
            if not (track := present.pop(_identity(earlier, old), None)):
                return found
            owners[track] = person.number
            groups.setdefault(person.number, []).append(track)
    discarded, last = {person.number for person in earlier.discarded}, max(groups, default=0)
    for person in found.people:
        if new := [track for track in person.tracks if track not in owners]:
            known = {owners[track] for track in person.tracks if track in owners}
            number = known.pop() if len(known) == 1 and not known & discarded else None
            if number is None or any(seen_together((*groups[number], *new))):
                number = last = last + 1
            groups.setdefault(number, []).extend(new)
    people = [Person.of(number, groups[number]) for number in sorted(groups)]
    return replace(
        found,
        people=tuple(person for person in people if person.number not in discarded),
        discarded=tuple(person for person in people if person.number in discarded),
    )


def _identity(triage: Triage, track: Track) -> tuple[object, ...]:
    source = triage.sources[track.source]
    return source.path.absolute(), source.sha256, track.start, track.end, track.boxes[0].tobytes()
