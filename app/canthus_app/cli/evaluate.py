"""`canthus evaluate`: error rates on a gallery, a folder of labelled photos or a pair list."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from canthus.errors import InputError
from canthus.evaluation.plan import (
    DEFAULT_FALSE_ALARM_RATE,
    DEFAULT_FAR,
    DEFAULT_SAMPLE,
    EvaluationPlan,
    SearchPlan,
)
from canthus.evaluation.pls_plan import PLS_SETTINGS, PlsPlan
from canthus.matchers.families import ENROLLED, FAMILIES
from canthus.progress import finish
from canthus_app.cli import evaluate_record, preparing
from canthus_app.cli.evaluate_output import (
    print_cells,
    print_searches,
    search_object,
)
from canthus_app.cli.gallery_verb import add_reason
from canthus_app.cli.options import Commands, add_command, count, rate
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.evaluation.failure import Failure


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "evaluate", "measure the search and the matchers on your photos")
    parser.add_argument(
        "source",
        type=Path,
        nargs="?",
        metavar="SOURCE",
        help="a folder with a sub-folder for each person, or an LFW-style pair list",
    )
    parser.add_argument(
        "--gallery",
        type=Path,
        help="measure the search on this gallery: with SOURCE's probes, or with its own photos",
    )
    parser.add_argument(
        "--false-alarm-rate",
        type=rate,
        default=DEFAULT_FALSE_ALARM_RATE,
        metavar="RATE",
        help="the rate that the searches are set to; default: %(default)s",
    )
    parser.add_argument(
        "--by",
        action="append",
        metavar="condition|folder|FIELD",
        help="how to break down the searches' figures; repeat it for several; default: condition",
    )
    parser.add_argument(
        "--sample",
        type=count,
        default=DEFAULT_SAMPLE,
        metavar="PEOPLE",
        help="the most people to search for; default: %(default)s",
    )
    parser.add_argument(
        "--photos",
        type=Path,
        metavar="FOLDER",
        help="where a pair list's people are; default: beside the list",
    )
    parser.add_argument(
        "--matcher",
        action="append",
        choices=FAMILIES,
        help="repeat it for several; default: all but spartans-paper, or fused with --gallery",
    )
    parser.add_argument(
        "--far",
        type=rate,
        default=DEFAULT_FAR,
        metavar="RATE",
        help="the false accept rate at which to give the verification rate; default: %(default)s",
    )
    parser.add_argument(
        "--face",
        choices=("centre", "largest"),
        type=lambda text: text.replace("center", "centre"),
        default="centre",
        help="which of a photo's faces its label means; default: centre",
    )
    preparing.add_aspect_option(parser)
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="a new folder for the plots and CSV files"
    )
    parser.add_argument(
        "--adopt", metavar="NAME", help="use these photos' calibration for likelihood ratios"
    )
    parser.add_argument(
        "--population", metavar="TEXT", help="with --adopt: who is in the photos, for reports"
    )
    evaluate_record.add_options(parser)
    _add_pls_options(parser)
    add_reason(parser)
    parser.set_defaults(run=run, refuse=parser.error)


def _add_pls_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the experiments of PLS's paper")
    group.add_argument(
        "--pls-setting",
        type=str.lower,
        choices=PLS_SETTINGS,
        help="train PLS afresh: on the other folds (random, one-f-m) or on --pls-training",
    )
    group.add_argument(
        "--pls-training",
        type=Path,
        metavar="SOURCE",
        help="for dev-eval and cross: a folder of people or a pair list to train on",
    )
    group.add_argument(
        "--pls-votes",
        action="store_true",
        help="score PLS's pairs by the share of votes; default: by the mean response",
    )


def run(arguments: argparse.Namespace) -> int:
    evaluate_record.check(arguments)
    if arguments.gallery:
        if arguments.photos or arguments.adopt is not None or arguments.population is not None:
            arguments.refuse("--photos, --adopt and --population do not go with --gallery")
        if arguments.pls_setting or arguments.pls_training or arguments.pls_votes:
            arguments.refuse("the --pls options measure pairs, and do not go with --gallery")
        return _run_on_gallery(arguments)
    if not arguments.source:
        arguments.refuse("give a SOURCE, a --gallery, or both")
    if arguments.by and arguments.source.is_file():
        arguments.refuse("--by goes with a folder or a gallery, since a pair list has no searches")
    return _run_on_photos(arguments)


def _run_on_gallery(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.evaluation.export import export
    from canthus.gallery.gallery import Gallery
    from canthus.storage.filenames import prepare_folder
    from canthus.workflows.evaluate_search import evaluate_search

    matchers = tuple(dict.fromkeys(arguments.matcher or SearchPlan.matchers))
    engine, plan = Engine(), SearchPlan(arguments.source, matchers, *_settings(arguments))
    with Gallery.open(arguments.gallery) as gallery:
        breakdowns = _breakdowns(arguments, gallery.summary().fields)
        if arguments.out:
            prepare_folder(arguments.out)  # before the long part, in case it is refused
        measuring = evaluate_search(engine, gallery, plan, arguments.reason)
        evaluation = finish(measuring, ProgressLines())
    if arguments.json:
        for matcher in matchers:
            search = search_object(evaluation, matcher, breakdowns)
            extras = {"notes": evaluation.notes(), "failures": _records(evaluation.failures)}
            RowPrinter(as_json=True).print({"matcher": matcher, "search": search} | extras)
    else:
        print_notes(f"{failure.file}: {failure.message}" for failure in evaluation.failures)
        print_searches(evaluation, breakdowns)
    if arguments.out:
        finish(export(evaluation, arguments.far, arguments.out), ProgressLines())
    evaluate_record.write(arguments, engine, evaluation, breakdowns)
    return int(any(failure.status == "unreadable" for failure in evaluation.failures))


def _run_on_photos(arguments: argparse.Namespace) -> int:
    from canthus.engine import Engine
    from canthus.evaluation import table
    from canthus.evaluation.export import export
    from canthus.matchers import calibration_store
    from canthus.ratios.calibration import scope
    from canthus.storage.filenames import prepare_folder
    from canthus.workflows.evaluate import evaluate

    plan, breakdowns = _plan(arguments), _breakdowns(arguments, ())
    engine, adopting = Engine(), arguments.adopt is not None or arguments.population is not None
    naming = engine.models, arguments.adopt or "", arguments.population or ""
    if adopting:
        calibration_store.check_naming(*naming)
    if arguments.out:
        prepare_folder(arguments.out)  # before the long part, in case it is refused
    evaluation = finish(evaluate(engine, plan), ProgressLines())
    figures, notes = evaluation.figures(arguments.far), evaluation.notes(arguments.far)
    if arguments.json:
        failures = _records(evaluation.failures)
        for row, result in zip(figures, evaluation.results):
            ratios = [asdict(each.figures) for each in result.calibrated]
            search = evaluation.search and search_object(evaluation.search, row.matcher, breakdowns)
            extras = {"ratios": ratios, "notes": notes, "failures": failures, "search": search}
            RowPrinter(as_json=True).print(asdict(row) | extras)
    else:
        print_notes(f"{failure.file}: {failure.message}" for failure in evaluation.failures)
        print_cells([table.cells(row) for row in figures])
        if ratio_rows := [
            [table.cells(row)[0], *table.ratio_cells(each.figures)]
            for row, result in zip(figures, evaluation.results)
            for each in result.calibrated
        ]:
            print()
            print_cells(ratio_rows)
        print("", f"{table.extent(figures[0])}.", *map(cell, notes), sep="\n")
        if evaluation.search:
            print()
            print_searches(evaluation.search, breakdowns)
    if arguments.out:
        finish(export(evaluation, arguments.far, arguments.out), ProgressLines())
    evaluate_record.write(arguments, engine, evaluation, breakdowns)
    if adopting:
        adopted = calibration_store.adopt(*naming, evaluation.adoptable)
        print_notes([f"Adopted {adopted.name}, for {scope(adopted.fits, evaluation.titles)}."])
    return 1 if evaluation.count("unreadable") else 0


def _plan(arguments: argparse.Namespace) -> EvaluationPlan:
    matchers, settings = tuple(dict.fromkeys(arguments.matcher or ENROLLED)), _settings(arguments)
    try:
        pls = PlsPlan(arguments.pls_setting, arguments.pls_training, arguments.pls_votes)
        return EvaluationPlan(
            arguments.source, matchers, arguments.photos, *settings, arguments.reference, pls
        )
    except InputError as error:
        arguments.refuse(cell(error))
        raise


def _breakdowns(arguments: argparse.Namespace, fields: Sequence[str]) -> list[str]:
    from canthus.evaluation.search_results import CONDITION, breakdown_named

    try:
        names = [breakdown_named(name, fields) for name in arguments.by or [CONDITION]]
    except InputError as error:
        arguments.refuse(cell(error))
    return list(dict.fromkeys(names))


def _settings(
    arguments: argparse.Namespace,
) -> tuple[Literal["centre", "largest"], float | None, float, int]:
    aspect = preparing.preparation(arguments).aspect
    return arguments.face, aspect, arguments.false_alarm_rate, arguments.sample


def _records(failures: Sequence["Failure"]) -> list[dict[str, object]]:
    return [asdict(each) | {"file": str(each.file)} for each in failures]
