"""What the software measured of an examined pair: score, likelihood ratio, PSR and plane."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from canthus.casework.case import Case
from canthus.casework.records import Comparison, Examination, Histograms
from canthus.casework.steps import plain
from canthus.correlation.distributions import UNMEASURED
from canthus.correlation.plane import Plane
from canthus.ratios.ratio import IN_WORDS
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.report.source import ReportSource
from canthus_app.theme import LIGHT
from canthus_app.widgets.plane_drawing import own_levels
from canthus_app.wording import signed

HEIGHT = 204.0
_APART = (
    "These figures come from the software alone. They are no examiner's opinion, and are not on"
    " the examiners' scale, so they are given as numbers and without its words. They rest on the"
    " same images as the opinions, and must not be counted as further evidence beside them."
)


def measurements(source: ReportSource) -> Strips:
    yield from flow.kept(flow.paragraph(_APART))
    for each in source.disclosure.examinations:
        if comparison := source.contents.comparison_of(each.number):
            labels = " and ".join(source.label(side.picture) for side in each.exhibits)
            yield from flow.heading(f"Examination {each.number}: {labels}")
            yield from _measured(source, comparison, each)


def _measured(source: ReportSource, comparison: Comparison, examination: Examination) -> Strips:
    case = source.case
    measure, ratio, from_search = comparison.measure, comparison.ratio, bool(examination.search)
    notes = [*comparison.notes, *[wording.SELECTED] * bool(ratio and from_search)]
    measured, examined = ([plain(r.questioned), plain(r.known)] for r in (comparison, examination))
    if measured != examined:
        notes.append("A face was marked anew after this was measured.")
    conditions = " and ".join(f"“{quality.condition}”" for quality in comparison.qualities)
    facts: list[tuple[str, Cell]] = [
        ("Measured on", wording.moment(comparison.time)),
        ("Questioned images", _images(source, comparison)),
        (
            "Matcher",
            f"{wording.matcher(comparison.scoring)}, on faces in the conditions {conditions}",
        ),
        ("Score", wording.score(measure.score) + f". {wording.NOT_THE_SEARCH}" * from_search),
        (
            "Peak-to-sidelobe ratio (PSR)",
            f"{measure.psr:.1f}" + f". {UNMEASURED}" * (not comparison.psrs),
        ),
        *(
            [fact for fact in ratio.facts if fact[0] != IN_WORDS]
            if ratio
            else [("Likelihood ratio", f"None. {notes.pop(0)}")]
        ),
    ]
    for side, quality in zip(("Questioned face", "Known face"), comparison.qualities):
        facts.append((side, " ".join([*quality.warnings, quality.unsuitable or ""]).strip()))
    facts.append(("Measured before", "\n".join(map(_in_brief, _earlier(case, comparison)))))
    override = comparison.override and f"An unsuitable face was scored: {comparison.override}"
    yield from flow.facts([*facts, ("Override", override or ""), ("Notes", "\n".join(notes))])
    yield from _figures(case, comparison)


def _images(source: ReportSource, comparison: Comparison) -> str:
    """Empty where the score is of one questioned image."""
    if not comparison.faces:
        return ""
    probes = source.contents.probes
    labelled = [(source.label(probes[each.probe].picture), each) for each in comparison.faces]
    used = wording.listed(label for label, face in labelled if face.weight)
    unused = (
        f"{label} was left out. {face.left_out}" if face.left_out else f"{label} added nothing."
        for label, face in labelled
        if not face.weight
    )
    lead = source.label(comparison.questioned.picture)
    return "\n".join([f"The score rests on {used}, and the PSR on {lead}.", *unused])


def _earlier(case: Case, comparison: Comparison) -> list[Comparison]:
    """Other models, calibrations or landmarks gave these, and none may go unmentioned."""
    made = case.contents.comparisons.values()
    return [c for c in made if c.examination == comparison.examination and c is not comparison]


def _in_brief(comparison: Comparison) -> str:
    ratio = f"ratio {comparison.ratio.facts[0][1]}" if comparison.ratio else "no ratio"
    scored = (
        f"{wording.matcher(comparison.scoring)}, score {wording.score(comparison.measure.score)}"
    )
    return f"{wording.moment(comparison.time)}: {scored}, {ratio}"


def _figures(case: Case, comparison: Comparison) -> Strips:
    measure = comparison.measure
    plane = Plane(case.array(measure.plane))
    levels = own_levels(plane)
    cells = [figures.plane(plane, levels, HEIGHT), figures.colour_bar(levels, HEIGHT)]
    titles, sources = ["Correlation plane", ""], []
    for name, measured, value in (
        ("Score", comparison.scores, measure.score),
        ("PSR", comparison.psrs, measure.psr),
    ):
        if measured:
            cells.append(_histograms(measured, value))
            titles.append(f"{name}, among known pairs")
            sources.append(f"{name}: {measured.source.rstrip('.')}.")
    widths = [HEIGHT, 84, *[(flow.WIDTH - HEIGHT - 84) / 2] * 2]
    yield from flow.space(10)
    yield from flow.kept(flow.row([(title, t.COLUMN) for title in titles], widths, pad=4))
    if not sources:
        yield from flow.row(cells, widths)
        return
    key = (
        "Solid blue: pairs of one person. Dashed orange: pairs of different people. Upright black"
        " line: this pair. Height is the share of pairs, and the last bar"
        " also holds all higher values."
    )
    yield from flow.kept(flow.row(cells, widths))
    yield from flow.paragraph(" ".join([key, *sources]), t.SMALL)


def _histograms(measured: Histograms, value: float) -> Drawing:
    """Told apart by their lines too, for a page printed in black."""
    low, high = min(measured.edges[0], value), max(measured.edges[-1], value)
    top = 1.05 * max(*measured.same, *measured.different)
    kinds = (measured.same, Qt.PenStyle.SolidLine), (measured.different, Qt.PenStyle.DashLine)

    def draw(painter: QPainter, area: QRectF) -> None:
        plot = area.adjusted(10, 0, -10, -28)

        def at(x: float, share: float = 0) -> QPointF:
            across = (x - low) / (high - low)
            return plot.bottomLeft() + QPointF(across * plot.width(), -share / top * plot.height())

        for (shares, line), name in zip(kinds, LIGHT.series):
            steps = zip(np.repeat(measured.edges, 2), [0, *np.repeat(shares, 2), 0])
            tint = QColor(name)
            tint.setAlpha(40)
            painter.setBrush(tint)
            painter.setPen(QPen(QColor(name), 1.5, line))
            painter.drawPolygon(QPolygonF([at(x, share) for x, share in steps]))
        painter.setFont(t.Style(14).font)
        painter.setPen(QPen(QColor(t.MUTED), 1))
        painter.drawLine(QLineF(at(low), at(high)))
        for tick in _ticks(low, high):
            painter.drawLine(QLineF(at(tick), at(tick) + QPointF(0, 5)))
            box = QRectF(at(tick).x() - 40, plot.bottom() + 6, 80, 20)
            text = signed(tick, 0 if tick == round(tick) else 2)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(QPen(QColor(t.INK), 2.5))
        painter.drawLine(QLineF(at(value), at(value, top)))

    return Drawing(HEIGHT, draw)


def _ticks(low: float, high: float) -> list[float]:
    from matplotlib.ticker import MaxNLocator

    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [float(tick) for tick in ticks if low <= tick <= high]
