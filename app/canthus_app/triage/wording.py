"""People and files as the panels say them."""

from canthus.media.frame import clock
from canthus.triaging.people import Person, Triage
from canthus.workflows.triage_people import Resemblance
from canthus_app.widgets.text import counted

STATUSES = {
    "candidates": "Candidate",
    "no_candidate": "No candidate",
    "unsuitable": "Too poor to search",
    "not_searched": "Not searched",
}


def people(count: int) -> str:
    return counted(count, "person", "people")


def appearances(person: Person) -> str:
    return counted(len(person.appearances), "appearance")


def likeness(resemblance: Resemblance) -> str:
    if resemblance.withheld:
        return "No verdict"
    return "Above threshold" if resemblance.above_threshold else "Below threshold"


def short_clock(seconds: float) -> str:
    """`1:02`, rounded down to the second."""
    return clock(int(seconds)).removesuffix(".000")


def lasting(seconds: float) -> str:
    """`, for 4 s`, to follow a count; or nothing for less than half a second."""
    if not round(seconds):
        return ""
    return f", for {seconds:.0f} s" if seconds < 100 else f", for {seconds / 60:.0f} min"


def file_outcome(triage: Triage, place: int, has_faces: bool) -> tuple[str, str]:
    """A word or two for a source's status, and the reason or the reader's notes."""
    source = triage.sources[place]
    status = {
        "read": "Read" if has_faces else "No face",
        "reading": "Unfinished",
        "skipped": "Skipped",
        "unreadable": "Partly read" if has_faces else "Unreadable",
    }[source.status]
    return status, " ".join(filter(None, (source.message, *source.notes)))
