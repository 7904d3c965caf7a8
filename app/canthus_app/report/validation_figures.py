"""The rates and plots of a validation record, for searches and for pairs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QPainter

from canthus.evaluation import charts, table
from canthus.evaluation.intervals import CONFIDENCE, Share
from canthus.evaluation.pair_intervals import accepted_pairs
from canthus.evaluation.plotting import chart_png
from canthus.evaluation.results import Evaluation
from canthus.evaluation.search_results import SearchEvaluation, SearchFigures
from canthus.evaluation.search_table import INTERVAL, group_name, search_cells, with_interval
from canthus.evaluation.wording import percent
from canthus_app.report import flow
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.widgets.pictures import fitted, read_image
from canthus_app.widgets.text import counted

MOST_GROUPS = 30  # of one breakdown
_INTERVALS = (
    f"In brackets are {CONFIDENCE:.0%} Clopper–Pearson intervals, widened because one person's"
    " photos tend to succeed or fail together."
)
_OF_PAIRS = (
    "The threshold is the lowest that keeps false accepts to the set rate on these same pairs, and"
    " the interval takes it as fixed. It is for one comparison, not for a search. "
)


def searches(
    evaluation: SearchEvaluation, titles: Mapping[str, str], breakdowns: Sequence[str]
) -> Strips:
    yield from flow.section("Searches", room=0.3)
    overall = [evaluation.figures(matcher)[0] for matcher in evaluation.searches]
    yield from _search_table("Matcher", [(titles[row.matcher], row) for row in overall])
    *_, against = cells = search_cells(overall[0])
    explained = [cell for cell in cells if cell.heading in ("Found", "Wrong", "False alarms")]
    yield from _key([*explained, against], _INTERVALS)
    yield from _notes(evaluation.notes())
    if (chart := charts.search_chart(evaluation)).curves:
        yield from flow.kept(flow.row([_plot(chart, 440, (6.4, 3.9))], [flow.WIDTH], pad=8))
        key = (
            "Each curve shows how the two rates change with the set rate. A dot marks the rates in"
            " the table, and its box their intervals. Curves that coincide hide one another."
        )
        yield from flow.paragraph(key, t.SMALL)
    for by in breakdowns:
        for matcher in evaluation.searches:
            rows = evaluation.figures(matcher, by)
            yield from flow.heading(f"{titles[matcher]}, by {by}")
            yield from _search_table("Group", [(group_name(r), r) for r in rows[:MOST_GROUPS]])
            if len(rows) > MOST_GROUPS:
                cut = f"These are the {MOST_GROUPS} largest of {len(rows):,} groups."
                yield from flow.paragraph(cut, t.SMALL)


def pairs(evaluation: Evaluation, titles: Mapping[str, str], far: float) -> Strips:
    yield from flow.section("Pairs", room=0.3)
    figures, results = evaluation.figures(far), evaluation.results
    if evaluation.can_measure(far):
        rows = []
        for result in results:
            same, others = accepted_pairs(evaluation, result, far)
            false_accepts = f"{others:,} of {counted(figures[0].different_pairs, 'pair')}"
            rows.append([titles[result.matcher], _counted(same, "pair"), false_accepts])
        columns = {"Matcher": 0, "Same person, accepted": 340, "Different people, accepted": 340}
        yield from flow.table(columns, rows)
        yield from flow.paragraph(_OF_PAIRS + _INTERVALS, t.SMALL)
    shown = ("Accuracy", "AUC", "EER", "Threshold", "Rank-1", "Cllr", "No face")
    cells = [[cell for cell in table.cells(row) if cell.heading in shown] for row in figures]
    yield from _cell_table([titles[row.matcher] for row in figures], cells)
    yield from _key(cells[0], "Only Accuracy has a standard error.")
    yield from _notes(evaluation.notes(far))
    calibrated = [(titles[r.matcher], c) for r in results for c in r.calibrated if c.fit]
    if calibrated:
        yield from flow.heading("Likelihood ratios")
        cells = [table.ratio_cells(each.figures) for _, each in calibrated]
        yield from _cell_table([name for name, _ in calibrated], cells)
        yield from _key(cells[0], "")
    plots = [charts.det_chart(evaluation, far), charts.cmc_chart(evaluation)]
    plots += [charts.score_chart(evaluation, result, far) for result in results]
    for start in range(0, len(plots), 2):
        two = [_plot(chart, 390, (4.6, 3.75)) for chart in plots[start : start + 2]]
        yield from flow.row(two, flow.equal_widths(2), pad=8)


def _search_table(first: str, rows: Sequence[tuple[str, SearchFigures]]) -> Strips:
    against = f"Against {percent(rows[0][1].false_alarm_rate)}"
    columns = {first: 0, "Found": 230, "Wrong": 210, "False alarms": 230, against: 150}
    return flow.table(
        columns,
        (
            [
                name,
                _counted(row.found, "probe"),
                with_interval(row.wrong_person),
                _counted(row.false_alarms, "search", "searches"),
                row.against_set_rate.capitalize(),
            ]
            for name, row in rows
        ),
    )


def _counted(share: Share | None, *unit: str) -> str:
    if not share:
        return "Not measured"
    extent = f"{share.events:,} of {counted(share.searches, *unit)}"
    return f"{with_interval(share)}\n{extent}\n{counted(share.people, 'person', 'people')}"


def _cell_table(matchers: Sequence[str], rows: Sequence[Sequence[table.Cell]]) -> Strips:
    columns = {"Matcher": 0.0} | {cell.heading: 160 if " " in cell.text else 80 for cell in rows[0]}
    texts: list[list[Cell]] = [[m, *(cell.text for cell in row)] for m, row in zip(matchers, rows)]
    return flow.table(columns, texts)


def _key(cells: Iterable[table.Cell], ending: str) -> Strips:
    meanings = (f"{c.heading}: {c.meaning.removesuffix(INTERVAL).strip(' .')}." for c in cells)
    return flow.paragraph("\n".join([*meanings, ending]).strip(), t.SMALL)


def _notes(notes: Iterable[str]) -> Strips:
    """Without the note on models, which the record gives under Versions."""
    return flow.facts([("Notes", "\n".join(n for n in notes if not n.startswith("Models: ")))])


def _plot(chart: charts.Chart, height: float, inches: tuple[float, float]) -> Drawing:
    return Drawing(height, partial(_draw_plot, chart, inches))


def _draw_plot(
    chart: charts.Chart, inches: tuple[float, float], painter: QPainter, area: QRectF
) -> None:
    image = read_image(chart_png(chart, inches))
    painter.drawImage(fitted(QSizeF(image.size()), area), image)
