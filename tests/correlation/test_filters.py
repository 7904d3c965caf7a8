import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from canthus.correlation.filters import correlate, design, mean_power, spectrum
from canthus.correlation.plane import Plane
from canthus.correlation.settings import FILTERS, FilterSettings
from canthus.errors import InputError

RANDOM = np.random.default_rng(0)
SHAPE = (2, 22, 24)
VIEWS = RANDOM.normal(size=(3, *SHAPE)) + RANDOM.normal(size=SHAPE)
NOISE_SAMPLES = RANDOM.normal(size=(30, *SHAPE)).cumsum(-1)
NOISE = mean_power(spectrum(NOISE_SAMPLES))
every_filter = pytest.mark.parametrize("kind", FILTERS)


def designed(kind, trade_off=0.3):
    return design(spectrum(VIEWS), NOISE, FilterSettings(kind, trade_off))


def plane(filter_, view):
    return correlate(filter_, spectrum(view))


def energy(filter_):
    return np.mean([plane(filter_, view).values ** 2 for view in VIEWS])


def variance(filter_):
    return np.mean([plane(filter_, sample).values ** 2 for sample in NOISE_SAMPLES])


@every_filter
def test_a_filter_is_its_equation_with_whole_spectra_and_full_matrices(kind):
    def columns(views):
        return np.fft.fft2(views).reshape(len(views), -1).T

    def power(views):
        diagonal = np.mean(np.abs(columns(views)) ** 2, 1)
        return np.diag(diagonal / diagonal.reshape(SHAPE)[..., :13].mean())

    x, d, c = columns(VIEWS), power(VIEWS), power(NOISE_SAMPLES)
    t = {"mace": d, "ecpsdf": np.eye(len(x)), "mvsdf": c, "otsdf": 0.7 * d + 0.3 * c}[kind]
    t_x = np.linalg.solve(t, x)
    h = t_x @ np.linalg.inv(x.conj().T @ t_x) @ np.ones(3)
    # The paper's transforms are unitary, and numpy's leave this factor to the inverse.
    expected = h.reshape(SHAPE)[..., :13] * 22 * 24
    np.testing.assert_allclose(designed(kind), expected, atol=1e-3 * np.abs(expected).max())


def test_a_plane_is_the_sum_of_products_at_each_shift():
    filter_, probe = designed("otsdf"), NOISE_SAMPLES[0]
    mask, result = np.fft.irfft2(filter_), plane(filter_, probe)
    literal = [[np.sum(np.roll(mask, (y, x), (1, 2)) * probe) for x in result.x] for y in result.y]
    np.testing.assert_allclose(result.values, literal, atol=1e-4)


@every_filter
def test_each_training_view_peaks_at_one_with_no_shift(kind):
    for view in VIEWS:
        result = plane(designed(kind), view)
        assert (result.peak, result.shift) == (pytest.approx(1, abs=1e-4), (0, 0))


def test_each_filter_is_best_at_its_own_criterion():
    assert min(FILTERS, key=lambda kind: variance(designed(kind))) == "mvsdf"
    assert min(FILTERS, key=lambda kind: np.sum(np.fft.irfft2(designed(kind)) ** 2)) == "ecpsdf"
    assert min(FILTERS, key=lambda kind: energy(designed(kind))) == "mace"


def test_the_trade_off_runs_from_mace_to_mvsdf():
    filters = [designed("otsdf", share) for share in (0, 0.3, 0.7, 1)]
    np.testing.assert_allclose(filters[0], designed("mace"))
    np.testing.assert_allclose(filters[-1], designed("mvsdf"))
    assert np.all(np.diff([variance(filter_) for filter_ in filters]) < 0)
    assert energy(filters[0]) < energy(filters[-1])


@pytest.mark.parametrize("trade_off", [-0.1, 1.1, float("nan")])
def test_a_trade_off_outside_its_range_is_refused(trade_off):
    with pytest.raises(InputError, match="from 0 to 1"):
        FilterSettings(trade_off=trade_off)


@given(st.sampled_from(list(FILTERS)), st.integers(-12, 11), st.integers(-11, 10))
def test_a_shifted_probe_moves_the_peak_by_that_shift_and_keeps_the_psr(kind, right, down):
    probe = VIEWS[0] + 0.1 * NOISE_SAMPLES[0]
    still, moved = (
        plane(designed(kind), p) for p in (probe, np.roll(probe, (down, right), (1, 2)))
    )
    assert moved.shift == (right, down)
    assert moved.psr == pytest.approx(still.psr, rel=1e-4)


@every_filter
def test_blank_views_give_a_flat_plane(kind):
    blank = spectrum(np.zeros_like(VIEWS))
    assert plane(design(blank, NOISE, FilterSettings(kind)), VIEWS[0]).psr == 0


def test_psr_uses_the_window_without_the_mask():
    values = RANDOM.normal(size=(40, 50))
    values[15, 30], values[13, 32], values[4, 30] = 20, 19, 18  # peak, in the mask, past the window
    sidelobes = [
        values[y, x]
        for y in range(5, 26)
        for x in range(20, 41)
        if abs(y - 15) > 2 or abs(x - 30) > 2
    ]
    result = Plane(values)
    assert result.psr == pytest.approx((20 - np.mean(sidelobes)) / np.std(sidelobes))
    assert result.shift == (5, -5)
    assert [profile.argmax() for profile in result.profiles] == [30, 15]


def test_a_plane_is_saved_with_its_axes_and_every_digit(tmp_path):
    result = plane(designed("mace"), VIEWS[0])
    result.save_csv(tmp_path / "plane.csv")
    header, *rows = csv.reader((tmp_path / "plane.csv").read_text("utf-8-sig").splitlines())
    table = np.array(rows, float)
    assert header[1:] == [str(x) for x in range(-12, 12)]
    np.testing.assert_array_equal(table[:, 0], range(-11, 11))
    np.testing.assert_array_equal(table[:, 1:], result.values)
