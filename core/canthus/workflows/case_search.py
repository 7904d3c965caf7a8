"""Keeping a search in a case, with all that is needed to show it and compute it again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from canthus.arrays import Floats
from canthus.casework import records
from canthus.casework.case import Case
from canthus.casework.pictures import picture_of
from canthus.casework.probes import probe_for
from canthus.casework.records import Exhibit, Marking, Measure, ProbeFace, RankedCandidate, Search
from canthus.casework.scoring import keep_matcher
from canthus.casework.steps import Attachments, alike
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.gallery.decoding import decode_stored
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.matchers.sample import Sample
from canthus.media.photo import read_photo
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.workflows.locate import Refusal
from canthus.workflows.search import Candidate, SearchResult, SearchSettings, gallery_state
from canthus.workflows.search_files import FileSearch


def record_search(
    engine: Engine, case: Case, probes: Sequence[tuple[int, Marking]], result: SearchResult
) -> Search:
    """`probes` gives the number and the marking of each face that was searched with.

    A search that only repeats its probe's last one, in every detail, is not added again.
    """
    assert result.gallery
    attachments, (probe, marking) = Attachments(), probes[result.leading]
    weights = result.basis.probe.weights if result.basis else np.zeros(len(probes))
    record = Search(
        probe,
        result.status,
        result.message,
        _settings(result.settings),
        result.gallery,
        versions(engine),
        marking,
        assessment_of(result.samples[result.leading]),
        _ranking(result, attachments),
        result.notes,
        probe_faces(probes, result.samples, weights, result.left_out, attachments),
    )
    for number, each in probes:
        case.edit_probe(number, marking=each)
    last = [each for each in case.contents.searches.values() if probe in each.probes][-1:]
    return last[0] if last and alike(last[0], record) else case.add("search", record, attachments)


def record_files(
    engine: Engine,
    case: Case,
    gallery: Gallery,
    searched: FileSearch,
    settings: SearchSettings,
    preparation: Preparation = UNPREPARED,
) -> Search | None:
    """`searched` is from `search_files`, with pixels. Returns None if no file gave a face.

    Each file that gave none is recorded as a search that was refused.
    """
    probes = []
    for file in searched.files:
        if found := file.located:
            marking = Marking(found.face, placed=not found.among, among=found.among)
            probes.append((probe_for(case, found.photo, marking), marking))
        elif isinstance(refusal := file.outcome, Refusal):
            readable = refusal.status != "unreadable"
            probe = probe_for(case, read_photo(file.path, preparation)) if readable else None
            asked = _settings(settings), gallery_state(gallery), versions(engine)
            case.add("search", Search(probe, refusal.status, refusal.message, *asked))
    if isinstance(searched.result, Refusal):
        return None
    return record_search(engine, case, probes, searched.result)


def assessment_of(sample: Sample) -> records.Assessment:
    quality = sample.quality
    assert quality
    words = quality.facts, quality.warnings, quality.unsuitable
    return records.Assessment(quality.condition, *words)


def exhibit_of(stored: StoredPhoto, data: bytes) -> Exhibit:
    """A gallery's photo as a case describes it. `data` is its original."""
    origin = stored.origin
    photo = decode_stored(data, origin)
    photo = replace(photo, captured=origin.captured, page=origin.page, time=origin.seconds)
    picture = replace(picture_of(photo), name=origin.name, source=origin.source)
    return Exhibit(picture, stored.face, stored.subject, stored.subject_id, stored.id)


def _settings(chosen: SearchSettings) -> records.Settings:
    return records.Settings(
        chosen.matcher, chosen.top, chosen.false_alarm_rate, dict(chosen.where), chosen.override
    )


def _ranking(result: SearchResult, attachments: Attachments) -> records.Ranking | None:
    if not (basis := result.basis):
        return None
    conditions = {sample.condition for sample in result.samples}
    return records.Ranking(
        keep_matcher(basis.probe.matcher, basis.kinds, conditions, attachments),
        attachments.add_arrays(basis.probe.lead.templates),
        result.searched,
        basis.photos,
        basis.best,
        result.threshold,
        basis.error_rates,
        tuple(_candidate(result, each, attachments) for each in result.candidates),
        basis.aliases,
    )


def probe_faces(
    probes: Sequence[tuple[int, Marking]],
    samples: Sequence[Sample],
    weights: Floats,
    left_out: Mapping[int, str],
    attachments: Attachments,
) -> tuple[ProbeFace, ...]:
    """The faces of a set as a case keeps them. A single face needs no such list."""
    return tuple(
        ProbeFace(
            *probes[place],
            assessment_of(sample),
            attachments.add_arrays(sample.templates),
            float(weights[place]),
            left_out.get(place),
        )
        for place, sample in enumerate(samples if probes[1:] else ())
    )


def _candidate(
    result: SearchResult, candidate: Candidate, attachments: Attachments
) -> RankedCandidate:
    copy, plane = candidate.photo, result.plane(candidate)
    attachments.add(copy.data)
    kept = attachments.add_array(plane.values), attachments.add_arrays(copy.templates)
    return RankedCandidate(
        candidate.rank,
        candidate.above_threshold,
        exhibit_of(copy.stored, copy.data),
        Measure(candidate.score, candidate.parts, plane.psr, *kept),
        candidate.stranger_rate,
        candidate.withheld,
        candidate.face_scores if result.samples[1:] else (),
    )
