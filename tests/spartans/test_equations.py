"""Each stage against a slow, literal form of its equation."""

from itertools import product

import numpy as np
import pytest

from canthus.errors import InputError
from canthus.matchers.spartans import channels, kcfa, lapaofs, metric, walsh
from canthus.matchers.spartans.projection import Projection, unit
from canthus.matchers.spartans.walsh import Pattern


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    "pattern",
    [Pattern(3, 1, 2), Pattern(3, 4, 1.3, dilation=2), Pattern(5, 7, 2), Pattern(7, 30, 1.3)],
)
def test_walsh_codes(random, pattern):
    grey = random.uniform(0, 255, (12, 13)).astype(np.float32)
    inverse = np.linalg.inv(walsh.walsh_matrix(pattern.size))
    reach = pattern.size // 2 * pattern.dilation
    padded = np.pad(grey, reach, mode="reflect")
    coefficients = walsh.walsh_coefficients(grey, pattern.size, pattern.dilation)
    codes = walsh.walsh_codes(grey, pattern)
    for y, x in np.ndindex(grey.shape):
        patch = padded[y : y + 2 * reach + 1, x : x + 2 * reach + 1]
        g = list((inverse.T @ patch[:: pattern.dilation, :: pattern.dilation] @ inverse).ravel())
        np.testing.assert_allclose(coefficients[:, y, x], g, atol=1e-3)
        pivot = g.pop(pattern.pivot)
        code = sum(pattern.base**i for i, value in enumerate(g) if value > pivot + 1e-3)
        largest = sum(pattern.base**i for i in range(len(g)))
        assert codes[y, x] == pytest.approx(code / largest, abs=1e-5)


