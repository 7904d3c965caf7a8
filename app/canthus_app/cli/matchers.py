"""`canthus matchers`: the matcher behind each choice. `canthus fit` makes a laboratory's own."""

import argparse
from pathlib import Path

from canthus.matchers.families import FAMILIES
from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import RowPrinter, print_notes


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "matchers", "list the matchers in use, or adopt or withdraw one")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--adopt", type=Path, metavar="FILE", help="use a matcher that `fit` made")
    change.add_argument("--withdraw", metavar="NAME", help="stop using an adopted matcher")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.matchers.matcher_file import read_matcher
    from canthus.matchers.matcher_store import withdraw_matcher
    from canthus.models.catalogue import models_folder

    if arguments.adopt:
        Engine().adopt(read_matcher(arguments.adopt))
    if arguments.withdraw is not None:
        withdraw_matcher(models_folder(), arguments.withdraw)
    engine = Engine()
    table = RowPrinter(arguments.json, choice=14, matcher=24, in_use=6, adopted=10, title=0)
    in_use = [engine.matcher(name) for name in FAMILIES]
    for matcher in dict.fromkeys([*in_use, *engine.adopted]):
        row = {"choice": matcher.family, "matcher": matcher.name, "in_use": matcher in in_use}
        row |= {"adopted": matcher.adopted[:10] or None, "title": matcher.title}
        table.print(row | {"version": matcher.version})
    print_notes(engine.problems)
    return int(bool(engine.problems))
