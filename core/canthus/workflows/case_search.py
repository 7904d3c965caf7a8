"""Searching for a case, which keeps all that is needed to show and recompute the result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from canthus.arrays import Pixels
from canthus.casework import records
from canthus.casework.case import Case
from canthus.casework.pictures import picture_of
from canthus.casework.records import (
    Exhibit,
    GalleryState,
    Marking,
    Measure,
    Probe,
    RankedCandidate,
    Search,
)
from canthus.casework.scoring import keep_matcher
from canthus.casework.steps import Attachments, alike
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality, assess
from canthus.gallery import search as index
from canthus.gallery.decoding import decode_stored
from canthus.gallery.gallery import Gallery
from canthus.gallery.photos import row_of
from canthus.gallery.records import StoredPhoto
from canthus.matchers.sample import Templates
from canthus.media.photo import Photo, read_photo
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.progress import Progress, Workflow, finish
from canthus.workflows.correlate import PlaneOf, planes_against
from canthus.workflows.locate import Located, Refusal
from canthus.workflows.search import Candidate, SearchResult, SearchSettings, search


@dataclass(frozen=True, eq=False)
class CopiedReference:
    """A candidate's photo, out of the gallery."""

    photo: StoredPhoto
    data: bytes
    templates: Templates


@dataclass(frozen=True, eq=False)
class SearchSnapshot:
    """A search's result with all that it rests on. It no longer needs the gallery."""

    result: SearchResult
    settings: SearchSettings
    quality: Quality
    gallery: GalleryState
    versions: dict[str, str]
    copies: tuple[CopiedReference, ...]


def search_for_case(
    engine: Engine, gallery: Gallery, pixels: Pixels, face: Face, settings: SearchSettings
) -> Workflow[SearchSnapshot]:
    yield Progress("Searching the gallery")
    used = versions(engine)
    with gallery.reading():  # the copies must be of the very state that was searched
        result = finish(search(engine, gallery, pixels, face, settings))
        kinds = list(result.basis.kinds.values()) if result.basis else []
        copies = tuple(_copy(gallery, each.photo_id, kinds) for each in result.candidates)
        state = _state_of(gallery)
    return SearchSnapshot(result, settings, assess(pixels, face), state, used, copies)


def record_search(case: Case, probe: int, marking: Marking, findings: SearchSnapshot) -> Search:
    """One that only repeats the probe's last search, in every detail, is not added again."""
    result, attachments = findings.result, Attachments()
    ranking = None
    if basis := result.basis:
        photo = case.photo(case.contents.get(Probe, probe).picture)
        condition = basis.probe.condition
        plane_of = planes_against(photo.pixels, marking.face)
        ranking = records.Ranking(
            keep_matcher(basis.matcher, basis.kinds, condition, attachments),
            attachments.add_arrays(basis.probe.templates),
            result.searched,
            basis.photos,
            basis.best,
            result.threshold,
            basis.error_rates,
            tuple(
                _listed(candidate, copy, plane_of, attachments)
                for candidate, copy in zip(result.candidates, findings.copies)
            ),
            basis.aliases,
        )
    record = Search(
        probe,
        result.status,
        result.message,
        _settings(findings.settings),
        findings.gallery,
        findings.versions,
        marking,
        assessment_of(findings.quality),
        ranking,
        result.notes,
    )
    case.edit_probe(probe, marking=marking)
    last = case.contents.searches_of(probe)[-1:]
    return last[0] if last and alike(last[0], record) else case.add("search", record, attachments)


def search_and_record(
    engine: Engine, case: Case, gallery: Gallery, found: Located, settings: SearchSettings
) -> Workflow[SearchResult]:
    """Both steps at once, for a caller that goes on to show the list."""
    findings = yield from search_for_case(engine, gallery, *found.pair, settings)
    marking = Marking(found.face, placed=not found.among, among=found.among)
    recorded = record_search(case, probe_for(case, found.photo, found.face), marking, findings)
    case.show_list(recorded.number)
    return findings.result


def record_refusal(
    engine: Engine,
    case: Case,
    gallery: Gallery,
    path: Path,
    settings: SearchSettings,
    refusal: Refusal,
    preparation: Preparation = UNPREPARED,
) -> Search:
    """A search that was asked for, and stopped before there was a face to search with."""
    readable = refusal.status != "unreadable"
    probe = probe_for(case, read_photo(path, preparation)) if readable else None
    state, used = _state_of(gallery), versions(engine)
    record = Search(probe, refusal.status, refusal.message, _settings(settings), state, used)
    return case.add("search", record)


def assessment_of(quality: Quality) -> records.Assessment:
    words = quality.facts, quality.warnings, quality.unsuitable
    return records.Assessment(quality.condition, *words)


def probe_for(case: Case, photo: Photo, face: Face | None = None) -> int:
    """The number of the probe that stands for this photo or face, added if the case has none.

    Each preparation of a photo is a probe of its own, since landmarks hold for its pixels alone.
    """
    for probe in case.contents.probes_of(picture_of(photo)):
        if not (face and probe.marking and not probe.marking.face.coincides(face)):
            return probe.number
    return case.add_probe(photo).number


def probe_for_face(case: Case, photo: Photo, face: Face, found: Sequence[Face]) -> int:
    """The same for one of the faces that were found, which the probe is then marked with."""
    probes = case.contents.probes_of(picture_of(photo))
    probe = next((p for p in probes if p.marking and p.marking.face.coincides(face)), None)
    if not probe:
        probe = next((p for p in probes if not p.marking), None) or case.add_probe(photo)
        case.edit_probe(probe.number, marking=Marking(face, among=len(found)))
    return probe.number


def _copy(gallery: Gallery, photo_id: str, kinds: list[str]) -> CopiedReference:
    with gallery.reading() as layout:
        rows = np.array([row_of(layout, photo_id)])
    templates = {kind: index.templates(gallery, kind, rows)[0] for kind in kinds}
    return CopiedReference(gallery.photo(photo_id), gallery.original(photo_id), templates)


def _state_of(gallery: Gallery) -> GalleryState:
    summary = gallery.summary()
    return GalleryState(
        gallery.path.name,
        gallery.log(0, 1)[0].ids[0],
        summary.revision,
        summary.log_hash,
        summary.subjects,
        summary.photos,
    )


def _settings(chosen: SearchSettings) -> records.Settings:
    return records.Settings(
        chosen.matcher, chosen.top, chosen.false_alarm_rate, dict(chosen.where), chosen.override
    )


def _listed(
    candidate: Candidate, copy: CopiedReference, plane_of: PlaneOf, attachments: Attachments
) -> RankedCandidate:
    stored, origin = copy.photo, copy.photo.origin
    photo = decode_stored(copy.data, origin)
    attachments.add(copy.data)
    photo = replace(photo, captured=origin.captured, page=origin.page, time=origin.seconds)
    picture = replace(picture_of(photo), name=origin.name, source=origin.source)
    plane = plane_of(photo.pixels, stored.face)
    kept = attachments.add_array(plane.values), attachments.add_arrays(copy.templates)
    return RankedCandidate(
        candidate.rank,
        candidate.above_threshold,
        Exhibit(picture, stored.face, stored.subject, stored.subject_id, stored.id),
        Measure(candidate.score, candidate.parts, plane.psr, *kept),
        candidate.stranger_rate,
        candidate.withheld,
    )
