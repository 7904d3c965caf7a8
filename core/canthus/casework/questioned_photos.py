"""A quick search may hold work on unrelated questioned photos. This separates it by photo.

All the faces of a photo stay together, so a list that was seen cannot be left out to make a later
review of it look blind.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from canthus.casework.contents import Contents
from canthus.casework.records import (
    Adjustment,
    BlindReview,
    Comparison,
    Details,
    Digest,
    Examination,
    Probe,
    Record,
    Search,
    Showing,
)
from canthus.casework.steps import Step

# The field that holds the number of the record that each kind follows from.
_PARENTS: dict[type[Record], tuple[str, type[Record]]] = {
    Search: ("probe", Probe),
    Showing: ("search", Search),
    BlindReview: ("search", Search),
    Examination: ("search", Search),
    Adjustment: ("search", Search),
    Comparison: ("examination", Examination),
}


@dataclass(frozen=True)
class QuestionedPhoto:
    name: str
    judged: bool  # it has something that searching again would not bring back


def questioned_photos(contents: Contents) -> dict[Digest, QuestionedPhoto]:
    """By their photos' hashes."""
    probes, examinations = contents.probes, contents.examinations.values()
    reviewed = (contents.searches[each.search].probe for each in contents.reviews.values())
    judged = {probes[number].picture.sha256 for number in reviewed if number}
    judged |= {each.picture.sha256 for each in probes.values() if each.notes}
    judged |= {
        each.questioned.picture.sha256
        for each in examinations
        if each.markers or each.observations or each.notes or each.opinion
    }
    pictures = [each.picture for each in probes.values()]
    pictures += [each.questioned.picture for each in examinations]
    return {each.sha256: QuestionedPhoto(each.name, each.sha256 in judged) for each in pictures}


def steps_on(contents: Contents, photos: Collection[Digest]) -> list[Step]:
    """The steps on some photos, numbered and begun as if there had been no others."""
    creation, *steps = _renumbered(contents, photos)
    begun = steps[0].time if steps else creation.time
    return [
        replace(step, record=replace(step.record, time=begun))
        if isinstance(step.record, Details)
        else step
        for step in (replace(creation, time=begun), *steps)
    ]


def _renumbered(contents: Contents, photos: Collection[Digest]) -> Iterator[Step]:
    numbers: dict[type[Record], dict[int, int]] = {}
    for step in contents.steps:
        record = step.record
        field, kind = _PARENTS.get(type(record), ("", Record))
        changes: dict[str, Any] = {}
        if parent := getattr(record, field, None):
            changes[field] = numbers.get(kind, {}).get(parent)
            kept = changes[field] is not None
        else:
            kept = isinstance(record, Details) or _photo_of(record) in photos
        if kept:
            own = numbers.setdefault(type(record), {})
            changes["number"] = own.setdefault(record.number, len(own) + 1)
            yield replace(step, record=replace(record, **changes))


def _photo_of(record: Record) -> Digest | None:
    if isinstance(record, Adjustment):
        return record.questioned
    if isinstance(record, Examination):
        return record.questioned.picture.sha256
    return record.picture.sha256 if isinstance(record, Probe) else None
