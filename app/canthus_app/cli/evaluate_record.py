"""The options of `canthus evaluate` that choose reference photos and write a validation record."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from canthus.errors import CanthusError
from canthus.progress import finish
from canthus_app.cli.output import ProgressLines

if TYPE_CHECKING:
    from canthus.engine import Engine
    from canthus.evaluation.results import Evaluation
    from canthus.evaluation.search_results import SearchEvaluation


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reference",
        default="",
        metavar="TEXT",
        help="in a folder of people, text in the name of each one's reference photo or of its"
        " sub-folder; * stands for anything; default: the photo that sorts first",
    )
    parser.add_argument(
        "--record", type=Path, metavar="FILE.pdf", help="write a dated validation record"
    )


def check(arguments: argparse.Namespace) -> None:
    """Before the long part, so that no run is lost to a mistyped name."""
    if arguments.reference and arguments.gallery:
        arguments.refuse("--reference does not go with --gallery, whose photos are the references")
    if path := arguments.record:
        if path.suffix.lower() != ".pdf":
            arguments.refuse("the name after --record must end in .pdf")
        if path.exists():
            raise CanthusError(f"{path} already exists. Choose another name.")
        if not (path.parent.is_dir() or path.parent == arguments.out):
            raise CanthusError(f"Could not write {path}: its folder does not exist.")


def write(
    arguments: argparse.Namespace,
    engine: "Engine",
    evaluation: "Evaluation | SearchEvaluation",
    breakdowns: Sequence[str],
) -> None:
    if not arguments.record:
        return
    from canthus_app.report.pdf import start_without_display
    from canthus_app.report.validation_record import write_record

    start_without_display()
    work = write_record(engine, evaluation, arguments.far, breakdowns, arguments.record)
    if not finish(work, ProgressLines()):
        raise CanthusError(f"The self-test failed. The record, {arguments.record}, says how.")
