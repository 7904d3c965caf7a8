"""`canthus laboratory`: the name, address and logo that head every document."""

import argparse
from dataclasses import replace
from pathlib import Path

from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import RowPrinter


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "laboratory", "show or set the name and logo on documents")
    parser.add_argument("--name", metavar="TEXT")
    parser.add_argument("--address", metavar="TEXT")
    logo = parser.add_mutually_exclusive_group()
    logo.add_argument("--logo", type=Path, metavar="FILE", help="a PNG or JPEG; a copy is kept")
    logo.add_argument("--no-logo", action="store_true", help="remove the logo")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from canthus.casework.laboratory import read_laboratory, read_logo, save_laboratory

    texts = {"name": arguments.name, "address": arguments.address}
    changes = {name: text for name, text in texts.items() if text is not None}
    if arguments.logo or arguments.no_logo:
        changes["logo"] = read_logo(arguments.logo) if arguments.logo else b""
    laboratory = read_laboratory()
    if changes:
        laboratory = save_laboratory(replace(laboratory, **changes))
    row = {"name": laboratory.name, "logo": bool(laboratory.logo), "address": laboratory.address}
    RowPrinter(arguments.json, name=len(laboratory.name), logo=4, address=0).print(row)
    return 0
