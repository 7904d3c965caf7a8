import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from canthus.matchers import pls


@pytest.fixture(scope="module")
def pairs():
    random = np.random.default_rng(1)
    same = np.arange(400) % 4 == 0
    a, noise = random.normal(size=(2, 400, 24)).astype(np.float32) / 5
    return a, noise + a * same[:, None], same


@pytest.mark.parametrize("components", [1, 3, 10])
def test_each_model_responds_as_scikit_learn_does(pairs, components, monkeypatch):
    monkeypatch.setattr(pls, "BATCH", 3 * 120 * 24)  # several batches, the last one short
    a, b, same = pairs
    training = pls.Training(models=7, pairs=60, components=components)
    features = np.abs(a - b)
    expected = [
        PLSRegression(components, scale=False).fit(features[rows], same[rows]).predict(features)
        for rows in pls.draw_pairs(same, training)
    ]
    responses = pls.train(a, b, same, training).responses(a, b)
    np.testing.assert_allclose(responses.T, expected, atol=1e-4)


def test_draws_are_even_without_repeats_and_seeded(pairs):
    same = pairs[2]
    draws = pls.draw_pairs(same, pls.Training(models=5, pairs=300))
    assert draws.shape == (5, 200)  # there are only 100 pairs of one person
    assert same[draws].sum(1).tolist() == [100] * 5
    assert all(len(set(rows)) == 200 for rows in draws)
    assert np.array_equal(draws, pls.draw_pairs(same, pls.Training(models=5, pairs=300)))
    assert not np.array_equal(draws, pls.draw_pairs(same, pls.Training(5, 300, seed=1)))


def test_more_components_than_pairs_fit_exactly_and_stay_bounded(pairs):
    a, b, same = pairs
    ensemble = pls.train(a[3:5], b[3:5], same[3:5], pls.Training(models=2))
    assert ensemble.score_pairs(a[3:5], b[3:5]) == pytest.approx([0, 1], abs=1e-5)
    assert np.abs(ensemble.responses(a, b)).max() < 5


def test_votes_count_the_responses_above_a_half():
    ensemble = pls.Ensemble(np.array([[-1.0, 0], [0, -1], [-1, -1]]), np.ones(3))
    a, b = np.array([0.25, 0]), np.array([0, 0.5])
    assert ensemble.votes(a, b) == pls.Votes(same=1, models=3, mean_response=0.5)
    assert ensemble.votes(b, a) == ensemble.votes(a, b)
    assert ensemble.vote_share(np.array([a, a]), np.array([b, a])) == pytest.approx([1 / 3, 1])


def test_scoring_all_against_all_gives_each_pairs_mean_response(pairs, monkeypatch):
    monkeypatch.setattr(pls, "BLOCK", 24 * 7)
    a, b, same = pairs
    ensemble = pls.train(a, b, same, pls.Training(models=20))
    expected = ensemble.responses(a[:5, None], b[:30]).mean(-1)
    np.testing.assert_allclose(ensemble.score(a[:5], b[:30]), expected, atol=1e-5)
    np.testing.assert_allclose(ensemble.score_pairs(a[:5], b[:5]), expected.diagonal(), atol=1e-5)
    assert ensemble.score(a[:5], b[:0]).shape == (5, 0)
