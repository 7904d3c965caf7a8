"""Measuring how high different people score, which is what thresholds are set from."""

from collections.abc import Sequence

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.matchers.allowance import allowance, unmeasured
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.threshold import RUNNERS_UP
from canthus.matchers.traits import Traits

DRAWS = 20


def stranger_scores(
    matcher: Matcher, probes: Sequence[Sample], references: Templates, different: Booleans
) -> Floats:
    """(N, M), less the allowance. Minus infinity: one person, or a pair that gets no verdict."""
    scores, faces = (
        matcher.score(probes, references),
        (Traits.of_all(probes), Traits.of(references)),
    )
    if matcher.allowance is not None and not matcher.scorer.standardized:
        scores -= np.maximum(allowance(matcher.allowance, *faces), 0)
    return np.where(different & (unmeasured(*faces) == 0), scores, -np.inf)


def best_leads(scores: Floats, size: int, random: np.random.Generator) -> Floats:
    """How far each probe's best match is ahead of the runners-up, in random galleries."""
    found = []
    for _ in range(DRAWS if size < 1000 else 3):
        drawn = scores[:, random.choice(scores.shape[1], size, replace=False)]
        best = -np.sort(-drawn)[:, : RUNNERS_UP.stop]
        best = best[np.isfinite(best).all(1)]
        found.append(best[:, 0] - best[:, RUNNERS_UP].mean(1))
    return np.concatenate(found)
