"""An evaluation as a folder of CSV files and plots. It needs no display."""

from collections.abc import Iterator
from dataclasses import astuple, fields
from functools import partial
from pathlib import Path

import numpy as np

from canthus.errors import CanthusError
from canthus.evaluation import charts
from canthus.evaluation.calibrating import RatioFigures
from canthus.evaluation.plotting import chart_png
from canthus.evaluation.results import Evaluation, Figures
from canthus.evaluation.search_results import SearchEvaluation
from canthus.evaluation.search_sheets import CsvTable, search_sheets
from canthus.evaluation.search_table import search_extent
from canthus.evaluation.wording import title
from canthus.progress import Progress, Workflow
from canthus.storage.drafts import draft
from canthus.storage.filenames import prepare_folder
from canthus.storage.spreadsheet import write_csv


def export(evaluation: Evaluation | SearchEvaluation, far: float, folder: Path) -> Workflow[Path]:
    """`far` is for the figures of pairs, which a gallery's evaluation does not have."""
    prepare_folder(folder)
    plots: dict[str, charts.Chart] = {}
    sheets: list[CsvTable] = []
    notes: list[str] = []
    search = evaluation.search if isinstance(evaluation, Evaluation) else evaluation
    if isinstance(evaluation, Evaluation):
        tippetts, notes = dict(_tippetts(evaluation)), evaluation.notes(far)
        plots = _plots(evaluation, far) | {f"tippett-{n}": each for n, each in tippetts.items()}
        sheets = [*_sheets(evaluation, far), *_ratio_sheets(evaluation, tippetts)]
    if search:
        plots["search"] = charts.search_chart(search)
        notes += [f"{search.name}: {search_extent(search)}.", *search.notes()]
        sheets += search_sheets(search)
    failures = [(str(f.file), f.status, f.message) for f in evaluation.failures]
    sheets.append(("notes", [["note"], *([note] for note in notes)]))
    sheets.append(("failures", [("file", "status", "message"), *failures]))
    writers = {f"{name}.csv": partial(write_csv, rows=rows) for name, rows in sheets} | {
        f"{name}.png": partial(_save_chart, chart=chart) for name, chart in plots.items()
    }
    for done, (name, write) in enumerate(writers.items()):
        yield Progress("Writing the results", done, len(writers))
        try:
            write(folder / name)
        except OSError as error:
            raise CanthusError(f"{folder / name} cannot be written: {error.strerror}.") from error
    return folder


def _plots(evaluation: Evaluation, far: float) -> dict[str, charts.Chart]:
    return {
        "roc": charts.roc_chart(evaluation, far),
        "det": charts.det_chart(evaluation, far),
        "cmc": charts.cmc_chart(evaluation),
    } | {f"scores-{r.matcher}": charts.score_chart(evaluation, r, far) for r in evaluation.results}


def _sheets(evaluation: Evaluation, far: float) -> Iterator[CsvTable]:
    results, protocol = evaluation.results, evaluation.protocol
    yield "figures", [[f.name for f in fields(Figures)], *map(astuple, evaluation.figures(far))]
    folds = [
        (result.matcher, fold, share)
        for result in results
        for fold, share in enumerate(result.accuracy.folds if result.accuracy else (), 1)
    ]
    yield "folds", [("matcher", "fold", "accuracy"), *folds]
    points = [
        (r.matcher, threshold, rate, vr, 1 - vr)
        for r in results
        for threshold, rate, vr in np.column_stack([r.roc.thresholds, r.roc.far, r.roc.vr]).tolist()
        if np.isfinite(threshold)
    ]
    yield "roc", [("matcher", "threshold", "far", "vr", "frr"), *points]
    names = [result.matcher for result in results]
    found = np.column_stack([result.cmc for result in results]).tolist()
    yield "cmc", [("rank", *names), *((rank, *row) for rank, row in enumerate(found, 1))]
    files = [str(photo) for photo in protocol.photos]
    scores = np.column_stack([result.scores for result in results])
    pairs = [
        (files[a], files[b], same, fold + 1 or None, *(None if np.isnan(s) else s for s in row))
        for (a, b), same, fold, row in zip(
            protocol.pairs, protocol.same.tolist(), protocol.folds.tolist(), scores.tolist()
        )
    ]
    yield "scores", [("first", "second", "same", "fold", *names), *pairs]


def _tippetts(evaluation: Evaluation) -> Iterator[tuple[str, charts.Chart]]:
    for series, result in enumerate(evaluation.results):
        for each in result.calibrated:
            for source, ratios in (("left out", each.left_out), ("in use", each.by_in_use)):
                if ratios:
                    name = f"{result.matcher} {each.conditions} {source}".replace(",", "")
                    heading = f"{title(result.matcher)}, {each.conditions} ({source})"
                    yield name.replace(" ", "-"), charts.tippett_chart(heading, ratios, series)


def _ratio_sheets(evaluation: Evaluation, tippetts: dict[str, charts.Chart]) -> Iterator[CsvTable]:
    rows = [(r.matcher, *astuple(c.figures)) for r in evaluation.results for c in r.calibrated]
    yield "ratios", [["matcher", *(f.name for f in fields(RatioFigures))], *rows]
    points = [
        (name, *point)
        for name, chart in tippetts.items()
        for point in np.column_stack([chart.curves[0].x, *(c.y for c in chart.curves)]).tolist()
    ]
    yield "tippett", [("plot", "log10_lr", "different", "same"), *points]


def _save_chart(path: Path, chart: charts.Chart) -> None:
    with draft(path) as unfinished:
        unfinished.write_bytes(chart_png(chart))
