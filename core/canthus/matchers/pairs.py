"""One face against one other: the score, and whether it may be given a likelihood ratio."""

from collections.abc import Mapping, Sequence

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import CONDITIONS
from canthus.matchers import traits
from canthus.matchers.allowance import Unmeasured, unmeasured
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import Sample, Templates, pairwise
from canthus.matchers.traits import Traits

UNSUITABLE = "A photo is unsuitable for comparison, and no calibration covers such photos."
COPIES = (
    "These are one photo, copies of it, or frames of one moment. "
    "Calibrations hold only for photos that were taken apart."
)


def score_pairs(matcher: Matcher, a: Sequence[Sample], b: Sequence[Sample]) -> Floats:
    """(N,). The poorer face is the probe. Where they are alike in that, each takes a turn."""
    first, second = (np.array([CONDITIONS.index(s.condition) for s in side]) for side in (a, b))
    totals = np.zeros(len(a))
    for sides, due in (((a, b), first >= second), ((b, a), first <= second)):
        probes, references = ([side[row] for row in np.flatnonzero(due).tolist()] for side in sides)
        totals[due] += pairwise(matcher.score, probes, references, matcher.kinds)
    return np.asarray(totals / (1 + (first == second)))


def why_no_ratio(a: Sequence[Sample], b: Sequence[Sample]) -> list[str | None]:
    """For each pair, why no calibration can apply to it, or None if one can."""

    def outside(probes: Sequence[Sample], references: Templates) -> Floats:
        return unmeasured(Traits.of_all(probes), Traits.of(references)).astype(float)

    kinds = [kind for each in b[:1] for kind in each.templates if traits.is_traits(kind)]
    reasons: list[str | None] = []
    for one, other, why in zip(a, b, pairwise(outside, a, b, kinds).astype(int).tolist()):
        if why in (Unmeasured.PROBE, Unmeasured.REFERENCE):
            reasons.append(UNSUITABLE)
        else:
            reasons.append(Unmeasured(why).reason if why else COPIES if one.copies(other) else None)
    return reasons


def part_scores(probe: Sample, reference: Templates, kinds: Mapping[str, str]) -> dict[str, float]:
    """Each describer's own similarity for one pair."""
    scoring = {name: kind for name, kind in kinds.items() if name != traits.NAME}
    return {name: float(probe.templates[kind] @ reference[kind]) for name, kind in scoring.items()}
