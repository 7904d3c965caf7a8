"""`canthus search`: rank a gallery against each probe."""

import argparse
from contextlib import closing, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus.errors import InputError
from canthus.matchers.frequency import frequency
from canthus.progress import Progress, finish
from canthus_app.cli import options, preparing
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.casework.case import Case
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.media.preparation import Preparation
    from canthus.workflows.locate import Located, Refusal
    from canthus.workflows.search import SearchResult, SearchSettings


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(commands, "search", "rank a gallery's people against each probe")
    parser.add_argument("gallery", type=Path, metavar="GALLERY")
    parser.add_argument("probes", type=Path, nargs="+", metavar="PROBE")
    options.add_face_options(parser)
    options.add_matcher_option(parser)
    parser.add_argument("--top", type=options.count, default=10, metavar="K", help="default: 10")
    parser.add_argument(
        "--false-alarm-rate",
        type=options.rate,
        default=0.01,
        metavar="RATE",
        help="the share of strangers' searches that may raise a candidate; default: 0.01",
    )
    parser.add_argument("--psr", action="store_true", help="also correlate with each candidate")
    options.add_field_option(parser, "--where", "search only the subjects with this value")
    options.add_override_option(parser)
    parser.add_argument(
        "--case", type=Path, metavar="FILE", help="record every search there; created if needed"
    )
    preparing.add_options(parser, "preparing each probe")
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.casework.case import Case
    from canthus.engine import Engine
    from canthus.gallery.browse import matching
    from canthus.gallery.gallery import Gallery
    from canthus.media.photo import photo_paths
    from canthus.workflows.search import SearchSettings
    from canthus.workflows.search_files import search_files

    preparation = preparing.preparation(arguments)
    paths = [page for path in arguments.probes for page in photo_paths(path)]
    if arguments.eyes and len(paths) > 1:
        arguments.refuse(f"--eyes places the face in one photo, and there are {len(paths)}")
    settings = SearchSettings(
        arguments.matcher,
        arguments.top,
        arguments.false_alarm_rate,
        dict(arguments.where),
        arguments.override,
    )
    engine, lines, refused = Engine(), ProgressLines(), False
    wanted = arguments.eyes or arguments.face
    told: set[str] = set()
    with (
        Gallery.open(arguments.gallery, read_only=True) as gallery,
        Case.open_or_create(arguments.case) if arguments.case else nullcontext() as case,
        closing(search_files(engine, gallery, paths, wanted, settings, preparation)) as results,
    ):
        try:
            matching(gallery, settings.where)
        except InputError as error:  # it is no probe's fault
            arguments.refuse(cell(error))
        for done, path in enumerate(paths):
            lines(Progress("Searching", done, len(paths)))
            if case or arguments.psr:  # these need the probe's pixels, which workers do not return
                row = _search_here(engine, gallery, case, path, settings, preparation, arguments)
            else:
                row = _row(path, *next(results))
            row["preparation"] = preparation.steps()
            preparing.print_reading(path, (*row["reading_notes"], *row["preparation"]))
            advice = [options.FACE_ADVICE] if row["status"] in ("no_face", "several_faces") else []
            notes = [note for note in (*row.get("notes", ()), *advice) if note not in told]
            print_notes(notes)
            told.update(notes)
            refused |= row["status"] not in ("candidates", "no_candidate")
            if arguments.json:
                RowPrinter(as_json=True).print(row)
            else:
                _print_list(row, arguments.psr)
    return int(refused)


def _search_here(
    engine: "Engine",
    gallery: "Gallery",
    case: "Case | None",
    path: Path,
    settings: "SearchSettings",
    preparation: "Preparation",
    arguments: argparse.Namespace,
) -> dict[str, Any]:
    from canthus.workflows.case_search import record_refusal, search_and_record
    from canthus.workflows.locate import Refusal, locate
    from canthus.workflows.search import search

    found = locate(engine, path, arguments.eyes or arguments.face, preparation)
    if isinstance(found, Refusal):
        if case:
            record_refusal(engine, case, gallery, path, settings, found, preparation)
        return _row(path, found, found.reading_notes)
    result = finish(
        search_and_record(engine, case, gallery, found, settings)
        if case
        else search(engine, gallery, *found.pair, settings)
    )
    row = _row(path, result, found.reading_notes)
    if arguments.psr:
        _add_psr(gallery, found, row["candidates"])
    return row


def _row(path: Path, result: "SearchResult | Refusal", notes: tuple[str, ...]) -> dict[str, Any]:
    row = {
        "probe": str(path),
        "threshold": None,
        "candidates": [],
        "warnings": [],
        **asdict(result),
    }
    row.pop("basis", None)
    return row | {"reading_notes": notes}


def _add_psr(gallery: "Gallery", probe: "Located", candidates: list[dict[str, Any]]) -> None:
    from canthus.workflows.correct import stored_pixels
    from canthus.workflows.correlate import psr_of_each

    photos = (gallery.photo(candidate["photo_id"]) for candidate in candidates)
    references = ((stored_pixels(gallery, p.id), p.face) for p in photos)
    for candidate, psr in zip(candidates, psr_of_each(references, *probe.pair)):
        candidate["psr"] = psr


def _print_list(row: dict[str, Any], with_psr: bool) -> None:
    print(f"{cell(row['probe'])}: {row['status'].replace('_', ' ')}. {cell(row['message'])}")
    for warning in row["warnings"]:
        print(warning)
    if row["candidates"]:
        print(f"Threshold {cell(row['threshold'])}, people searched: {row['searched']:,}.")
        psr = {"psr": 7} if with_psr else {}
        table = RowPrinter(
            False, rank=4, score=7, **psr, above_threshold=15, strangers_reach=16, subject=0
        )
        for candidate in row["candidates"]:
            table.print(candidate | {"strangers_reach": frequency(candidate["stranger_rate"])})
        for candidate in row["candidates"]:
            if candidate["withheld"] and candidate["score"] > row["threshold"]:
                print(f"Rank {candidate['rank']} is no candidate. {candidate['withheld']}")
    print()
