"""The pairs that an evaluation accepts at its threshold."""

import numpy as np

from canthus.evaluation.intervals import Share, share_of
from canthus.evaluation.results import Evaluation, MatcherResult


def accepted_pairs(
    evaluation: Evaluation, result: MatcherResult, far: float
) -> tuple[Share | None, int]:
    """The share of the same-person pairs, with its interval, and the number of the others."""
    protocol, accepted = evaluation.protocol, result.scores >= result.roc.at_far(far)[0]
    people = np.array(protocol.people)[protocol.pairs[protocol.same, 0]]
    same = share_of(accepted[protocol.same].tolist(), people.tolist())
    return same, int(accepted[~protocol.same].sum())
