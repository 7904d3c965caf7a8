"""`canthus search`: rank a gallery against each probe."""

import argparse
from contextlib import ExitStack, closing, nullcontext
from dataclasses import asdict
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from canthus.errors import InputError
from canthus.matchers.frequency import frequency
from canthus.progress import Progress, finish
from canthus_app.cli import options, preparing
from canthus_app.cli.gallery_verb import add_reason
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.casework.case import Case
    from canthus.gallery.gallery import Gallery
    from canthus.workflows.search import Candidate
    from canthus.workflows.search_files import FileSearch


def add_parser(commands: options.Commands) -> None:
    parser = options.add_command(commands, "search", "rank a gallery's people against each probe")
    parser.add_argument("gallery", type=Path, metavar="GALLERY")
    parser.add_argument("probes", type=Path, nargs="+", metavar="PROBE")
    parser.add_argument(
        "--together", action="store_true", help="the probes show one person: search them as one"
    )
    options.add_face_options(parser)
    options.add_matcher_option(parser)
    parser.add_argument("--top", type=options.count, default=10, metavar="K", help="default: 10")
    options.add_rate_option(parser, "the share of strangers' searches that may raise a candidate")
    parser.add_argument("--psr", action="store_true", help="also correlate with each candidate")
    options.add_field_option(parser, "--where", "search only the subjects with this value")
    options.add_override_option(parser)
    parser.add_argument(
        "--case", type=Path, metavar="FILE", help="record every search there; created if needed"
    )
    add_reason(parser)
    preparing.add_options(parser, "preparing each probe")
    parser.set_defaults(run=run, refuse=parser.error)


def run(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine

    engine = Engine().start_loading()  # first, so that the models load during the other imports

    from canthus.gallery.browse import matching
    from canthus.gallery.gallery import Gallery
    from canthus.media.photo import photo_paths
    from canthus.workflows.rebuild import make_on_demand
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
    lines, refused = ProgressLines(), False
    wanted = arguments.eyes or arguments.face
    told: set[str] = set()
    together, with_pixels = arguments.together, bool(arguments.case or arguments.psr)
    searching = partial(search_files, together=together, with_pixels=with_pixels)
    with (
        Gallery.open(arguments.gallery) as gallery,
        _open_case(arguments.case, gallery) if arguments.case else nullcontext() as case,
        ExitStack() as stack,
    ):
        try:
            matching(gallery, settings.where)
        except InputError as error:  # it is no probe's fault
            arguments.refuse(cell(error))
        finish(make_on_demand(engine, gallery, settings.matcher), lines)
        settings = settings.logged(arguments.reason, case)
        results = searching(engine, gallery, paths, wanted, settings, preparation)
        for done, searched in enumerate(stack.enter_context(closing(results)), 1):
            lines(Progress("Searching", done, len(paths)))
            if case:
                from canthus.workflows.case_search import record_files

                if kept := record_files(engine, case, gallery, searched, settings, preparation):
                    case.show_list(kept.number)
            row = _row(searched, together, arguments.psr) | {"preparation": preparation.steps()}
            for file in searched.files:
                preparing.print_reading(file.path, (*file.reading_notes, *row["preparation"]))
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


def _open_case(path: Path, gallery: "Gallery") -> "Case":
    from canthus.casework.case import Case

    return Case.open_or_create(path, gallery)


def _row(searched: "FileSearch", together: bool, with_psr: bool) -> dict[str, Any]:
    from canthus.workflows.locate import Refusal

    result, file = searched.result, searched.leading
    row: dict[str, Any] = {"probe": str(file.path), "threshold": None, "candidates": []}
    row |= {"warnings": [], "status": result.status, "message": result.message}
    row["reading_notes"] = file.reading_notes
    if together:
        row["probes"] = [str(each.path) for each in searched.files]
        row["left_out"] = [str(path) for path, _ in searched.left_out]
        row["why_left_out"] = [why for _, why in searched.left_out]
    if isinstance(result, Refusal):
        return row
    row |= {key: getattr(result, key) for key in ("threshold", "searched", "notes", "warnings")}
    for candidate in result.candidates:
        psr = {"psr": result.plane(candidate).psr} if with_psr else {}
        row["candidates"].append(_columns(candidate) | psr)
    if together:
        first = result.candidates[0].face_scores if result.candidates else repeat(None)
        row["contributions"] = [
            {"probe": str(each.path), "share": share, "score_alone": score}
            for each, share, score in zip(searched.described, result.shares, first)
        ]
    return row


def _columns(candidate: "Candidate") -> dict[str, Any]:
    columns = {key: value for key, value in vars(candidate).items() if key != "photo"}
    return columns | {"votes": candidate.votes and asdict(candidate.votes)}


def _print_list(row: dict[str, Any], with_psr: bool) -> None:
    print(f"{cell(row['probe'])}: {row['status'].replace('_', ' ')}. {cell(row['message'])}")
    for path, why in zip(row.get("left_out", ()), row.get("why_left_out", ())):
        print(f"Left out: {cell(path)}. {cell(why)}")
    for each in row.get("contributions", ()):
        if each["probe"] not in row["left_out"] and row["candidates"]:
            alone = f"alone it gives the first person {cell(each['score_alone'])}"
            print(f"{cell(each['probe'])} counts for {each['share']:.0%}; {alone}.")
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
