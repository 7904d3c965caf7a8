"""Scoring faces against each other, with no gallery."""

from collections.abc import Sequence

import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import CONDITIONS, assess
from canthus.matchers.matcher import Matcher, build_matcher
from canthus.matchers.sample import Sample, stack

REFITTABLE = ("fused", "pls", "spartans")

__all__ = ["REFITTABLE", "Sample", "observe", "refit", "score", "score_pairs"]


def observe(engine: Engine, pixels: Pixels, face: Face) -> Sample:
    return Sample(engine.templates(pixels, face), assess(pixels, face).condition)


def score(
    engine: Engine,
    matcher: str,
    probes: Sequence[Sample],
    references: Sequence[Sample],
    fitted: Matcher | None = None,
) -> Floats:
    """(N, M)."""
    scorer = fitted or build_matcher(matcher, engine.named_kinds)
    return scorer.score(probes, stack(references, scorer.kinds))


def score_pairs(
    engine: Engine,
    matcher: str,
    a: Sequence[Sample],
    b: Sequence[Sample],
    fitted: Matcher | None = None,
) -> Floats:
    """(N,). The order within a pair does not matter."""
    scorer = fitted or build_matcher(matcher, engine.named_kinds)
    return np.array([_score_pair(scorer, one, other) for one, other in zip(a, b, strict=True)])


def refit(
    engine: Engine, matcher: str, a: Sequence[Sample], b: Sequence[Sample], same: Booleans
) -> Matcher:
    """The matcher with what it learnt from labelled pairs learnt again, from these alone."""
    return build_matcher(matcher, engine.named_kinds).refitted(a, b, same)


def _score_pair(scorer: Matcher, one: Sample, other: Sample) -> float:
    """The poorer face is the probe. Where they are alike in that, each takes a turn."""
    worst = max(one.condition, other.condition, key=CONDITIONS.index)
    turns = [(p, r) for p, r in ((one, other), (other, one)) if p.condition == worst]
    return float(np.mean([scorer.score([p], stack([r], scorer.kinds)) for p, r in turns]))
