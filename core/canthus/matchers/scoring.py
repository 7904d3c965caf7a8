"""Scoring faces against each other, with no gallery."""

from collections.abc import Sequence

import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import CONDITIONS, Quality, assess
from canthus.matchers.matcher import Matcher, build_matcher
from canthus.matchers.sample import Sample, pairwise, stack

REFITTABLE = ("fused", "pls", "spartans")


def observe(engine: Engine, pixels: Pixels, face: Face, quality: Quality | None = None) -> Sample:
    """`quality` saves assessing the face again where the caller has."""
    return Sample(engine.templates(pixels, face), (quality or assess(pixels, face)).condition)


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
    """(N,). The poorer face is the probe. Where they are alike in that, each takes a turn."""
    scorer = fitted or build_matcher(matcher, engine.named_kinds)
    forth, back = (pairwise(scorer.score, *sides, scorer.kinds) for sides in ((a, b), (b, a)))
    first, second = (np.array([CONDITIONS.index(s.condition) for s in side]) for side in (a, b))
    return np.select([first > second, first < second], [forth, back], (forth + back) / 2)


def refit(
    engine: Engine, matcher: str, a: Sequence[Sample], b: Sequence[Sample], same: Booleans
) -> Matcher:
    """The matcher with what it learnt from labelled pairs learnt again, from these alone."""
    return build_matcher(matcher, engine.named_kinds).refitted(a, b, same)
