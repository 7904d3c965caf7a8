"""`canthus enroll`: import photos, folders, manifests and transactions."""

import argparse
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from canthus.errors import InputError
from canthus.progress import Progress, finish
from canthus_app.cli import preparing
from canthus_app.cli.gallery_verb import print_due
from canthus_app.cli.options import Commands, add_command, add_face_options
from canthus_app.cli.output import ProgressLines, RowPrinter, print_notes
from canthus_app.cli.unsolved import HITS_ADVICE

if TYPE_CHECKING:
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery

REVIEW_ADVICE = (
    "Photos in review are not searched. `canthus gallery reviews` lists them, `resolve` enrols one,"
    " and `split` or `move` gives it to someone else."
)


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "enroll", "add photos to a gallery, creating it if needed")
    parser.epilog = "To resume an import that was stopped, run the same command again."
    parser.add_argument("gallery", type=Path, metavar="GALLERY")
    paths = parser.add_argument(
        "paths",
        type=_given_path,
        nargs="+",
        default=[],
        metavar="PATH",
        help="a photo, an ANSI/NIST-ITL file, scan.tif#page=2, clip.mp4#t=1:02.5 or a folder;"
        " the subject is the sub-folder's name, or a loose file's stem",
    )
    paths.required = False  # with nargs="*", argparse refuses an option between GALLERY and PATH
    parser.usage = "%(prog)s GALLERY [PATH ...] [options]"
    parser.add_argument(
        "--manifest",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a CSV or Excel table with the columns file and subject; others become fields",
    )
    parser.add_argument("--subject", metavar="LABEL", help="the label or id for all of the photos")
    parser.add_argument(
        "--dates",
        choices=("day-first", "month-first"),
        help="how to read a manifest's dates such as 01/02/2024 or 31/03/24",
    )
    preparing.add_aspect_option(parser)
    add_face_options(parser)
    parser.add_argument(
        "--insist",
        action="store_true",
        help="also enrol files that were erased from this gallery, or moved to another subject",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="work on the Dask cluster there")
    parser.set_defaults(run=run, refuse=parser.error)


def _given_path(text: str) -> Path:
    """A script's unset variable must not import everything in the working folder."""
    if not text:
        raise argparse.ArgumentTypeError("expected a file or a folder, and this is empty")
    return Path(text)


def _print_model_notes(engine: "Engine", gallery: "Gallery") -> None:
    from canthus.workflows.rebuild import missing_models

    absent = (
        f"This computer lacks the gallery's {name} model. Its templates are kept, but none is made."
        for name in missing_models(engine, gallery)
    )
    print_notes((*engine.problems, *absent))


def run(arguments: argparse.Namespace) -> int:
    import numpy as np

    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.media.entries import (
        for_subject,
        list_entries,
        manifest_entries,
        require_no_manifest,
    )
    from canthus.workflows.enrol import Enrolled, HitsRaised, enrol, summary

    aspect = preparing.preparation(arguments).aspect
    day_first = None if arguments.dates is None else arguments.dates == "day-first"
    entries = list_entries(arguments.paths, day_first)
    for manifest in arguments.manifest:
        entries += manifest_entries(manifest, day_first)
    if arguments.subject is not None:
        try:
            require_no_manifest(arguments.paths, arguments.manifest)
        except InputError as error:
            arguments.refuse(str(error))
        entries = [for_subject(entry, arguments.subject) for entry in entries]
    if arguments.eyes and len(entries) > 1:
        arguments.refuse(f"--eyes places the face in one photo, and there are {len(entries)}")
    choice = np.array(arguments.eyes) if arguments.eyes else arguments.face

    table, lines = (
        RowPrinter(arguments.json, status=9, subject=24, file=44, message=0),
        ProgressLines(),
    )

    def report(progress: Progress) -> None:
        for row in progress.rows if isinstance(progress, Enrolled) else ():
            table.print(asdict(row))
        if isinstance(progress, HitsRaised):
            print_notes(
                [f"{progress.compared.message} {HITS_ADVICE * bool(progress.compared.hits)}"]
            )
        lines(progress)

    with Gallery.open_or_create(arguments.gallery) as gallery:
        engine = Engine()
        _print_model_notes(engine, gallery)
        print_due(gallery)
        workflow = enrol(
            engine, gallery, entries, choice, arguments.scheduler, arguments.insist, aspect
        )
        with closing(workflow):
            counts = finish(workflow, report)
    print(summary(counts), file=sys.stderr)
    if counts["review"]:
        print(REVIEW_ADVICE, file=sys.stderr)
    return 1 if counts["review"] or counts["rejected"] else 0
