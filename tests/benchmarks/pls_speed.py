"""Training the PLS ensemble beside scikit-learn in a loop, and scoring with it.

python tests/benchmarks/pls_speed.py [--models 300] [--size 128]
"""

import argparse
import timeit

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from threadpoolctl import threadpool_limits

from canthus.matchers import pls

PAIRS = 5400  # nine folds of LFW


def timed(work):
    """The result, and the best of three times in seconds."""
    return work(), min(timeit.repeat(work, number=1, repeat=3))


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=300)
    parser.add_argument("--size", type=int, default=128, help="of a descriptor")
    arguments = parser.parse_args()
    training = pls.Training(models=arguments.models)
    same = np.arange(PAIRS) % 2 == 0
    a, noise = np.random.default_rng(0).normal(size=(2, PAIRS, arguments.size))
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
    print(
        f"{training.models} models, one thread: Canthus {ours:.3f} s, scikit-learn {theirs:.3f} s"
    )
    print(f"{theirs / ours:.1f} times as fast")
    print(
        f"largest difference of a response: {np.abs(ensemble.responses(a, b) - expected).max():.0e}"
    )
    scores, seconds = timed(lambda: ensemble.score(a[:200], b))
    print(f"scoring: {scores.size / seconds / 1e6:.1f} million pairs a second")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
