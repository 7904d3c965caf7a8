"""Comparing one face with one other."""

from dataclasses import dataclass

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import assess
from canthus.matchers.matcher import build_matcher, part_scores, pls_matcher
from canthus.matchers.pls import Votes
from canthus.matchers.scoring import observe, score_pairs, why_unmeasured
from canthus.progress import Progress, Workflow
from canthus.ratios.calibration import matcher_version
from canthus.ratios.conditions import face_conditions, pair_conditions
from canthus.ratios.copies import copies, fingerprint
from canthus.ratios.distributions import Distributions
from canthus.ratios.ratio import LikelihoodRatio, outdated, ratio_of
from canthus.ratios.store import read_calibrations
from canthus.workflows.correlate import psr, psr_distributions

UNSUITABLE = "A photo is unsuitable for comparison, and no calibration covers such photos."
COPIES = (
    "These are one photo, copies of it, or frames of one moment. "
    "Calibrations hold only for photos that were taken apart."
)
UNCALIBRATED = (
    "No calibration fits {matcher} on this kind of pair ({conditions}). "
    "One can be made by validating Canthus on labelled photos of that kind."
)


@dataclass(frozen=True)
class ComparisonResult:
    score: float
    psr: float  # of the reference's filter on the probe
    parts: dict[str, float]
    votes: Votes | None
    matcher: str  # with its models, as `fused:sface`
    conditions: str  # as "masked against clean"
    ratio: LikelihoodRatio | None
    notes: tuple[str, ...]  # without a ratio, the first says why
    psrs: Distributions | None  # None where no pairs like this one were measured

    @property
    def scores(self) -> Distributions | None:
        """Those of the calibration that gave the ratio."""
        return self.ratio.fit.distributions(self.ratio.calibration.name) if self.ratio else None


def compare(
    engine: Engine,
    probe: tuple[Pixels, Face],
    reference: tuple[Pixels, Face],
    matcher: str = "fused",
    *,
    listed: bool = False,
) -> Workflow[ComparisonResult]:
    """The score and the ratio are the same in either order. The PSR is not.

    Args:
        listed: a search chose the reference, so its PSR is read against searches' best strangers.
    """
    yield Progress("Describing the faces")
    kinds, qualities = engine.named_kinds, (assess(*probe), assess(*reference))
    one, other = observe(engine, *probe, qualities[0]), observe(engine, *reference, qualities[1])
    scorer, pls = build_matcher(matcher, kinds), pls_matcher(kinds)
    score = float(score_pairs(scorer, [one], [other])[0])
    conditions = pair_conditions(*map(face_conditions, qualities))
    if any(quality.unsuitable for quality in qualities):
        ratio, notes = None, [UNSUITABLE]
    elif why := why_unmeasured(one, other):
        ratio, notes = None, [why.reason]
    elif copies(fingerprint(*probe), fingerprint(*reference)):
        ratio, notes = None, [COPIES]
    else:
        store, version = read_calibrations(engine.models), matcher_version(scorer)
        ratio = ratio_of(score, version, conditions, store.calibrations)
        notes = [] if ratio else [UNCALIBRATED.format(matcher=scorer.name, conditions=conditions)]
        notes += [*outdated(version, store.calibrations), *store.problems]
    yield Progress("Correlating")
    return ComparisonResult(
        score,
        psr(*reference, *probe),
        part_scores(one, other.templates, kinds),
        pls.votes(one, other.templates) if pls else None,
        scorer.name,
        conditions,
        ratio,
        tuple(notes),
        psr_distributions(reference, probe, listed),
    )
