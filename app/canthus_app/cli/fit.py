"""`canthus fit`: make a matcher from a laboratory's labelled photos."""

import argparse
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus.errors import CanthusError, InputError
from canthus.fitting.plan import RECIPE_NAMES, FitPlan
from canthus.progress import finish
from canthus_app.cli import options, preparing
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.fitting.result import FitResult


def add_parser(commands: options.Commands) -> None:
    summary = "make a matcher from labelled photos, and measure it on people held out"
    parser = options.add_command(commands, "fit", summary)
    parser.epilog = "Every descriptor that `canthus models add` has added joins the fused matcher."
    parser.add_argument(
        "photos",
        type=Path,
        metavar="PHOTOS",
        help="a folder with a sub-folder for each person, or a manifest",
    )
    parser.add_argument("--name", required=True, help="the matcher's, as reports will print it")
    parser.add_argument("--population", required=True, metavar="TEXT", help="who is in the photos")
    parser.add_argument(
        "--recipe",
        metavar="|".join((*RECIPE_NAMES, "FILE.toml")),
        help="also train a Spartans by this recipe",
    )
    parser.add_argument(
        "--alone", action="store_true", help="make it the spartans matcher, and not part of fused"
    )
    parser.add_argument(
        "--face", choices=("centre", "largest"), default="centre", help="default: centre"
    )
    preparing.add_aspect_option(parser)
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: NAME.npz")
    parser.add_argument(
        "--adopt", action="store_true", help="use it from now on, unless it measures clearly worse"
    )
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.matchers.matcher_file import save_matcher
    from canthus.workflows.fit import fit

    naming = arguments.name, arguments.population
    reading = arguments.face, preparing.preparation(arguments).aspect
    try:
        plan = FitPlan(arguments.photos, *naming, arguments.recipe, arguments.alone, *reading)
    except InputError as error:
        return int(arguments.refuse(cell(error)))
    output, engine = arguments.output or Path(f"{plan.word}.npz"), Engine()
    if output.exists() or not output.parent.is_dir():
        raise CanthusError(f"{output} exists already, or its folder does not. Give --output.")
    with closing(fit(engine, plan)) as workflow:
        result = finish(workflow, ProgressLines())
    print_notes(f"{each.file}: {each.message}" for each in result.failures)
    save_matcher(result.matcher, output)
    if adopted := arguments.adopt and not result.objections:
        engine.adopt(result.matcher)
    if arguments.json:
        RowPrinter(as_json=True).print(_row(result) | {"file": str(output), "adopted": adopted})
    else:
        print("\n".join(map(cell, repr(result).splitlines())))
    advice = f"It is not in use. `canthus matchers --adopt` adopts it from {output}."
    print_notes([f"It is adopted, and a copy is in {output}." if adopted else advice])
    return int(bool(result.objections))


def _row(result: "FitResult") -> dict[str, Any]:
    calibration = result.matcher.calibration
    return {
        "matcher": result.matcher.name,
        "version": result.matcher.version,
        "in_use": result.in_use.name,
        "held_out": result.held_out,
        "enrolled": result.enrolled,
        "weights": result.weights,
        "searches": [
            {"condition": row.condition}
            | {
                f"{figure}{suffix}": share and asdict(share)
                for suffix, side in (("", row.new), ("_in_use", row.in_use))
                for figure, share in (("found", side.found), ("false_alarms", side.false_alarms))
            }
            for row in result.rows
        ],
        "cllr": {fit.conditions: fit.cllr for fit in calibration.fits} if calibration else {},
        "objections": result.objections,
        "remarks": result.remarks,
    }
