"""`canthus evaluate`: error rates on a folder of labelled photos or a pair list."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from canthus.evaluation.plan import DEFAULT_FAR, Plan
from canthus.progress import finish
from canthus_app.cli.options import MATCHERS, Commands, add_command, rate
from canthus_app.cli.output import ProgressLines, Table, cell


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", "measure the matchers on labelled photos")
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a folder with a sub-folder for each person, or an LFW-style pair list",
    )
    parser.add_argument(
        "--photos",
        type=Path,
        metavar="FOLDER",
        help="where a pair list's people are; default: beside the list",
    )
    parser.add_argument(
        "--matcher",
        action="append",
        choices=MATCHERS,
        help="repeat it for several; default: all of them",
    )
    parser.add_argument(
        "--far",
        type=rate,
        default=DEFAULT_FAR,
        metavar="RATE",
        help="the false accept rate at which to give the verification rate; default: %(default)s",
    )
    parser.add_argument(
        "--face",
        choices=("centre", "largest"),
        type=lambda text: text.replace("center", "centre"),
        default="centre",
        help="which of a photo's faces its label means; default: centre",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="a new folder for the plots and CSV files"
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.evaluation import table
    from canthus.evaluation.export import export
    from canthus.filenames import prepare_folder
    from canthus.workflows.evaluate import evaluate

    if arguments.out:
        prepare_folder(arguments.out)  # before the long part, in case it is refused
    matchers = tuple(dict.fromkeys(arguments.matcher or MATCHERS))
    plan = Plan(arguments.source, matchers, arguments.photos, arguments.face)
    evaluation = finish(evaluate(Engine(), plan), ProgressLines())
    figures, notes = evaluation.figures(arguments.far), evaluation.notes(arguments.far)
    if arguments.json:
        failures = [asdict(each) | {"file": str(each.file)} for each in evaluation.failures]
        for row in figures:
            Table(as_json=True).print(asdict(row) | {"notes": notes, "failures": failures})
    else:
        for failure in evaluation.failures:
            print(cell(f"{failure.file}: {failure.message}"), file=sys.stderr)
        rows = [{each.heading: each.text for each in table.cells(row)} for row in figures]
        widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
        printer = Table(False, **widths)
        for texts in rows:
            printer.print(texts)
        print("", f"{table.extent(figures[0])}.", *map(cell, notes), sep="\n")
    if arguments.out:
        finish(export(evaluation, arguments.far, arguments.out), ProgressLines())
    return 1 if evaluation.count("unreadable") else 0
