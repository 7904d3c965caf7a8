"""An evaluation's curves, ready to draw: the window and the exported files show the same charts.

Positions are already on their axis's scale, so whatever draws them needs only straight axes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from canthus.arrays import Floats
from canthus.evaluation.metrics import Roc
from canthus.evaluation.results import Evaluation, MatcherResult
from canthus.evaluation.search_results import (
    SET_RATES,
    SearchEvaluation,
    group_figures,
    search_curve,
)
from canthus.evaluation.wording import percent, title
from canthus.ratios.metrics import Ratios, reaching
from canthus.ratios.scale import figure

RATES = (1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.8)  # the ticks of a DET axis
DEEPEST_RANK = 100
BINS = 60
NEUTRAL = 4  # the series that is drawn in grey; matchers come before it


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()  # none: round numbers


@dataclass(frozen=True, eq=False)
class ChartCurve:
    name: str
    series: int  # its colour's number
    x: Floats
    y: Floats
    filled: bool = False


@dataclass(frozen=True, eq=False)
class Estimate:
    """A dot in the box of its confidence intervals."""

    series: int
    x: Floats  # the lower limit, the value and the upper limit
    y: Floats


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    curves: tuple[ChartCurve, ...]
    marker: float | None = None  # x of the chosen operating point
    marker_name: str = "Chosen FAR"
    estimates: tuple[Estimate, ...] = ()


def roc_chart(evaluation: Evaluation, far: float) -> Chart:
    least = min(1 / int(np.sum(~evaluation.protocol.same)), 0.1)
    curves = []
    for series, result in enumerate(evaluation.results):
        rates, vr = _corners(result.roc, least)
        curves.append(ChartCurve(title(result.matcher), series, np.log10(rates), vr))
    decades = [10.0**power for power in range(-7, 1)]
    return Chart(
        "ROC",
        _axis("False accept rate", least, 1, decades, np.log10),
        _share_axis("Verification rate", curves),
        tuple(curves),
        float(np.log10(far)) if evaluation.can_measure(far) else None,
    )


def det_chart(evaluation: Evaluation, far: float) -> Chart:
    """On normal-deviate axes, where scores with normal distributions give a straight line."""
    deviate = np.vectorize(NormalDist().inv_cdf, otypes=[float])
    same = evaluation.protocol.same
    # A rate of zero is drawn at the edge, half an error below the least that can be measured.
    least_far, least_frr = (min(0.5 / int(np.sum(kind)), 0.01) for kind in (~same, same))
    curves = []
    for series, result in enumerate(evaluation.results):
        rates, vr = _corners(result.roc, least_far)
        x, y = np.minimum(rates, 0.999), np.clip(1 - vr, least_frr, 0.999)
        curves.append(ChartCurve(title(result.matcher), series, deviate(x), deviate(y)))
    return Chart(
        "DET",
        _axis("False accept rate", least_far, 0.6, RATES, deviate),
        _axis("False reject rate", least_frr, 0.85, RATES, deviate),
        tuple(curves),
        float(deviate(far)) if evaluation.can_measure(far) else None,
    )


def cmc_chart(evaluation: Evaluation) -> Chart:
    people = len(evaluation.protocol.references)
    depth = min(people, DEEPEST_RANK)
    x = np.log10(np.arange(1, depth + 1))
    curves = [
        ChartCurve(title(r.matcher), n, x, r.cmc[:depth]) for n, r in enumerate(evaluation.results)
    ]
    ticks = (1, 2, 5, 10, 20, 50, 100)
    ranks = _axis(f"Rank among {people:,} people", 1, depth, ticks, np.log10, str)
    return Chart("CMC", ranks, _share_axis("Probes found", curves), tuple(curves))


def score_chart(evaluation: Evaluation, result: MatcherResult, far: float) -> Chart:
    """Each kind's bars are shares of its own pairs, so the rarer kind stays in sight."""
    same = evaluation.protocol.same
    edges = np.histogram_bin_edges(result.scores[~np.isnan(result.scores)], BINS)
    curves = []
    for name, series, kind in (
        ("Different people", NEUTRAL, ~same),
        ("Same person", evaluation.results.index(result), same),
    ):
        shares = np.histogram(result.scores[kind], edges)[0] / np.sum(kind)
        outline = np.pad(np.repeat(shares, 2), 1)
        curves.append(ChartCurve(name, series, np.repeat(edges, 2), outline, filled=True))
    ticks = _round_shares(max(0.01, *(float(curve.y.max()) for curve in curves)))
    threshold = result.roc.at_far(far)[0]
    return Chart(
        f"Scores of {title(result.matcher)}",
        Axis("Score", float(edges[0]), float(edges[-1])),
        _axis("Share of pairs", 0, float(ticks[-1]), ticks, float),
        tuple(curves),
        threshold if evaluation.can_measure(far) and np.isfinite(threshold) else None,
    )