@pytest.mark.parametrize("size", [3, 5, 7])
def test_the_walsh_matrix_samples_the_walsh_functions(size):
    def function(index, t):
        if not 0 <= t < 1:
            return 0
        if index == 0:
            return 1
        j, q = divmod(index, 2)
        halves = function(j, 2 * t) + (-1) ** (j + q) * function(j, 2 * t - 1)
        return (-1) ** (j // 2 + q) * halves

    sampled = [[function(index, i / size) for i in range(size)] for index in range(size)]
    np.testing.assert_array_equal(walsh.walsh_matrix(size), sampled)


@pytest.mark.parametrize("pattern", [Pattern(3, 4, dilation=2), Pattern(5, 1), Pattern(7, 4)])
def test_a_pixel_votes_for_the_codes_of_its_lowest_coefficients(random, pattern):
    grey = random.normal(0, 25, (20, 30)).astype(np.float32)
    size = pattern.size
    g = walsh.walsh_coefficients(channels._detail(grey, pattern), size, pattern.dilation)
    lowest = g.reshape(size, size, 20, 30)[:3, :3].reshape(9, 20, 30)
    bits = np.delete(lowest, pattern.pivot, 0) > lowest[pattern.pivot]
    votes = channels.code_planes(grey, pattern).reshape(16, 2, 20, 30)
    for half in range(2):
        codes = sum(2**place * bit for place, bit in enumerate(bits[half::2]))
        np.testing.assert_array_equal(votes[:, half].argmax(0), codes)
    np.testing.assert_allclose(votes[:, 0].sum(0), votes[:, 1].sum(0), atol=1e-5)


def test_the_walsh_picture_ignores_contrast(random):
    pixels = random.integers(0, 128, (50, 128, 1), np.uint8).repeat(3, 2)
    picture = walsh.walsh_picture(pixels)
    assert len(np.unique(picture)) > 20
    assert np.mean(picture == walsh.walsh_picture(2 * pixels)) > 0.99


def test_the_laplacian(random):
    images = random.normal(size=(15, 6))
    joined = np.zeros((15, 15))
    for i, image in enumerate(images):
        for j in np.argsort(np.linalg.norm(images - image, axis=1))[1 : lapaofs.NEIGHBOURS + 1]:
            joined[i, j] = joined[j, i] = 1
    np.testing.assert_array_equal(lapaofs.laplacian(images), np.diag(joined.sum(1)) - joined)


def test_lapaofs(random):
    images = random.normal(size=(12, 60)) / 4
    smooth = np.eye(12) + lapaofs.SMOOTHNESS * lapaofs.laplacian(images)
    m = lapaofs.RIDGE * np.linalg.inv(smooth)
    chosen = []
    for _ in range(40):
        inverse = np.linalg.inv(m + images[:, chosen] @ images[:, chosen].T)
        scores = [s @ inverse @ m @ inverse @ s / (1 + s @ inverse @ s) for s in images.T]
        chosen.append(max(set(range(60)) - set(chosen), key=scores.__getitem__))
    assert list(lapaofs.select_features(images, 40)) == chosen


@pytest.mark.parametrize("mace", [True, False])
def test_kernel_filters_and_their_constraints(random, mace):
    views, probes = random.normal(size=(5, 3, 32)).cumsum(2), random.normal(size=(4, 32)).cumsum(1)
    x, y = np.fft.rfft(views.reshape(15, 32)), np.fft.rfft(probes)
    if mace:
        power = np.mean(np.abs(x) ** 2, axis=0)
        x, y = x / np.sqrt(power), y / np.sqrt(power)

    def kernel(a, b):
        distances = [np.linalg.norm(p - q) for p, q in product(unit(a), unit(b))]
        return np.exp(-(np.reshape(distances, (len(a), len(b))) ** 2) / (2 * 0.8**2))

    wanted = np.eye(5).repeat(3, 0)
    literal = kernel(y, x) @ np.linalg.inv(kernel(x, x)) @ wanted

    spectra = kcfa.fourier(views.reshape(15, 32))
    gain = kcfa.mace_gain(spectra, 0, paired=True) if mace else np.ones(34)
    filters = kcfa.design(spectra.reshape(5, 3, -1), gain, 0.8, ridge=0, reduced_support=False)
    np.testing.assert_allclose(filters(spectra) + 1 / 5, wanted, atol=1e-3)
    np.testing.assert_allclose(filters(kcfa.fourier(probes)) + 1 / 5, literal, atol=1e-3)


def test_a_reduced_support_meets_the_constraints_in_least_squares(random):
    views = unit(random.normal(size=(6, 1, 20)) + 0.3 * random.normal(size=(6, 3, 20)))
    rows, wanted = views.reshape(18, 20), np.eye(6).repeat(3, 0)
    filters = kcfa.design(views, np.ones(20), 1, ridge=0.2, reduced_support=True)
    kernel, weights = np.exp(rows @ views[:, 0].T), filters.coefficients.weights
    # The slope of |K A - U|^2 / views + ridge A' K A.
    slope = kernel.T @ (kernel @ weights - wanted) / 3 + 0.2 * kernel[::3] @ weights
    np.testing.assert_allclose(slope, 0, atol=1e-4)
    assert filters(rows).argmax(1).tolist() == wanted.argmax(1).tolist()


@pytest.mark.parametrize(
    ("how", "expected"), [("max", [0.6, 0.8]), ("min", [-1, 0]), ("sum", [-0.4, 0.8])]
)
def test_pooling(how, expected):
    responses = [np.array([[30.0, 40.0]]), np.array([[-0.1, 0.0]])]
    np.testing.assert_allclose(kcfa.pool(responses, how), [expected])


def test_the_hinge_metric_walks_down_its_loss(random):
    differences, same = random.normal(size=(60, 4)) / 2, random.random(60) < 0.5
    weights, violated = metric.FIRST_GAIN * np.eye(4), []
    for d, y in zip(differences, np.where(same, 1, -1)):
        if max(0, 1 - y * (metric.THRESHOLD - np.sum((weights @ d) ** 2))) > 0:
            weights = weights - 4 * metric.RATE * y * weights @ np.outer(d, d)
            violated.append(y)
    assert 0 < violated.count(-1) < np.sum(~same)
    np.testing.assert_allclose(metric.hinge(differences, same), weights)


@pytest.mark.parametrize("kind", ["hinge", "whitening"])
def test_a_metric_is_not_learned_from_copies_of_one_photo(kind):
    with pytest.raises(InputError, match="two different photos of one person"):
        metric.learn_metric(
            kind, np.eye(2)[[0, 0, 1]], np.array([[0, 1], [1, 2]]), np.arange(2) < 1
        )


def test_whitening_makes_same_person_differences_round(random):
    differences = random.normal(size=(200, 5)) @ random.normal(size=(5, 5))
    whitened = differences @ metric.whitening(differences, shrinkage=0)
    covariance = whitened.T @ whitened
    np.testing.assert_allclose(covariance / covariance[0, 0], np.eye(5), atol=1e-6)


@pytest.mark.parametrize("kind", ["hinge", "whitening"])
def test_a_metric_learns_what_to_ignore_and_skips_failed_photos(random, kind):
    people = random.normal(size=(300, 1, 12))
    rows = unit(people + random.normal(size=(300, 2, 12)) * ([3] * 2 + [0.3] * 10)).reshape(600, 12)
    pairs = np.vstack([np.arange(600).reshape(-1, 2), np.arange(1, 599).reshape(-1, 2)])
    same = np.arange(len(pairs)) < 300

    def wrong_order(vectors):
        scores = np.einsum("pd,pd->p", *unit(vectors)[pairs.T])
        return np.mean(scores[same][:, None] < scores[~same])

    with_failure = np.vstack([np.full(12, np.nan), rows[1:]])
    learned = metric.learn_metric(kind, with_failure, pairs, same)
    assert wrong_order(learned(rows)) < wrong_order(rows) / 2


def test_guessed_pairs_are_the_closest_and_the_farthest():
    angles = np.radians([0, 5, 90, 170])
    pairs, same = metric.guess_pairs(np.column_stack([np.cos(angles), np.sin(angles)]), 1)
    assert pairs.tolist() == [[0, 1], [0, 3]]
    assert same.tolist() == [True, False]


def test_a_projection_in_bytes_agrees_with_floats_for_one_row_and_many(random):
    projection = Projection.of(random.normal(size=(90, 7)), random.normal(size=90))
    rows, in_bytes = random.normal(size=(3, 90)), projection.quantized()
    np.testing.assert_allclose(in_bytes(rows), projection(rows), atol=0.3)
    np.testing.assert_allclose(in_bytes(rows[:1]), in_bytes(rows)[:1], atol=1e-3)
