"""The order of the work as the log has it, the versions used, and how to check the case."""

from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from itertools import groupby

from canthus.casework.records import (
    BlindReview,
    Comparison,
    Examination,
    HandOver,
    PhotoAnalysis,
    Report,
    Search,
    Showing,
)
from canthus.casework.steps import Step
from canthus_app.report import flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource
from canthus_app.widgets.text import counted

_TO_CHECK = (
    "The last hash depends on every image, score, note and opinion in the case. The command"
    " “canthus case verify FILE --hash HASH” shows whether any has changed since, and computes the"
    " scores again without the gallery. Times and accounts are those of the computer that was used."
)
_TO_EXTRACT = (
    "The command “canthus case extract FILE FOLDER” gives each labelled image back byte for byte,"
    " with its hash. Of a video the case holds the frames that were used, and not the whole file."
)
_EXAMINING = {
    "examine": "begun",
    "opinion": "the first examiner gave an opinion",
    "second opinion": "the second examiner gave an opinion",
    "resolve": "a resolution was recorded",
}
_SHOWN = {
    "list": "names and scores were",
    "known photo": "the known image was",
    "work": "the first examiner's work was",
}
_FORMS = {"pdf": "report", "csv": "candidate list", "lead": "lead sheet"}


def record(source: ReportSource) -> Strips:
    contents, path = source.contents, source.case.path
    yield from flow.facts(
        [
            ("Case file", path.name if path else ""),
            ("The case's log", counted(len(contents.log), "entry", "entries")),
            ("Last hash", (contents.log_hash, t.HASH)),
            ("To check it", _TO_CHECK),
            ("To get the originals", _TO_EXTRACT),
        ]
    )
    if rows := list(_order(source)):
        yield from flow.heading("The order of the work")
        columns = {"Entry": 60, "Time (UTC)": 200, "Account": 130, "What was done": 0}
        yield from flow.table(columns, rows)
    excerpts: list[tuple[str, Cell]] = [
        (f"{label}, {wording.place(picture)}", (picture.sha256, t.HASH))
        for label, picture in source.originals.items()
        if picture.whole_sha256
    ]
    if excerpts:
        yield from flow.heading("SHA-256 of each frame or page, as the case keeps it")
        yield from flow.facts(excerpts)
    yield from flow.heading("Versions")
    yield from flow.facts(_versions(source))


def _order(source: ReportSource) -> Iterator[list[Cell]]:
    """The entries that the claims rest on. A run of like ones takes one row."""
    events = ((s.entry.number, s, _event(source, s)) for s in source.contents.steps if s.entry)
    for (words, user), run in groupby((e for e in events if e[2]), lambda e: (e[2], e[1].user)):
        (number, step, _), *more = run
        words += f" ({len(more) + 1} entries)" * bool(more)
        cells = str(number), step.moment.removesuffix(" UTC"), user, words
        yield [(each, t.SMALL) for each in cells]


def _event(source: ReportSource, step: Step) -> str:
    """Empty for a step that is routine, or outside this report."""
    done, disclosure = step.record, source.disclosure
    searches = {each.number for each in disclosure.searches}
    examinations = {each.number for each in disclosure.examinations}
    match done:
        case Search() if done.number in searches:
            return f"Search {done.number} was made"
        case BlindReview() if done.search in searches:
            return f"Search {done.search}: the review was recorded, and names and scores were shown"
        case PhotoAnalysis() if source.shows(done.questioned.picture):
            return f"{done.examiner} analysed {source.label(done.questioned.picture)}"
        case Examination() if done.number in examinations:
            return f"Examination {done.number}: {_EXAMINING.get(step.action, 'edited')}"
        case HandOver() if done.examination in examinations:
            return f"Examination {done.examination}: sealed for a second examiner"
        case Comparison() if done.examination in examinations:
            return f"Examination {done.examination}: the software measured the pair"
        case Showing() if done.files or done.search in searches or done.examination in examinations:
            of = f"Search {done.search}" if done.search else f"Examination {done.examination}"
            how = _FORMS.get(done.through, done.through)
            whom = " to the second examiner" * (done.role == 2)
            return f"{'Triage' if done.files else of}: {_SHOWN[done.what]} shown{whom} ({how})"
        case Report():
            return f"Exported: {_FORMS.get(done.form, done.form)}"
    return ""


def _versions(source: ReportSource) -> Iterator[tuple[str, Cell]]:
    used: dict[str, list[str]] = defaultdict(list)
    results = [(f"search {each.number}", each.versions) for each in source.disclosure.searches]
    for each in source.disclosure.examinations:
        if comparison := source.contents.comparison_of(each.number):
            results.append((f"examination {each.number}", comparison.versions))
    for result, versions in results:
        models = ", ".join(text for name, text in versions.items() if name != "canthus")
        used[f"Canthus {versions['canthus']}, with {models}"].append(result)
    yield "This report", f"Canthus {version('canthus')}"
    for text, users in used.items():
        yield "Every result" if len(used) == 1 else ", ".join(users).capitalize(), (text, t.SMALL)
