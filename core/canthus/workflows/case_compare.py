"""Scoring an examination's faces, and keeping what was measured."""

from collections.abc import Callable

from canthus.casework import records
from canthus.casework.case import Case
from canthus.casework.records import Examination, Measure, Picture, Search
from canthus.casework.scoring import keep_matcher
from canthus.casework.steps import Attachments, alike
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.matchers.families import DEFAULT
from canthus.media.photo import Photo
from canthus.progress import Workflow
from canthus.ratios.distributions import Distributions
from canthus.ratios.ratio import LikelihoodRatio
from canthus.ratios.scale import SCALE
from canthus.workflows.case_search import assessment_of, probe_faces
from canthus.workflows.compare import ComparisonResult, compare_together


def score_examination(
    engine: Engine,
    case: Case,
    examination: Examination,
    search: int | None = None,
    read: Callable[[Picture], Photo] | None = None,
) -> Workflow[ComparisonResult]:
    """With the matcher and all the faces of its search, so that the score is on the list's scale.

    Args:
        search: another search that listed the same photo, to score as that one did.
        read: gives a picture's photo, in place of `case.photo`.

    Raises:
        UnsuitableError: for an unsuitable face, unless the examination has an `override`.
    """
    found = case.contents.searches.get(search or examination.search or 0)
    questioned = (
        case.contents.faces_of(found) if found and found.faces else [examination.questioned]
    )
    faces = []
    for exhibit in (*questioned, examination.known):
        if not exhibit.face:
            raise InputError("A comparison needs a face in each photo.")
        faces.append(((read or case.photo)(exhibit.picture).pixels, exhibit.face))
    matcher, override = found.settings.matcher if found else DEFAULT, examination.override
    return (
        yield from compare_together(
            engine, faces[:-1], faces[-1], matcher, listed=bool(found), override=override
        )
    )


def scores_alike(one: Search, other: Search) -> bool:
    """Whether two searches for one face have the same matcher and the same further images."""
    probes = [[face.probe for face in each.faces] for each in (one, other)]
    return one.settings.matcher == other.settings.matcher and probes[0] == probes[1]


def record_comparison(
    engine: Engine, case: Case, examination: int, comparison: ComparisonResult
) -> records.Comparison:
    """`comparison` is from `score_examination`. One that repeats its last is not added again."""
    examined = case.contents.get(Examination, examination)
    questioned, known = examined.questioned, examined.known
    if not (questioned.face and known.face):
        raise InputError("A comparison needs a face in each photo.")
    probe, one, other = comparison.probe, comparison.probe.lead, comparison.reference
    conditions, attachments = {each.condition for each in (*probe.samples, other)}, Attachments()
    searched = case.contents.searches[examined.search].faces if examined.search else ()
    marked = [(each.probe, each.marking) for each in searched if probe.samples[1:]]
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
        probe_faces(marked, probe.samples, probe.weights, probe.left_out, attachments),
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
