"""Training the PLS ensemble beside scikit-learn in a loop, and scoring with it.

It is the `pls` part of speed.py.
"""

import timeit

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from threadpoolctl import threadpool_limits

from canthus.matchers import pls
from speed_table import race_row, row

PAIRS = 5400  # nine folds of LFW


def timed(work):
    """The result, and the best of three times in seconds."""
    return work(), min(timeit.repeat(work, number=1, repeat=3))


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@threadpool_limits.wrap(1)
def measure():
    training = pls.Training()
    same = np.arange(PAIRS) % 2 == 0
    a, noise = np.random.default_rng(0).normal(size=(2, PAIRS, 128))
    a, b = unit(a), unit(noise + a * same[:, None])

    def loop():
        features = pls.disparity(a, b)
        return [
            PLSRegression(training.components, scale=False).fit(features[rows], same[rows])
            for rows in pls.draw_pairs(same, training)
        ]

    ensemble, ours = timed(lambda: pls.train(a, b, same, training))
    models, theirs = timed(loop)
    expected = np.array([model.predict(pls.disparity(a, b)) for model in models]).T
    work = f"Training {training.models} PLS models, one thread"
    race_row(work, ours, "scikit-learn", theirs, wanted=10)
    gap = np.abs(ensemble.responses(a, b) - expected).max()
    row("The furthest response from scikit-learn's", f"{gap:.0e}")
    scores, seconds = timed(lambda: ensemble.score(a[:200], b))
    row("Scoring with them", f"{scores.size / seconds / 1e6:.1f} million pairs a second")
