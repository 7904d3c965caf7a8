import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ratios_lir
from canthus.ratios import fitting, scale
from canthus.ratios.curve import fit_curve
from canthus.ratios.fitting import Pairs, calibrate, left_out_ratios
from canthus.ratios.metrics import cllr, reaching

# Cllr, its minimum and both ELUB bounds by lir 1.3.1, from tests/benchmarks/ratios_lir.py.
BY_LIR = {
    "overlapping": [0.645547305, 0.61579751, -1.23, 1.3],
    "unbalanced": [0.237249099, 0.205151853, -1.68, 2.66],
    "overconfident": [1.777308504, 0.656986292, -0.66, 0.59],
    "apart": [0.000272262, 0.0, -1.7, 2.69],
    "tied": [0.671985754, 0.603998753, -0.74, 0.86],
    "backwards": [3.85450445, 1.0, 0.0, 0.0],
}


def every_pair(people, gap, photos=2):
    """Normal scores, those of one person higher by `gap`."""
    pairs = np.column_stack(np.triu_indices(people * photos, 1)) // photos
    scores = np.random.default_rng(0).normal(gap * np.equal(*pairs.T))
    return Pairs(scores, pairs)


@pytest.mark.parametrize("name", BY_LIR)
def test_costs_and_bounds_agree_with_lir(name):
    assert ratios_lir.measures(*ratios_lir.cases()[name]) == pytest.approx(BY_LIR[name], abs=1e-8)


def test_always_answering_one_costs_one_bit_and_huge_ratios_do_not_overflow():
    assert cllr(np.zeros(3), np.zeros(70)) == 1
    assert cllr(np.array([-400.0]), np.array([-400.0])) == pytest.approx(200 * np.log2(10))


def test_a_tippett_curve_counts_the_values_at_a_level():
    assert reaching(np.array([2.0, 0, 1, 1]), np.arange(4)).tolist() == [1, 0.75, 0.25, 0]


def test_the_curve_finds_the_true_ratio_whatever_the_share_of_each_kind():
    random = np.random.default_rng(0)
    curve = fit_curve(random.normal(2, 1, 5000), random.normal(0, 1, 40_000), 5000, 5000)
    scores = np.linspace(-0.5, 3, 8)
    assert curve(scores) == pytest.approx((2 * scores - 2) / np.log(10), abs=0.05)


def test_no_ratio_exceeds_the_number_of_people_however_many_pairs_they_make():
    fit, left_out = calibrate("m", "c", every_pair(25, gap=30, photos=6))
    assert 10 ** fit.curve(np.array([-1e9, 1e9])) == pytest.approx([1 / 25, 25], rel=1e-4)
    assert left_out.same.max() <= np.log10(20) + 1e-4
    assert (fit.people, sum(fit.same)) == (25, 25 * fitting.MOST_PAIRS)


@pytest.mark.parametrize("gap", [0, -3])
def test_useless_scores_give_no_support(gap):
    fit, _ = calibrate("m", "c", every_pair(40, gap))
    assert {scale.verbal(end) for end in fit.curve(np.array([-9, 9]))} == {scale.NEITHER}
    assert fit.cllr == pytest.approx(1, abs=0.05)


def test_scores_that_are_all_equal_give_a_ratio_of_one():
    pairs = every_pair(20, 0)
    fit, _ = calibrate("m", "c", Pairs(0 * pairs.scores, pairs.people))
    assert (fit.curve.lowest, fit.curve.highest, fit.cllr) == (0, 0, 1)


def test_a_pair_is_tested_on_a_curve_that_knew_neither_of_its_people():
    pairs = every_pair(20, gap=2)
    before = left_out_ratios(pairs)
    for tested in (0, 5, len(before) - 1):
        theirs = np.isin(pairs.people, pairs.people[tested]).any(1)
        theirs[tested] = False
        after = left_out_ratios(Pairs(pairs.scores + 3 * theirs, pairs.people))
        assert after[tested] == before[tested]
        assert not np.allclose(after[~theirs], before[~theirs])


def test_too_few_people_give_no_calibration():
    assert calibrate("m", "c", every_pair(19, gap=3, photos=5)) is None
    pairs = every_pair(30, gap=3)
    assert calibrate("m", "c", pairs[pairs.same | (pairs.people == 0).any(1)]) is None


@pytest.mark.parametrize(
    ("ratio", "figure", "words"),
    [
        (1, "1", "No support for either"),
        (1 / 1.99, "1", "No support for either"),
        (2, "2", "Weak support for one person"),
        (99.9, "99", "Moderate support for one person"),
        (1 / 100, "1/100", "Moderately strong support for different people"),
        (2899, "2,800", "Strong support for one person"),
        (10_000, "10,000", "Very strong support for one person"),
    ],
)
def test_figures_and_words(ratio, figure, words):
    assert (scale.figure(np.log10(ratio)), scale.verbal(np.log10(ratio))) == (figure, words)


@given(st.floats(-6, 6))
def test_rounding_never_strengthens_a_ratio(log10_lr):
    assert 0.5 < scale.times(log10_lr) / 10 ** abs(log10_lr) <= 1 + 1e-6
