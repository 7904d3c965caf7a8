"""`canthus case`: verify a case file, show it or its log, and report on it."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus.progress import finish
from canthus_app.cli import case_report, options, protection
from canthus_app.cli.output import ProgressLines, RowPrinter, cell

if TYPE_CHECKING:
    from canthus.casework.contents import Contents


def add_parser(commands: options.Commands) -> None:
    summary = "verify a case file, show it or its log, and report on it"
    parser = commands.add_parser("case", help=summary, description=summary)
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)

    def add(name: str, summary: str, run: Callable[[Any], int]) -> argparse.ArgumentParser:
        verb = options.add_command(verbs, name, summary)
        verb.add_argument("case", type=Path, metavar="CASE")
        verb.set_defaults(run=run)
        return verb

    verb = add("verify", "check every hash, and compute the scores again", _verify)
    verb.add_argument("--hash", help="a hash that the log must hold, as printed on a report")
    add("show", "list the probes, searches, examinations and comparisons", _show)
    add("log", "list who did what and when", _log)
    verb = add("edit", "set the details that head a report", _edit)
    for name in _DETAILS:
        verb.add_argument(f"--{name}", metavar="TEXT")
    case_report.add_verbs(add)
    protection.add_verbs(verbs, "case")


_DETAILS = ("reference", "title", "laboratory", "analyst", "notes")


def _verify(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.workflows.case_verify import verify

    found = finish(verify(Engine(), arguments.case, arguments.hash), ProgressLines())
    if arguments.json:
        RowPrinter(as_json=True).print({"ok": found.ok, **asdict(found)})
    elif found.ok:
        print(found.verdict, found.summary)
        print(*map(cell, found.unchecked), f"The log's last hash: {found.log_hash}", sep="\n")
    else:
        print(found.verdict, *map(cell, found.problems), sep="\n")
    return int(not found.ok)


def _show(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.casework.steps import kind_of, plain

    with Case.open(arguments.case, read_only=True) as case:
        table = RowPrinter(arguments.json, kind=11, number=6, time=25, about=0)
        for record, about in _described(case.contents):
            table.print({"kind": kind_of(record), **plain(record), "about": about})
    return 0


def _described(contents: "Contents") -> Iterator[tuple[Any, str]]:
    from canthus.casework.checklist import checklist

    details = contents.details
    yield details, ", ".join(filter(None, (details.reference, details.title, details.analyst)))
    for probe in contents.probes.values():
        picture = probe.picture
        about = f"{picture.name}, SHA-256 {picture.sha256}"
        yield probe, " ".join([about, *picture.notes, *picture.preparation.steps()])
    for search in contents.searches.values():
        leads = ", ".join(c.exhibit.subject for c in search.candidates if c.above_threshold)
        what = f"probe {search.probe}" if search.probe else "a file"
        result = search.status.replace("_", " ") + (leads and f": {leads}")
        yield search, f"{what} in {search.gallery.name}, {result}"
    for review in contents.reviews.values():
        yield review, f"search {review.search}, {len(review.chosen)} put forward"
    for each in contents.examinations.values():
        given = filter(None, (each.opinion, each.second_opinion))
        opinions = (f"{checklist(each.checklist).step(o.step).short} ({o.examiner})" for o in given)
        pair = f"{each.questioned.picture.name} and {each.known.subject or each.known.picture.name}"
        yield each, f"{pair}: {'; '.join(opinions) or 'no opinion yet'}"
    for adjustment in contents.adjustments.values():
        yield adjustment, f"{adjustment.picture.name}: {' '.join(adjustment.steps)}"
    for comparison in contents.comparisons.values():
        ratio = cell(comparison.ratio and comparison.ratio.log10_lr)
        score = cell(comparison.measure.score)
        yield comparison, f"examination {comparison.examination}, score {score}, log10 LR {ratio}"


def _log(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.casework.steps import kind_of

    with Case.open(arguments.case, read_only=True) as case:
        table = RowPrinter(arguments.json, number=6, time=25, user=12, action=16, item=14, hash=0)
        for entry, step in zip(case.contents.log, case.contents.steps):
            item = f"{kind_of(step.record)} {step.record.number}"
            table.print(asdict(entry) | {"time": entry.time.isoformat(), "item": item})
    return 0


def _edit(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case

    given = {name: text for name in _DETAILS if (text := getattr(arguments, name)) is not None}
    with Case.open(arguments.case) as case:
        details = case.edit_details(**given)
    table = RowPrinter(arguments.json, reference=16, title=24, laboratory=24, analyst=0)
    table.print({name: getattr(details, name) for name in _DETAILS})
    return 0
