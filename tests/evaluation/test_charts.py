from pathlib import Path
from statistics import NormalDist

import numpy as np
import pytest

from canthus.evaluation import charts
from canthus.evaluation.plan import EvaluationPlan
from canthus.evaluation.protocol import labelled_protocol
from canthus.evaluation.results import Evaluation, MatcherResult


def evaluation_of(people, scores):
    names = [f"{number // 2:03}" for number in range(2 * people)]
    protocol = labelled_protocol([Path(str(number)) for number in range(len(names))], names)
    result = MatcherResult.measure("deep", protocol, scores(protocol.same), np.ones(people))
    return Evaluation(EvaluationPlan(Path(), ("deep",)), protocol, (result,), (), {"deep": ""}, ())


def test_normal_scores_give_a_straight_det_curve_and_a_roc_through_the_tables_figure():
    noise = np.random.default_rng(0).normal
    evaluation = evaluation_of(900, lambda same: 2 * same + noise(size=len(same)))
    det = charts.det_chart(evaluation, 0.01)
    assert det.marker == pytest.approx(NormalDist().inv_cdf(0.01))
    x, y = det.curves[0].x, det.curves[0].y
    middle = (x > -2.5) & (x < -0.5)
    np.testing.assert_allclose(x[middle] + y[middle], -2, atol=0.2)
    roc = charts.roc_chart(evaluation, 0.01)
    assert (roc.marker, "1%") in roc.x.ticks
    assert len(roc.curves[0].x) < 2000  # of 100,900 scores
    drawn = np.interp(roc.marker, roc.curves[0].x, roc.curves[0].y)
    assert drawn == pytest.approx(evaluation.figures(0.01)[0].vr, abs=0.002)


@pytest.mark.parametrize("people", [2, 30])
@pytest.mark.parametrize(
    "scores",
    [lambda same: same * 1.0, lambda same: same * 0.0, lambda same: same * np.nan],
    ids=["perfect", "all tied", "all failed"],
)
def test_extreme_results_can_be_drawn(people, scores):
    evaluation = evaluation_of(people, scores)
    for chart in (
        charts.roc_chart(evaluation, 0.1),
        charts.det_chart(evaluation, 0.1),
        charts.cmc_chart(evaluation),
        charts.score_chart(evaluation, evaluation.results[0], 0.1),
    ):
        assert all(-np.inf < axis.low < axis.high < np.inf for axis in (chart.x, chart.y))
        assert all(np.isfinite([curve.x, curve.y]).all() for curve in chart.curves)
