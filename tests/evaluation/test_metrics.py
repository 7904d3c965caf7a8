import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score, roc_curve

from canthus.evaluation import metrics

NAN = np.nan
tied_scores = st.lists(st.integers(0, 6), min_size=1, max_size=30).map(lambda s: np.array(s, float))


@given(tied_scores, tied_scores)
def test_roc_and_auc_agree_with_scikit_learn(same, different):
    labels = np.arange(len(same) + len(different)) < len(same)
    scores = np.concatenate([same, different])
    far, vr, thresholds = roc_curve(labels, scores, drop_intermediate=False)
    curve = metrics.roc(same, different)
    assert curve.far == pytest.approx(far)
    assert curve.vr == pytest.approx(vr)
    assert curve.thresholds == pytest.approx(thresholds)
    assert metrics.auc(same, different) == pytest.approx(roc_auc_score(labels, scores))


@given(tied_scores, tied_scores, st.integers(0, 3), st.integers(0, 3))
def test_auc_counts_a_failure_of_either_kind_as_wrong(same, different, lost_same, lost_different):
    same = np.append(same, [NAN] * lost_same)
    different = np.append(different, [NAN] * lost_different)
    ordered = (same[:, None] > different) + (same[:, None] == different) / 2
    assert metrics.auc(same, different) == pytest.approx(ordered.mean())


@pytest.mark.parametrize(
    ("same", "different", "expected"),
    [
        ([3, 4], [1, 2], 0),
        ([1, 2], [3, 4], 1),
        ([1, 1], [1, 1], 0.5),
        ([2, 5, 6, 7], [0, 1, 1, 3], 0.25),
        ([NAN, 5, 6, 7], [0, 1, 2, 3], 0.25),
        ([NAN, NAN], [NAN, NAN], 1),
    ],
)
def test_eer(same, different, expected):
    assert metrics.eer(np.array(same, float), np.array(different, float)) == expected


def test_vr_never_exceeds_the_far_even_when_scores_tie():
    same, different = np.array([9, 5, 5, NAN]), np.array([5, 5, *[0] * 8], float)
    assert metrics.vr_at_far(same, different, 0.1) == 0.25
    assert metrics.vr_at_far(same, different, 0.2) == 0.75
    assert metrics.vr_at_far(same, different, 1) == 0.75


def test_accuracy_weighs_the_kinds_alike_and_counts_failures_as_errors():
    assert metrics.accuracy(np.array([1.0, 0]), np.zeros(1000), 1) == 0.75
    assert metrics.accuracy(np.array([1, NAN]), np.array([0, NAN]), 0.5) == 0.5


def test_a_fold_is_decided_at_the_threshold_of_the_others():
    # Each fold alone separates perfectly, but the last does so at another level.
    scores = np.array([1, 0, 1, 0, 1, 0, 11, 10, -50, 50], float)
    same = np.arange(10) % 2 == 0
    folds = np.array([0, 0, 1, 1, 2, 2, 3, 3, -1, -1])
    result = metrics.fold_accuracy(scores, same, folds)
    assert result.folds == (1, 1, 1, 0.5)
    assert result.mean == 0.875
    assert result.standard_error == pytest.approx(0.125)


def test_a_refitted_fold_uses_only_its_own_models_scores():
    scores = np.array([[1, 0, 1, 0], [11, 10, 11, 10]], float)
    result = metrics.fold_accuracy(scores, np.arange(4) % 2 == 0, np.array([0, 0, 1, 1]))
    assert result.folds == (1, 1)


def test_ties_and_failures_go_against_the_probe():
    scores = np.array([[3, 1, NAN], [2, 2, NAN], [1, 2, NAN], [NAN, NAN, NAN]])
    ranks = metrics.ranks(scores, np.array([0, 1, 2, 0]))
    assert ranks.tolist() == [1, 2, np.inf, np.inf]
    assert metrics.cmc(ranks, 3).tolist() == [0.25, 0.5, 0.5]