def search_chart(evaluation: SearchEvaluation, by: str = "", group: str = "") -> Chart:
    """Found against false alarms as the set rate moves, with a dot where it was set.

    No false alarm at all is drawn at the axis's edge.
    """
    rate, curves, dots = evaluation.plan.false_alarm_rate, [], []
    groups = {name: evaluation.groups(name, by)[group] for name in evaluation.searches}
    strangers = sum(not each.enrolled for each in next(iter(groups.values())))
    least = min(0.5 / max(strangers, 1), rate / 2)
    for series, (matcher, searches) in enumerate(groups.items()):
        row, shares = group_figures(matcher, by, group, searches, rate), search_curve(searches)
        if shares and (found := row.found) and (alarms := row.false_alarms):
            x, y = (share[least / 2 <= SET_RATES] for share in shares)
            curves.append(ChartCurve(title(matcher), series, np.log10(np.maximum(x, least)), y))
            x, y = (np.array([each.low, each.share, each.high]) for each in (alarms, found))
            dots.append(Estimate(series, np.log10(np.maximum(x, least)), y))
    decades = [10.0**power for power in range(-7, 1)]
    return Chart(
        "Found against false alarms",
        _axis("False alarms", least, 1, decades, np.log10),
        _share_axis("Found", [*curves, *dots]),
        tuple(curves),
        float(np.log10(rate)),
        "Set rate",
        tuple(dots),
    )


def tippett_chart(
    heading: str, ratios: Ratios, series: int, beside: Sequence[Ratios] = ()
) -> Chart:
    """Ratios mislead where the same-person curve falls left of 1, or the other lasts past it.

    The axis also has room for those `beside`, so that two plots can be compared.
    """
    every = np.concatenate([kind for r in (ratios, *beside) for kind in (r.same, r.different)])
    low, high = min(int(np.floor(every.min())), -1), max(int(np.ceil(every.max())), 1)
    x = np.linspace(low, high, 100 * (high - low) + 1)
    curves = (
        ChartCurve("Different people", NEUTRAL, x, reaching(ratios.different, x)),
        ChartCurve("Same person", series, x, reaching(ratios.same, x)),
    )
    ticks = tuple((float(power), figure(power)) for power in range(low, high + 1))
    shares = _axis("Pairs that reach it", 0, 1, (0, 0.25, 0.5, 0.75, 1), float)
    return Chart(
        heading, Axis("Likelihood ratio", low, high, ticks), shares, curves, 0, "Ratio of 1"
    )


def _corners(curve: Roc, least_far: float) -> tuple[Floats, Floats]:
    """FAR and VR from the axis's edge on, without the points inside a level or upright run."""
    keep = np.ones(len(curve.far), bool)
    keep[1:-1] = (curve.far[:-2] != curve.far[2:]) & (curve.vr[:-2] != curve.vr[2:])
    keep &= curve.far > least_far
    start = curve.at_far(least_far)[1]
    return np.append(least_far, curve.far[keep]), np.append(start, curve.vr[keep])


def _share_axis(label: str, curves: Sequence[ChartCurve | Estimate]) -> Axis:
    """Up to 100%, from a round share below the curves."""
    span = max(0.05, 1 - min((float(curve.y.min()) for curve in curves), default=0))
    ticks = 1 - _round_shares(span)
    return _axis(label, max(0, float(ticks[-1])), 1, ticks, float)


def _round_shares(span: float) -> Floats:
    """From 0, in at most five round steps, until `span` is covered."""
    step = next(s for s in (0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if 5 * s >= span)
    return np.arange(np.ceil(span / step) + 1) * step


def _axis(
    label: str,
    low: float,
    high: float,
    ticks: Sequence[float] | Floats,
    scale: Callable[[float], float],
    text: Callable[[float], str] = percent,
) -> Axis:
    marks = tuple((float(scale(tick)), text(tick)) for tick in ticks if low <= tick <= high)
    return Axis(label, float(scale(low)), float(scale(high)), marks)
