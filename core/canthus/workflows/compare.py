"""Comparing a face, or several faces of one person, with one other."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from canthus.correlation.distributions import Pair, psr_distributions
from canthus.correlation.pairs import planes_against
from canthus.correlation.plane import Plane
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.matchers.calibration_store import read_calibrations
from canthus.matchers.families import DEFAULT
from canthus.matchers.pairs import part_scores, score_pairs, why_no_ratio
from canthus.matchers.pls import Votes
from canthus.matchers.probe_set import ProbeSet, require_size, why_unsuitable
from canthus.matchers.sample import Sample, stack
from canthus.progress import Progress, Workflow
from canthus.ratios.conditions import pair_conditions
from canthus.ratios.distributions import Distributions
from canthus.ratios.ratio import LikelihoodRatio, outdated, ratio_of

UNCALIBRATED = (
    "No calibration fits {matcher} on this kind of pair ({conditions}). "
    "One can be made by validating Canthus on labelled photos of that kind."
)


class UnsuitableError(InputError):
    """A face cannot support a comparison, and no reason was given to go on all the same."""

    def __init__(self, message: str, side: int = 0) -> None:
        super().__init__(message)
        self.side = side  # 0 for the probe, 1 for the reference


@dataclass(frozen=True, repr=False)
class ComparisonResult:
    score: float
    parts: dict[str, float]  # these two, and the plane, are of the clearest face
    votes: Votes | None
    conditions: str  # as "masked against clean"
    ratio: LikelihoodRatio | None
    notes: tuple[str, ...]  # without a ratio, the first says why
    psrs: Distributions | None  # None where no pairs like this one were measured
    plane: Plane = field(compare=False)  # of the reference's filter on the probe
    probe: ProbeSet = field(compare=False)  # with its faces' templates and quality
    reference: Sample = field(compare=False)
    override: str | None = None  # the reason for comparing an unsuitable face

    @property
    def matcher(self) -> str:
        """With its models, as `fused:sface`."""
        return self.probe.matcher.name

    @property
    def psr(self) -> float:
        return self.plane.psr

    @property
    def scores(self) -> Distributions | None:
        """Those of the calibration that gave the ratio."""
        return self.ratio.fit.distributions(self.ratio.calibration.name) if self.ratio else None

    def __repr__(self) -> str:
        measured = f"Score {self.score:.3f} ({self.probe.matcher.title}), PSR {self.psr:.1f}."
        facts = [f"{name}: {value}" for name, value in self.ratio.facts] if self.ratio else []
        return "\n".join([measured, *(facts or ["No likelihood ratio."]), *self.notes])


def compare(
    engine: Engine,
    probe: Pair,
    reference: Pair,
    matcher: str = DEFAULT,
    *,
    listed: bool = False,
    override: str | None = None,
) -> Workflow[ComparisonResult]:
    """The score and the ratio are the same in either order. The PSR is not."""
    return compare_together(engine, [probe], reference, matcher, listed=listed, override=override)


def compare_together(
    engine: Engine,
    faces: Sequence[Pair],
    reference: Pair,
    matcher: str = DEFAULT,
    *,
    listed: bool = False,
    override: str | None = None,
) -> Workflow[ComparisonResult]:
    """`faces` are stills or frames of one person.

    Args:
        listed: a search chose the reference, so its PSR is read against searches' best strangers.
        override: the reason for comparing a face that is unsuitable. Such a pair gets no ratio.

    Raises:
        UnsuitableError: for such a face, without a reason.
    """
    require_size(len(faces))
    chosen, samples = engine.matcher(matcher), []
    for pair in (*faces, reference):
        yield Progress("Describing the faces")
        samples.append(engine.sample(*pair, matcher))
    known = samples.pop()
    unsuitable = why_unsuitable(samples), why_unsuitable([known])
    for side, why in enumerate(unsuitable):
        if why and not (override or "").strip():
            raise UnsuitableError(why, side)
    probe = ProbeSet.of(chosen, samples)
    if probe.used[1:]:
        score = float(probe.scores(stack([known], chosen.kinds))[0])
    else:
        score = float(score_pairs(chosen, probe.used, [known])[0])
    conditions = pair_conditions(probe.conditions, known.conditions)
    ratio, notes = _ratio(engine, probe, known, score, conditions)
    notes += [f"Face {place + 1} was left out. {why}" for place, why in probe.left_out.items()]
    yield Progress("Correlating")
    assert known.quality and probe.lead.quality
    return ComparisonResult(
        score,
        part_scores(probe.lead, known.templates, engine.kinds_for(matcher)),
        engine.votes(probe.lead, known.templates),
        conditions,
        ratio,
        tuple(notes),
        psr_distributions(known.quality, probe.lead.quality, listed),
        planes_against(*faces[probe.leading])(*reference),
        probe,
        known,
        override if any(unsuitable) else None,
    )


def _ratio(
    engine: Engine, probe: ProbeSet, known: Sample, score: float, conditions: str
) -> tuple[LikelihoodRatio | None, list[str]]:
    if why := next(filter(None, why_no_ratio(probe.used, [known] * len(probe.used))), None):
        return None, [why]
    matcher, store = probe.matcher, read_calibrations(engine.models)
    calibrations = store.for_matcher(matcher)
    ratio = ratio_of(score, matcher.version, conditions, calibrations, matcher.title)
    notes = (
        [] if ratio else [UNCALIBRATED.format(matcher=f"“{matcher.title}”", conditions=conditions)]
    )
    return ratio, [*notes, *outdated(matcher.version, calibrations), *store.problems]
