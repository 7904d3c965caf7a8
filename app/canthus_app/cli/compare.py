"""`canthus compare`: one face against one other."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from canthus.progress import finish
from canthus.ratios.scale import SCALE
from canthus_app.cli import options, preparing
from canthus_app.cli.output import RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.workflows.compare import ComparisonResult


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(commands, "compare", "score one photo against another")
    parser.epilog = "--face applies to each photo with several faces, and --eyes to A."
    parser.add_argument("a", type=Path, metavar="A", help="the probe")
    parser.add_argument("b", type=Path, metavar="B", help="the reference")
    options.add_face_options(parser)
    options.add_matcher_option(parser)
    options.add_override_option(parser)
    preparing.add_options(parser, "preparing A")
    preparing.add_options(parser, "preparing B", "b-")
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine

    engine = Engine().start_loading()  # first, so that the models load during the other imports

    from canthus.workflows.compare import UnsuitableError, compare
    from canthus.workflows.locate import Refusal, locate_both

    preparations = preparing.preparation(arguments), preparing.preparation(arguments, "b-")
    faces = []
    print_notes(engine.problems)
    table = RowPrinter(arguments.json, status=13, score=7, psr=7, log10_lr=8, message=0)
    row: dict[str, Any] = {"a": str(arguments.a), "b": str(arguments.b), "status": "compared"}
    row |= {"message": "", "score": None, "psr": None, "log10_lr": None}
    wanted = arguments.eyes or arguments.face, arguments.face
    both = locate_both(engine, (arguments.a, arguments.b), wanted, preparations)
    row["reading_notes"] = {side: each.reading_notes for side, each in zip("ab", both)}
    row["preparation"] = {side: each.steps() for side, each in zip("ab", preparations)}
    for side in "ab":
        preparing.print_reading(row[side], (*row["reading_notes"][side], *row["preparation"][side]))
    for found in both:
        if isinstance(found, Refusal):
            table.print(row | {"status": found.status, "message": found.message})
            return 1
        faces.append(found)
    a, b = faces
    try:
        comparing = compare(engine, a.pair, b.pair, arguments.matcher, override=arguments.override)
        comparison = finish(comparing)
    except UnsuitableError as error:
        message = f"{faces[error.side].photo.name}: {error}"
        table.print(row | {"status": "unsuitable", "message": message})
        return 1
    table.print(row | _columns(comparison))
    if comparison.ratio and not arguments.json:
        _print_facts((*comparison.ratio.facts, *(("Note", note) for note in comparison.notes)))
        _print_facts((("Ratio or inverse", "Verbal scale"), *SCALE))
    return 0


def _columns(comparison: "ComparisonResult") -> dict[str, Any]:
    ratio, votes = comparison.ratio, comparison.votes
    return {
        "message": ratio.verbal if ratio else " ".join(["No likelihood ratio.", *comparison.notes]),
        "score": comparison.score,
        "psr": comparison.psr,
        "log10_lr": ratio and ratio.log10_lr,
        "calibration": ratio and ratio.calibration.name,
        "bounded": ratio and ratio.bounded,
        "ratio": ratio and dict(ratio.facts),
        "scale": ratio and dict(SCALE),
        "matcher": comparison.matcher,
        "conditions": comparison.conditions,
        "notes": comparison.notes,
        "parts": comparison.parts,
        "votes": votes and asdict(votes),
    }


def _print_facts(facts: Sequence[tuple[str, str]]) -> None:
    width = max(len(name) for name, _ in facts) + 2
    print()
    for name, value in facts:
        print(name.ljust(width) + ("\n" + " " * width).join(wrap(cell(value), 100 - width)))
