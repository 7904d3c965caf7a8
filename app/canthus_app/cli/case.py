"""`canthus case`: verify, show and describe a case file, and get its originals back."""

import argparse
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from canthus.progress import finish
from canthus_app.cli import case_report, options, protection
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes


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
    verb = add("show", "list the probes, searches, examinations and comparisons", _show)
    verb.add_argument(
        "--keep-hidden",
        action="store_true",
        help="leave out hidden lists and sealed work, and log nothing",
    )
    add("log", "list who did what and when", _log)
    verb = add("edit", "set the details that head a report", _edit)
    for name in _DETAILS:
        verb.add_argument(f"--{name.replace('_', '-')}", metavar="TEXT")
    verb = add("exhibit", "set a received file's label and continuity", _exhibit)
    verb.add_argument("file", metavar="NAME|HASH", help="its name, or 8 or more digits of its hash")
    verb.add_argument("--label", metavar="TEXT")
    verb.add_argument("--continuity", metavar="TEXT", help="from whom it came, when and how")
    verb = add("examiner", "set an examiner's qualifications", _examiner)
    verb.add_argument("name", metavar="NAME")
    verb.add_argument("--qualifications", metavar="TEXT", required=True)
    verb = add("extract", "write the originals into a new or empty folder", _extract)
    verb.add_argument("folder", type=Path, metavar="FOLDER")
    case_report.add_disclosure_options(verb, "also those who were not put forward")
    case_report.add_verbs(add)
    protection.add_verbs(verbs, "case")


_DETAILS = (
    "reference",
    "title",
    "laboratory",
    "analyst",
    "notes",
    "request",
    "requested_by",
    "same_proposition",
    "different_proposition",
)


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
    from canthus.casework.overview import overview

    with Case.open(arguments.case, read_only=arguments.keep_hidden) as case:
        rows, note = overview(case, "command")
    table = RowPrinter(arguments.json, kind=11, number=6, time=25, about=0)
    for row in rows:
        table.print(row)
    print_notes(filter(None, [note]))
    return 0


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


def _exhibit(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.casework.exhibits import find_file

    given = {"label": arguments.label, "account": arguments.continuity}
    with Case.open(arguments.case) as case:
        sha256 = find_file(case.contents, arguments.file)
        kept = case.set_continuity(sha256, **{k: v for k, v in given.items() if v is not None})
    row = {"sha256": sha256, "label": kept.label, "continuity": kept.account}
    RowPrinter(arguments.json, sha256=64, label=12, continuity=0).print(row)
    return 0


def _examiner(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case

    with Case.open(arguments.case) as case:
        kept = case.set_qualifications(arguments.name, arguments.qualifications)
    row = {"name": kept.name, "qualifications": kept.qualifications}
    RowPrinter(arguments.json, name=24, qualifications=0).print(row)
    return 0


def _extract(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.casework.disclosure import ReportOptions
    from canthus.casework.extraction import extract

    chosen = ReportOptions(arguments.probe, arguments.name_others)
    with Case.open(arguments.case) as case:
        files = finish(extract(case, arguments.folder, chosen), ProgressLines())
    table = RowPrinter(arguments.json, sha256=64, file=0)
    for each in files:
        table.print(asdict(each) | {"file": str(each.file)})
    if case.read_only:
        print_notes([f"This is not in the case's log, because {case.read_only}."])
    return 0
