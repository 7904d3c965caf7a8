"""`canthus calibrations`: what likelihood ratios come from. `evaluate --adopt` adds one."""

import argparse

from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import RowPrinter, print_notes


def add_parser(commands: Commands) -> None:
    summary = "list the calibrations of likelihood ratios, or withdraw one"
    parser = add_command(commands, "calibrations", summary)
    parser.epilog = "A comparison takes the first that fits. `evaluate --adopt` makes one."
    parser.add_argument("--withdraw", metavar="NAME", help="stop using an adopted calibration")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from canthus.matchers.calibration_store import read_calibrations, withdraw
    from canthus.models.catalogue import models_folder
    from canthus.ratios.scale import figure

    if arguments.withdraw is not None:
        withdraw(models_folder(), arguments.withdraw)
    store = read_calibrations(models_folder())
    width = max(len(each.name) for each in store.calibrations)
    table = RowPrinter(
        arguments.json, calibration=width, matcher=11, conditions=23, cllr=5, limits=0
    )
    for calibration in store.calibrations:
        for fit in calibration.fits:
            table.print(
                {
                    "calibration": calibration.name,
                    "adopted": calibration.adopted or None,
                    "population": calibration.population,
                    "matcher": fit.matcher,
                    "version": fit.version,
                    "conditions": fit.conditions,
                    "cllr": fit.cllr,
                    "limits": f"{figure(fit.curve.lowest)} to {figure(fit.curve.highest)}",
                    "fitted_on": fit.extent,
                }
            )
    print_notes(store.problems)
    return 1 if store.problems else 0
