"""A row for each person, and then one for each file that gave no one or was read only in part."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from canthus.media.frame import clock
from canthus.storage.spreadsheet import write_csv
from canthus.triaging.browsing import Order, sorted_people
from canthus.triaging.material import Source
from canthus.triaging.people import Person, Triage

_COLUMNS = (
    *("person", "status", "appearances", "file", "start", "end", "sha256", "best"),
    *("candidate", "candidate id", "score", "threshold", "message"),
)


def rows(triage: Triage, order: Order = "lead") -> Iterator[dict[str, Any]]:
    """As `canthus triage` prints them."""
    for person in sorted_people(triage, order):
        yield _person_row(triage, person)
    for source in _sources_to_tell(triage):
        status, message = _outcome(source)
        yield {
            "person": None,
            "file": str(source.path),
            "status": status,
            "message": message,
            "appearances": [],
            "best": [],
            "candidates": [],
            "sha256": source.sha256 or None,
            "notes": list(source.notes),
        }


def write_table(triage: Triage, path: Path, order: Order = "lead") -> None:
    """A CSV file with a line for each appearance, so that it can be sorted and filtered."""
    write_csv(path, ([line.get(name) for name in _COLUMNS] for line in _lines(triage, order)))


def _lines(triage: Triage, order: Order) -> Iterator[dict[str, object]]:
    yield {name: name for name in _COLUMNS}
    for person in (*sorted_people(triage, order), *triage.discarded):
        lead, discarded = person.lead, person in triage.discarded
        for each in person.appearances:
            source = triage.sources[each.source]
            yield {
                "person": person.label,
                "status": "discarded" if discarded else person.status,
                "appearances": len(person.appearances),
                "file": str(source.path),
                "start": each.start,
                "end": each.end,
                "sha256": source.sha256,
                "best": str(triage.address(person.best)),
                "candidate": lead and lead.subject,
                "candidate id": lead and lead.subject_id,
                "score": lead and round(lead.score, 3),
                "threshold": person.search and person.search.threshold,
                "message": person.message,
            }
    for source in _sources_to_tell(triage):
        status, message = _outcome(source)
        yield {"file": str(source.path), "sha256": source.sha256} | {
            "status": status,
            "message": message,
        }


def _person_row(triage: Triage, person: Person) -> dict[str, Any]:
    search = person.search
    return {
        "person": person.number,
        "status": person.status,
        "message": person.message,
        "appearances": [
            {
                "file": str(triage.sources[each.source].path),
                "start": each.start,
                "end": each.end,
                "sha256": triage.sources[each.source].sha256,
            }
            for each in person.appearances
        ],
        "best": [str(triage.address(view)) for view in person.views],
        "candidates": [asdict(each) for each in search.candidates] if search else [],
        "threshold": search and search.threshold,
        "warnings": list(person.best.quality.warnings),
        "notes": list(search.notes) if search else [],
    }


def _sources_to_tell(triage: Triage) -> list[Source]:
    empty = set(triage.without_people)
    return [source for source in triage.sources if source in empty or source.status != "read"]


def _outcome(source: Source) -> tuple[str, str]:
    if source.status == "reading":
        return "unfinished", f"{source.name} has not been read to its end."
    if source.status == "read":
        return "no_face", f"No face was found in {source.name}."
    return source.status, source.message


def when(start: float | None, end: float | None) -> str:
    """`0:01.600 to 0:05.400`, or nothing for a still."""
    return "" if start is None or end is None else f"{clock(start)} to {clock(end)}"
