"""`canthus compare`: one face against one other."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from canthus.progress import finish
from canthus_app.cli import options
from canthus_app.cli.output import Table


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(commands, "compare", "score one photo against another")
    parser.epilog = "--face applies to both photos, and --eyes to A."
    parser.add_argument("a", type=Path, metavar="A", help="the probe")
    parser.add_argument("b", type=Path, metavar="B", help="the reference")
    options.add_face_options(parser)
    options.add_matcher_option(parser)
    options.add_override_option(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.face.quality import assess
    from canthus.workflows.compare import compare
    from canthus.workflows.locate import Refusal, locate

    engine, faces = Engine(), []
    table = Table(arguments.json, status=13, score=7, psr=7, log10_lr=8, message=0)
    row: dict[str, Any] = {"a": str(arguments.a), "b": str(arguments.b), "status": "compared"}
    row |= {"message": "", "score": None, "psr": None, "log10_lr": None}
    for path, wanted in (
        (arguments.a, arguments.eyes or arguments.face),
        (arguments.b, arguments.face),
    ):
        found = locate(engine, path, wanted)
        if (
            not isinstance(found, Refusal)
            and not arguments.override
            and (why := assess(*found.pair).unsuitable)
        ):
            found = Refusal("unsuitable", f"{found.photo.name}: {why}")
        if isinstance(found, Refusal):
            table.print(row | asdict(found))
            return 1
        faces.append(found.pair)
    table.print(row | asdict(finish(compare(engine, faces[0], faces[1], arguments.matcher))))
    return 0
