"""Fitting a curve to labelled scores, and testing it on people whom it was fitted without."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.ratios.calibration import Fit
from canthus.ratios.curve import Curve, fit_curve
from canthus.ratios.metrics import Ratios, cllr_min

LEAST_PEOPLE = 20  # in each kind of pair
MOST_PAIRS = 10  # of one person, or one much photographed person would decide the curve
GROUPS = 5
BINS = 40


@dataclass(frozen=True, eq=False)
class Pairs:
    scores: Floats  # (P,)
    people: Integers  # (P, 2): who each photo shows

    def __getitem__(self, chosen: Booleans | Integers) -> "Pairs":
        return Pairs(self.scores[chosen], self.people[chosen])

    @property
    def same(self) -> Booleans:
        return np.asarray(np.equal(*self.people.T))

    @property
    def head_counts(self) -> tuple[int, int]:
        """The people in the same-person pairs, and in the different-person pairs."""
        return len(np.unique(self.people[self.same])), len(np.unique(self.people[~self.same]))

    def curve(self) -> Curve:
        return fit_curve(self.scores[self.same], self.scores[~self.same], *self.head_counts)

    def split(self, log10_lrs: Floats) -> Ratios:
        return Ratios(log10_lrs[self.same], log10_lrs[~self.same])


def calibrate(version: str, conditions: str, pairs: Pairs) -> tuple[Fit, Ratios] | None:
    """The fit to all the pairs, and their `left_out_ratios`. None with too few people."""
    pairs = _thinned(pairs)
    if min(pairs.head_counts) < LEAST_PEOPLE or (left_out := left_out_ratios(pairs)) is None:
        return None
    ratios, scores = pairs.split(left_out), (pairs.scores[pairs.same], pairs.scores[~pairs.same])
    edges = np.histogram_bin_edges(pairs.scores.astype(float), BINS).round(5)
    counts = (np.histogram(each.clip(edges[0], edges[-1]), edges)[0].tolist() for each in scores)
    costs = round(ratios.cllr, 4), round(cllr_min(*scores), 4)
    histograms = (tuple(each) for each in (edges.tolist(), *counts))
    return Fit(version, conditions, pairs.curve(), *costs, *pairs.head_counts, *histograms), ratios


def left_out_ratios(pairs: Pairs) -> Floats | None:
    """People are dealt into groups, and a pair meets a curve fitted without both of its groups.

    None where that leaves a kind of pair empty, as when one person is in every pair.
    """
    everyone = np.random.default_rng(0).permutation(np.unique(pairs.people))
    repeated_first = np.argsort(~np.isin(everyone, pairs.people[pairs.same]), kind="stable")
    group = np.zeros(everyone.max() + 1, int)
    group[everyone[repeated_first]] = np.arange(len(everyone)) % GROUPS
    groups, ratios = np.sort(group[pairs.people]), np.empty(len(pairs.scores))
    for left_out in combinations_with_replacement(range(GROUPS), 2):
        training = pairs[np.flatnonzero(~np.isin(groups, left_out).any(1))]
        if len(np.unique(training.same)) < 2:
            return None
        tested = (groups == left_out).all(1)
        ratios[tested] = training.curve()(pairs.scores[tested])
    return ratios


def _thinned(pairs: Pairs) -> Pairs:
    same = np.random.default_rng(0).permutation(np.flatnonzero(pairs.same))
    same = same[np.argsort(pairs.people[same, 0], kind="stable")]
    person = pairs.people[same, 0]
    kept = same[np.arange(len(same)) - np.searchsorted(person, person) < MOST_PAIRS]
    return pairs[np.concatenate([kept, np.flatnonzero(~pairs.same)])]
