"""The rates of an evaluation's pairs at its threshold, with their confidence intervals."""

import numpy as np

from canthus.arrays import Booleans
from canthus.evaluation.intervals import Share, share_of
from canthus.evaluation.results import Evaluation, MatcherResult


def accepted_pairs(
    evaluation: Evaluation, result: MatcherResult, far: float
) -> tuple[Share | None, Share | None]:
    """Of the same-person pairs, and of the others. None where so low a FAR cannot be measured.

    A pair counts under its first photo's person. The threshold is taken as fixed.
    """
    if not evaluation.can_measure(far):
        return None, None
    protocol, accepted = evaluation.protocol, result.scores >= result.roc.at_far(far)[0]
    people = np.array(protocol.people)[protocol.pairs[:, 0]]

    def share(kind: Booleans) -> Share | None:
        return share_of(accepted[kind].tolist(), people[kind].tolist())

    return share(protocol.same), share(~protocol.same)
