"""`canthus triage`: find the people in videos, folders and archives, and search each once."""

import argparse
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus.errors import InputError
from canthus.matchers.families import ENROLLED
from canthus.progress import finish
from canthus_app.cli import options, preparing
from canthus_app.cli.gallery_verb import add_reason
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.casework.case import Case
    from canthus.triaging.people import Triage


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(
        commands, "triage", "find the people in videos, folders and zip archives"
    )
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    parser.add_argument("--gallery", type=Path, metavar="FILE", help="search each person there")
    parser.add_argument(
        "--case", type=Path, metavar="FILE", help="keep the work there, and resume from it"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the table there")
    parser.add_argument(
        "--sheet", type=Path, metavar="FILE.pdf", help="also write a contact sheet there"
    )
    parser.add_argument(
        "--sort", choices=("lead", "frequency", "time"), default="lead", help="default: lead"
    )
    preparing.add_aspect_option(parser)
    options.add_matcher_option(parser, ENROLLED)
    parser.add_argument("--top", type=options.count, default=5, metavar="K", help="default: 5")
    options.add_rate_option(parser, "for each person who is searched")
    options.add_field_option(parser, "--where", "search only the subjects with this value")
    add_reason(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="work on the Dask cluster there")
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.casework.reporting import require_free
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.workflows.search import SearchSettings
    from canthus.workflows.triage import TriageSettings, triage

    for path in filter(None, (arguments.csv, arguments.sheet)):  # before the long part
        require_free(path)
    limits = arguments.matcher, arguments.top, arguments.false_alarm_rate, dict(arguments.where)
    search = SearchSettings(*limits, purpose=arguments.reason)
    settings = TriageSettings(preparing.preparation(arguments).aspect, search)
    with (
        Gallery.open(arguments.gallery) if arguments.gallery else nullcontext() as gallery,
        Case.open_or_create(arguments.case, gallery) if arguments.case else nullcontext() as case,
    ):
        job = triage(Engine(), arguments.paths, gallery, case, settings, arguments.scheduler, False)
        try:
            with closing(job):
                found = finish(job, ProgressLines())
        except InputError as error:  # each file's own failure is in its row
            arguments.refuse(cell(error))
        if case:
            case.show_triage(found.lead_files)
        _print(arguments, found)
        _export(arguments, found, case)
    return int(any(source.status == "unreadable" for source in found.sources))


def _print(arguments: argparse.Namespace, found: "Triage") -> None:
    from canthus.triaging.table import rows

    for source in found.sources:
        preparing.print_reading(source.path, source.notes)
    table = RowPrinter(arguments.json, person=6, status=12, seen=4, candidate=20, best=0)
    told: dict[str, None] = {}
    for row in rows(found, arguments.sort):
        table.print(row if arguments.json else _for_reading(row))
        told |= dict.fromkeys(row["notes"] if row["person"] else ())
    print_notes(note for note in (*told, found.false_alarm_note) if note)


def _export(arguments: argparse.Namespace, found: "Triage", case: "Case | None") -> None:
    from canthus.triaging.exporting import export_table

    if arguments.csv:
        export_table(found, arguments.csv, arguments.sort, case)
    if arguments.sheet:
        from canthus_app.report.contact_sheet import write_contact_sheet
        from canthus_app.report.pdf import start_without_display

        start_without_display()
        finish(write_contact_sheet(found, arguments.sheet, arguments.sort, case), ProgressLines())


def _for_reading(row: dict[str, Any]) -> dict[str, Any]:
    leads = (each["subject"] for each in row["candidates"] if each["above_threshold"])
    return {
        "person": row["person"],
        "status": row["status"].replace("_", " "),
        "seen": len(row["appearances"]) or None,
        "candidate": next(leads, None),
        "best": row["best"][0] if row["best"] else f"{row['file']}: {row['message']}",
    }
