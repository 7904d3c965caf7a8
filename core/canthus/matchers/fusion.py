"""A weighted sum of similarities, with weights for each condition of the probe."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Self, TypeAlias

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.face.quality import Condition
from canthus.matchers.sample import FITTED_CONDITIONS, Sample, Templates, fitted_as, pairwise, stack
from canthus.matchers.scorers import Cosine
from canthus.matchers.standard_score import StandardScore

Term: TypeAlias = tuple[str, str]  # the probe's describer, and the reference's

TRUST = 0.5  # in a normalization's least-squares forecast. Chosen on LFW View 1.
RIVALS = 60


class Fusion(Cosine):
    """Its score counts, roughly, deviations above the scores of strangers.

    Its arrays are each term's normalization and the terms' weights, by condition.
    """

    learns = standardized = True

    def queries(self, probe: Sample) -> Templates:
        """Spartans' long templates add little, so they are scanned only where it stands alone."""
        queries: dict[str, Floats] = {}
        weighted = self._weighted(probe.condition)
        networks = [each for each in weighted if not self._standard(each[0], probe.condition).flat]
        for term, weight in networks or weighted:
            own, kind = (self.named_kinds[describer] for describer in term)
            query = self._standard(term, probe.condition).query(probe.templates[own])
            queries[kind] = queries.get(kind, 0) + weight * query
        return queries

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        scores = np.zeros((len(probes), len(references[self.kinds[0]])), np.float32)
        for condition in {probe.condition for probe in probes}:
            rows = [row for row, probe in enumerate(probes) if probe.condition == condition]
            for term, weight in self._weighted(condition):
                scores[rows] += weight * self.term_scores(
                    term, [probes[row] for row in rows], references
                )
        return scores

    def term_scores(self, term: Term, probes: Sequence[Sample], references: Templates) -> Floats:
        """(N, M), for probes in one condition."""
        own, kind = (self.named_kinds[describer] for describer in term)
        return self._standard(term, probes[0].condition)(
            stack(probes, [own])[own], references[kind]
        )

    def refitted(self, a: Sequence[Sample], b: Sequence[Sample], same: Booleans) -> Self:
        """With one set of weights for every fitted condition, learnt from these pairs alone."""
        scorers = (partial(self.term_scores, term) for term in self.terms)
        terms = np.column_stack([pairwise(scorer, a, b, self.kinds) for scorer in scorers])
        rivals = terms[~same][np.argsort(-terms[~same].sum(1))[:100]]
        weights = fit_weights(terms[same], rivals[None])
        learnt = {weights_key(condition): weights for condition in FITTED_CONDITIONS}
        return replace(self, arrays={**self.arrays, **learnt})

    def only_for(self, conditions: Collection[Condition]) -> Self:
        keys = [weights_key(each) for each in {*conditions, *map(fitted_as, conditions)}]
        keys += [term_key(term, condition) for term in self.terms for condition in conditions]
        kept = {key: values for key, values in self.arrays.items() if key.startswith(tuple(keys))}
        return replace(self, arrays=kept)

    def _weighted(self, condition: Condition) -> list[tuple[Term, float]]:
        own = weights_key(condition) in self.arrays
        weights = self.arrays[weights_key(condition if own else fitted_as(condition))].tolist()
        return [(term, weight) for term, weight in zip(self.terms, weights, strict=True) if weight]

    def _standard(self, term: Term, condition: Condition) -> StandardScore:
        return StandardScore.read(self.arrays, term_key(term, condition))


def weights_key(condition: Condition) -> str:
    return f"weights {condition}"


def term_key(term: Term, condition: Condition) -> str:
    return f"{term[0]} {term[1]} {fitted_as(condition)}"


def hardest_rivals(
    scores: Floats, mates: Integers, strangers: Booleans | None = None
) -> tuple[Floats, Floats]:
    """What `fit_weights` takes, from every term's scores (P, M, T) and each probe's own column."""
    own = scores[np.arange(len(mates)), mates]
    if strangers is None:
        strangers = mates[:, None] != np.arange(scores.shape[1])
    order = np.argsort(np.where(strangers, -scores @ own.mean(0), np.inf))
    return own, np.take_along_axis(scores, order[:, : min(RIVALS, len(order[0]) - 1), None], 1)


def fit_weights(mates: Floats, rivals: Floats) -> Floats:
    """The weights, none negative and one in all, that best lift each mate over its rivals.

    Args:
        mates: (P, T), each term's score for a pair of one person.
        rivals: (P or 1, K, T), the same for pairs of different people.
    """
    from scipy.optimize import minimize

    behind = (rivals - mates[:, None]).astype(float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        # A softmax loss, flattened by a power so that mislabelled pairs cannot rule.
        odds = np.exp(np.minimum(behind @ weights, 50))
        total = 1 + odds.sum(1)
        slope = np.einsum("p,pk,pkt->t", total**-1.3, odds, behind) / len(total)
        ridge = 1e-3 * weights
        return float(np.mean(1 - total**-0.3) / 0.3 + ridge @ weights / 2), slope + ridge

    count = mates.shape[1]
    weights = minimize(loss, np.full(count, 3 / count), jac=True, bounds=[(0, None)] * count).x
    shares: Floats = weights / weights.sum() if weights.any() else np.full(count, 1 / count)
    return shares
