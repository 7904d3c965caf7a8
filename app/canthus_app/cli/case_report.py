"""`canthus case report` and `case lead`: the documents that are made from a case."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from canthus.errors import InputError
from canthus.progress import Workflow, finish
from canthus_app.cli import options
from canthus_app.cli.output import ProgressLines, RowPrinter

if TYPE_CHECKING:
    from canthus.casework.case import Case

Run = Callable[[argparse.Namespace], int]


def add_disclosure_options(verb: argparse.ArgumentParser, naming_others: str) -> None:
    verb.add_argument(
        "--probe", type=options.count, action="append", metavar="N", help="only it; can be repeated"
    )
    verb.add_argument("--name-others", action="store_true", help=naming_others)


def add_verbs(add: Callable[[str, str, Run], argparse.ArgumentParser]) -> None:
    """`add` makes a verb of `canthus case` from its name, its summary and what it runs."""
    verb = add("report", "write the report as PDF, or the candidate list as CSV", _report)
    verb.add_argument("output", type=Path, metavar="FILE.pdf|FILE.csv")
    add_disclosure_options(verb, "also name those who were not put forward")
    verb.add_argument("--replace", action="store_true", help="write over an existing file")
    verb = add("lead", "write one search's lead sheet, for an investigator", _lead)
    verb.add_argument("output", type=Path, metavar="FILE.pdf")
    verb.add_argument(
        "--search", type=options.count, metavar="N", help="needed if several faces were searched"
    )
    verb.add_argument("--replace", action="store_true", help="write over an existing file")


def _report(arguments: argparse.Namespace) -> int:
    from canthus.casework.candidate_list import write_candidates
    from canthus.casework.disclosure import ReportOptions

    path, chosen = arguments.output, ReportOptions(arguments.probe, arguments.name_others)
    if path.suffix.lower() == ".csv":
        return _write(arguments, lambda case: write_candidates(case, path, chosen))
    if path.suffix.lower() != ".pdf":
        raise InputError(f"{path} must end in .pdf for the report, or in .csv for the list.")
    from canthus_app.report.evidential import write_report

    return _write(arguments, lambda case: _draw(write_report(case, path, chosen)))


def _lead(arguments: argparse.Namespace) -> int:
    from canthus_app.report.lead_sheet import write_lead_sheet

    if (path := arguments.output).suffix.lower() != ".pdf":
        raise InputError(f"{path} must end in .pdf.")
    return _write(arguments, lambda case: _draw(write_lead_sheet(case, path, arguments.search)))


def _draw(document: Workflow[None]) -> None:
    from canthus_app.report.pdf import start_without_display

    start_without_display()
    finish(document, ProgressLines())


def _write(arguments: argparse.Namespace, write: "Callable[[Case], None]") -> int:
    from canthus.casework.case import Case

    if (path := arguments.output).exists() and not arguments.replace:
        raise InputError(f"{path} already exists. Choose another name, or add --replace.")
    with Case.open(arguments.case) as case:
        write(case)
    if case.read_only:
        print(f"This report is not in the case's log, because {case.read_only}.", file=sys.stderr)
    row = {"file": str(path), "log_hash": case.contents.log_hash}
    RowPrinter(arguments.json, file=24, log_hash=0).print(row)
    return 0
