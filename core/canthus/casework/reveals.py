"""What must go into the log before a part of the case is shown or exported."""

from collections.abc import Iterable, Iterator

from canthus.casework.contents import REOPEN, UNSEAL, Contents
from canthus.casework.records import (
    Examination,
    HandOver,
    PhotoAnalysis,
    Record,
    Role,
    Search,
    Showing,
)

ACTIONS = {"list": "show list", "known photo": "show known", "work": "show work"}


def reveals(
    contents: Contents, through: str, searches: Iterable[int], examinations: Iterable[int]
) -> Iterator[Showing]:
    """For those lists and examinations, less whatever the log already has as seen."""
    yield from (Showing(each, "list", through) for each in searches if contents.list_hidden(each))
    for number in examinations:
        examination = contents.get(Examination, number)
        role = contents.role_at(examination)
        if contents.known_covered(examination, role):
            yield known_showing(examination, role, through)
        # The originals hold nothing of an examiner's work, so a second examiner may have them.
        if through != "originals" and (
            contents.sealed(number) or _unseen_work(contents, examination)
        ):
            yield Showing(None, "work", through, number)


def triage_reveals(contents: Contents, through: str, files: Iterable[str]) -> Iterator[Showing]:
    if unseen := set(files).difference(*(each.files for each in contents.showings.values())):
        yield Showing(None, "list", through, files=tuple(sorted(unseen)))


def known_showing(examination: Examination, role: Role, through: str) -> Showing:
    """One entry stands for all the candidates of a search."""
    number = None if examination.search else examination.number
    return Showing(examination.search, "known photo", through, number, role)


def work_action(contents: Contents, examination: Examination) -> str | None:
    """How the log notes that the window gave the first examiner their work back.

    None for work of format 1 that was never handed over: a look at it must not migrate the file.
    """
    if contents.sealed(examination.number):
        return UNSEAL
    if any(isinstance(step.record, HandOver) for step in contents.sealing_of(examination.number)):
        return ACTIONS["work"]
    return REOPEN if contents.steps_of(examination)[0].format > 1 else None


def must_be_logged(contents: Contents, showing: Showing) -> bool:
    """Whether a read-only case must refuse it, since a later claim in the record would be false.

    Work that is not sealed is open to anyone at the window, and no claim covers that time.
    """
    if showing.what == "list":
        probes = [
            each for each in contents.probes.values() if each.picture.file_sha256 in showing.files
        ]
        seen = (p.marking and contents.face_seen(p.picture, p.marking.face) for p in probes)
        return bool(showing.search) or not all(seen)
    if showing.what == "known photo":
        # An analysis that follows a list is already known not to have come first.
        return showing.role == 2 or not (showing.search and contents.list_seen(showing.search))
    assert showing.examination
    return contents.sealed(showing.examination) and not contents.exposures_of(showing.examination)


def withheld(contents: Contents, record: Record) -> bool:
    """Whether a read-only case may not show this record."""
    search = record.number if isinstance(record, Search) else getattr(record, "search", None)
    examination = getattr(record, "examination", None)
    if isinstance(record, Examination):
        examination = record.number
    elif isinstance(record, PhotoAnalysis):
        own = (e for e in contents.examinations.values() if contents.analysis_of(e, 1) is record)
        return any(contents.sealed(each.number) for each in own)
    if examination:
        search = contents.examinations[examination].search
    wanted = reveals(contents, "", filter(None, [search]), filter(None, [examination]))
    return any(must_be_logged(contents, each) for each in wanted)


def _unseen_work(contents: Contents, examination: Examination) -> bool:
    """Format 1 logged no such reveal, so logging one now would only force a migration."""
    begun = bool(examination.findings(1) or examination.opinion)
    logged = contents.steps_of(examination)[0].format > 1
    waiting = begun and logged and not examination.second_opinion
    return waiting and not contents.exposures_of(examination.number)
