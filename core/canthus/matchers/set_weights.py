"""How several faces of one person are weighed, and how a face of someone else is noticed."""

from collections.abc import Sequence

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_store import shipped_matcher
from canthus.matchers.sample import Sample, stack
from canthus.matchers.traits import FULL_STRENGTH, Traits

NO_STRENGTH = 25  # the descriptor's length at which a face scores no higher than a stranger's
HANDICAPPED = 0.88  # the most that a face with a handicap reaches, beside a clear one
SAME_FRAME = 0.95  # the correlation of two faces' scores from which the poorer adds nothing
RIDGE = 0.5  # keeps the weights from hanging on small differences between the correlations
# What a face is charged for standing alone, in deviations: the best face, and more for each
# factor of e by which a face is less recognisable.
LEAST_CHARGE, CHARGE_SLOPE = 0.3, 1.2
# In the scores of `JUDGE`: what two clear photos of one person reach on average, how far below
# their expected score two photos of one person seldom fall, and what few strangers reach.
JUDGE, TRUE_PAIR, SELDOM_BELOW, AGREEMENT = "fused:deep", 7.0, 3.0, 3.5


def recognisability(samples: Sequence[Sample]) -> Floats:
    """From about 0 to 1. A face's score against its own person grows in proportion to it."""
    traits = Traits.of_all(samples)
    share = (FULL_STRENGTH * np.exp(-traits.weakness) - NO_STRENGTH) / (FULL_STRENGTH - NO_STRENGTH)
    return np.asarray(np.clip(share, 0.02, np.where(traits.handicapped, HANDICAPPED, 1)))


def weigh(matcher: Matcher, samples: Sequence[Sample]) -> Floats:
    """Each face's weight in the sum of their scores.

    These are generalized least-squares weights, none negative: they lift the true person most for
    a given spread of strangers' scores. That spread is kept at a single face's, so faces that say
    the same thing share one face's weight, and only faces that differ add evidence.
    """
    from scipy.optimize import nnls

    signal, correlation = recognisability(samples), _correlation(matcher, samples)
    fresh: list[int] = []
    for place in np.argsort(-signal, stable=True).tolist():
        if not (correlation[place, fresh] > SAME_FRAME).any():
            fresh.append(place)
    root = np.linalg.cholesky(correlation[np.ix_(fresh, fresh)] + RIDGE * np.eye(len(fresh)))
    weights = np.zeros(len(samples))
    # The square, because the faces that seem less recognisable are also less predictable.
    weights[fresh] = nnls(root.T, np.linalg.solve(root, signal[fresh] ** 2))[0]
    # Scores whose strangers do not centre on 0 can only be averaged.
    spread = np.sqrt(weights @ correlation @ weights)
    return np.asarray(weights / (spread if matcher.scorer.standardized else weights.sum()))


def charges(matcher: Matcher, samples: Sequence[Sample]) -> Floats:
    """What is taken off each face's own score before that may stand for the whole set."""
    signal, measured = recognisability(samples), matcher.strangers("clean")
    deviations = LEAST_CHARGE + CHARGE_SLOPE * np.log(signal.max() / signal)
    return np.asarray(deviations * (measured.deviation if measured else 1))


def someone_else(samples: Sequence[Sample]) -> Booleans:
    """The faces that disagree with the largest group, more than their quality can explain."""
    judge = shipped_matcher(JUDGE)
    if len(samples) < 2 or not all(set(judge.kinds) <= each.templates.keys() for each in samples):
        return np.zeros(len(samples), bool)
    # Without the allowance, which would count the camera that they share against them.
    scores = judge.scorer.score(samples, stack(samples, judge.kinds))
    scores, signal = (scores + scores.T) / 2, recognisability(samples)
    agreeing = (scores > AGREEMENT) | np.eye(len(samples), dtype=bool)
    group = agreeing[np.argmax(agreeing @ signal)]
    expected = TRUE_PAIR * signal * signal[group].max()
    typical = np.average(scores[:, group], 1, signal[group] ** 2)
    return np.asarray(~group & (typical < np.minimum(expected - SELDOM_BELOW, AGREEMENT)))


def _correlation(matcher: Matcher, samples: Sequence[Sample]) -> Floats:
    """(n, n): how alike the faces' scores against strangers are."""
    queries = [matcher.queries(sample) for sample in samples]
    shared = [kind for kind in queries[0] if all(kind in each for each in queries)]
    vectors = np.array([np.concatenate([each[kind] for kind in shared]) for each in queries], float)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors @ vectors.T)
