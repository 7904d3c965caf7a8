"""Keeping what the software measured of an examination's two faces."""

from canthus.casework import records
from canthus.casework.case import Case
from canthus.casework.records import Examination, Measure
from canthus.casework.scoring import keep_matcher
from canthus.casework.steps import Attachments, alike
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.ratios.distributions import Distributions
from canthus.ratios.ratio import LikelihoodRatio
from canthus.ratios.scale import SCALE
from canthus.workflows.case_search import assessment_of
from canthus.workflows.compare import ComparisonResult


def record_comparison(
    engine: Engine, case: Case, examination: int, comparison: ComparisonResult
) -> records.Comparison:
    """`comparison` is of the examination's faces. One that repeats its last is not added again."""
    examined = case.contents.get(Examination, examination)
    questioned, known = examined.questioned, examined.known
    if not (questioned.face and known.face):
        raise InputError("A comparison needs a face in each photo.")
    probe, one, other = comparison.probe, comparison.probe.lead, comparison.reference
    conditions, attachments = {one.condition, other.condition}, Attachments()
    kept = attachments.add_array(comparison.plane.values), attachments.add_arrays(other.templates)
    record = records.Comparison(
        examination,
        questioned,
        known,
        (assessment_of(one), assessment_of(other)),
        keep_matcher(
            probe.matcher, engine.kinds_for(probe.matcher.family), conditions, attachments
        ),
        attachments.add_arrays(one.templates),
        Measure(comparison.score, comparison.parts, comparison.psr, *kept),
        versions(engine),
        _ratio(comparison.ratio),
        comparison.notes,
        _histograms(comparison.scores),
        _histograms(comparison.psrs),
        comparison.override,
    )
    last = case.contents.comparison_of(examination)
    return last if last and alike(last, record) else case.add("compare", record, attachments)


def _ratio(ratio: LikelihoodRatio | None) -> records.Ratio | None:
    if not ratio:
        return None
    curve = ratio.fit.curve
    kept = curve.slope, curve.offset, curve.lowest, curve.highest
    return records.Ratio(ratio.log10_lr, kept, ratio.facts, SCALE)


def _histograms(measured: Distributions | None) -> records.Histograms | None:
    if not measured:
        return None
    edges, same, different = (
        tuple(values.tolist()) for values in (measured.edges, measured.same, measured.different)
    )
    return records.Histograms(edges, same, different, measured.source)
