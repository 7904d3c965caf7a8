"""A quick search may hold work on unrelated questioned photos. This separates it by photo.

All the faces of a photo stay together, and so do photos that were searched together. A list that
was seen can thus not be left out to make a later review of it look blind.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from canthus.casework.contents import Contents
from canthus.casework.exhibits import received_files
from canthus.casework.records import (
    Adjustment,
    Comparison,
    Continuity,
    Details,
    Digest,
    Examination,
    Examiner,
    PhotoAnalysis,
    Probe,
    Record,
    Search,
    Showing,
)
from canthus.casework.steps import Step

# The fields that hold the number of another record, and that record's kind.
_PARENTS: dict[str, type[Record]] = {"probe": Probe, "search": Search, "examination": Examination}


@dataclass(frozen=True)
class QuestionedPhoto:
    """One photo, or several that were searched together."""

    name: str
    judged: bool  # it has something that searching again would not bring back
    photos: frozenset[Digest]


def questioned_photos(contents: Contents) -> dict[Digest, QuestionedPhoto]:
    """By the hash of the first photo of each."""
    probes, examinations = contents.probes, contents.examinations.values()
    reviewed = (contents.searches[each.search].probe for each in contents.reviews.values())
    judged = {probes[number].picture.sha256 for number in reviewed if number}
    judged |= {each.picture.sha256 for each in probes.values() if each.notes}
    judged |= {each.questioned.picture.sha256 for each in contents.analyses.values()}
    judged |= {e.questioned.picture.sha256 for e in examinations if e.findings(1) or e.opinion}
    pictures = [each.picture for each in probes.values()]
    pictures += [each.questioned.picture for each in examinations]
    judged |= {each.sha256 for each in pictures if contents.continuity_of(each.file_sha256)}
    names = {each.sha256: each.name for each in pictures}
    groups = {photo: frozenset([photo]) for photo in names}
    for search in contents.searches.values():
        joined = frozenset(p for e in contents.faces_of(search) for p in groups[e.picture.sha256])
        groups |= dict.fromkeys(joined, joined)
    found = {}
    for group in dict.fromkeys(groups.values()):
        first, *others = (photo for photo in names if photo in group)
        name = f"{names[first]} and {len(others)} more" if others else names[first]
        found[first] = QuestionedPhoto(name, bool(group & judged), group)
    return found


def steps_on(contents: Contents, photos: Collection[Digest]) -> list[Step]:
    """The steps on some photos, numbered and begun as if there had been no others."""
    groups = (each.photos for each in questioned_photos(contents).values())
    wanted = {photo for group in groups if group.intersection(photos) for photo in group}
    files = received_files(Contents(tuple(_renumbered(contents, wanted, ()))))
    creation, *steps = _renumbered(contents, wanted, files)
    begun = steps[0].time if steps else creation.time
    return [
        replace(step, record=replace(step.record, time=begun))
        if isinstance(step.record, Details)
        else step
        for step in (replace(creation, time=begun), *steps)
    ]


def _renumbered(
    contents: Contents, photos: Collection[Digest], files: Collection[str]
) -> Iterator[Step]:
    numbers: dict[type[Record], dict[int, int]] = {kind: {} for kind in _PARENTS.values()}
    for step in contents.steps:
        record = step.record
        changes: dict[str, Any] = {
            name: numbers[kind].get(parent)
            for name, kind in _PARENTS.items()
            if (parent := getattr(record, name, None))
        }
        if not (all(changes.values()) if changes else _belongs(record, photos, files)):
            continue
        if isinstance(record, Search | Comparison):
            changes["faces"] = tuple(
                replace(f, probe=numbers[Probe][f.probe]) for f in record.faces
            )
        if isinstance(record, Showing):
            changes["files"] = tuple(each for each in record.files if each in files)
        own = numbers.setdefault(type(record), {})
        changes["number"] = own.setdefault(record.number, len(own) + 1)
        yield replace(step, record=replace(record, **changes))


def _belongs(record: Record, photos: Collection[Digest], files: Collection[str]) -> bool:
    """For a record that follows from no other."""
    match record:
        case Probe():
            return record.picture.sha256 in photos
        case Adjustment():
            return record.questioned in photos
        case Examination() | PhotoAnalysis():
            return record.questioned.picture.sha256 in photos
        case Continuity():
            return record.sha256 in files
        case Showing():
            return any(each in files for each in record.files)
    return isinstance(record, Details | Examiner)
