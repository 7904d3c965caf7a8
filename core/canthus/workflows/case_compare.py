"""Keeping what the software measured of an examination's two faces."""

from canthus.casework import records
from canthus.casework.case import Case
from canthus.casework.records import Examination, Measure
from canthus.casework.scoring import keep_matcher
from canthus.casework.steps import Attachments, alike
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.quality import CONDITIONS, assess
from canthus.ratios.distributions import Distributions
from canthus.ratios.ratio import LikelihoodRatio
from canthus.ratios.scale import SCALE
from canthus.workflows.case_search import assessment_of
from canthus.workflows.compare import ComparisonResult
from canthus.workflows.correlate import planes_against


def record_comparison(
    engine: Engine, case: Case, examination: int, comparison: ComparisonResult
) -> records.Comparison:
    """`comparison` is of the examination's faces. One that repeats its last is not added again."""
    examined = case.contents.get(Examination, examination)
    questioned, known = examined.questioned, examined.known
    if not (questioned.face and known.face):
        raise InputError("A comparison needs a face in each photo.")
    one = case.photo(questioned.picture).pixels, questioned.face
    other = case.photo(known.picture).pixels, known.face
    qualities, attachments = (assess(*one), assess(*other)), Attachments()
    condition = max((quality.condition for quality in qualities), key=CONDITIONS.index)
    plane = planes_against(*one)(*other)
    kept = attachments.add_array(plane.values), attachments.add_arrays(engine.templates(*other))
    record = records.Comparison(
        examination,
        questioned,
        known,
        (assessment_of(qualities[0]), assessment_of(qualities[1])),
        keep_matcher(comparison.matcher, engine.named_kinds, condition, attachments),
        attachments.add_arrays(engine.templates(*one)),
        Measure(comparison.score, comparison.parts, plane.psr, *kept),
        versions(engine),
        _ratio(comparison.ratio),
        comparison.notes,
        _histograms(comparison.scores),
        _histograms(comparison.psrs),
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
