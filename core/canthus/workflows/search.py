"""Ranking a gallery against one probe: scan everyone, then score a shortlist exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from canthus.arrays import Floats, Integers, Pixels
from canthus.engine import Engine
from canthus.errors import GalleryError, InputError
from canthus.face.face import Face
from canthus.face.quality import assess
from canthus.gallery import search as index
from canthus.gallery.gallery import Gallery
from canthus.matchers.matcher import Matcher, build_matcher, part_scores, pls_matcher
from canthus.matchers.pls import Votes
from canthus.matchers.sample import Sample
from canthus.matchers.scoring import observe
from canthus.matchers.threshold import RUNNERS_UP, SIZES, borrowed_threshold, calibration
from canthus.progress import Progress, Workflow
from canthus.workflows.rebuild import missing_models

SHORTLIST = 100  # people beyond those asked for

LEAD = "A candidate is a lead for an examiner, never an identification."
EXCLUDES_NO_ONE = "No one scored above the threshold. That excludes no one."
NO_THRESHOLD = "Without a threshold, the list raises no candidate. That excludes no one."
CROWDED = (
    "Unusually many people score high, which has raised the threshold."
    " Check whether one person is enrolled under several ids."
)


@dataclass(frozen=True)
class SearchSettings:
    matcher: str = "fused"
    top: int = 20
    false_alarm_rate: float = 0.01  # the share of strangers' searches that may raise a candidate
    where: Mapping[str, str] = field(default_factory=dict)  # only subjects with these field values
    override: str | None = None  # the reason for searching with an unsuitable probe


@dataclass(frozen=True)
class Candidate:
    rank: int
    subject_id: str
    subject: str  # the label
    photo_id: str  # the subject's best-scoring photo
    score: float
    above_threshold: bool
    parts: dict[str, float]  # each describer's own similarity
    votes: Votes | None


@dataclass(frozen=True)
class Basis:
    """What it takes, beside the candidates' templates, to compute scores and threshold again."""

    matcher: str  # as `Matcher.name`
    kinds: Mapping[str, str]  # by describer
    probe: Sample
    best: tuple[float, ...]  # the leading people's scores, which the threshold rests on
    photos: int  # searched


@dataclass(frozen=True)
class SearchResult:
    status: Literal["candidates", "no_candidate", "unsuitable"]
    message: str
    threshold: float | None = None
    candidates: tuple[Candidate, ...] = ()  # the top, whether or not they pass the threshold
    searched: int = 0  # people
    notes: tuple[str, ...] = ()
    basis: Basis | None = None


def search(
    engine: Engine,
    gallery: Gallery,
    pixels: Pixels,
    face: Face,
    settings: SearchSettings | None = None,
) -> Workflow[SearchResult]:
    settings = settings or SearchSettings()
    yield Progress("Describing the face")
    probe = describe(engine, pixels, face, settings)
    if isinstance(probe, SearchResult):
        return probe
    yield Progress("Searching the gallery")
    return rank(engine, gallery, probe, settings)


def describe(
    engine: Engine, pixels: Pixels, face: Face, settings: SearchSettings
) -> Sample | SearchResult:
    """The part of a search that needs no gallery: the probe, or else its refusal."""
    if settings.top < 1 or not 0 < settings.false_alarm_rate < 1:
        raise InputError("A search needs a top of 1 or more, and a rate between 0 and 1.")
    quality = assess(pixels, face)
    if quality.unsuitable and not (settings.override or "").strip():
        return SearchResult("unsuitable", quality.unsuitable)
    return observe(engine, pixels, face, quality)


def rank(engine: Engine, gallery: Gallery, probe: Sample, settings: SearchSettings) -> SearchResult:
    with gallery.reading():
        return _rank(engine, gallery, probe, settings)


def _rank(
    engine: Engine, gallery: Gallery, probe: Sample, settings: SearchSettings
) -> SearchResult:
    scope = index.scope(gallery, settings.where)
    if not scope.photos:
        cause = "No one has those field values" if settings.where else "The gallery is empty"
        return SearchResult("no_candidate", f"{cause}, so no one was searched.")
    kinds, notes = _usable_kinds(engine, gallery, scope)
    matcher = build_matcher(settings.matcher, kinds)
    rough = np.zeros(len(scope.owners), np.float32)
    rough[scope.left_out] = -np.inf
    for kind, query in matcher.queries(probe).items():
        rough += index.scan(gallery, kind, query[None])[0]
    rows, best = _best_photos(
        gallery, matcher, probe, rough, scope, max(settings.top, RUNNERS_UP.stop)
    )

    people, photos = scope.people, scope.photos
    rate, line = settings.false_alarm_rate, None
    if measured := calibration(matcher.name, probe.condition):
        line = measured.threshold(best, people, photos, rate)
        if people >= SIZES[0] and best[RUNNERS_UP.start] > measured.floor(photos, rate):
            notes.append(CROWDED)
    else:
        deviation = np.delete(rough, scope.left_out).std()
        if (line := borrowed_threshold(best, deviation, probe.condition, people, rate)) is None:
            notes.append(f"No threshold can be set for {matcher.name} on so few people.")

    candidates = _candidates(gallery, probe, kinds, rows[: settings.top], best, line)
    basis = Basis(matcher.name, kinds, probe, tuple(best[: RUNNERS_UP.stop].tolist()), photos)
    found = (line, candidates, people, tuple(notes), basis)
    if candidates[0].above_threshold:
        return SearchResult("candidates", LEAD, *found)
    return SearchResult("no_candidate", NO_THRESHOLD if line is None else EXCLUDES_NO_ONE, *found)


def _candidates(
    gallery: Gallery,
    probe: Sample,
    kinds: dict[str, str],
    rows: Integers,
    scores: Floats,
    line: float | None,
) -> tuple[Candidate, ...]:
    held = {kind: index.templates(gallery, kind, rows) for kind in kinds.values()}
    pls, candidates = pls_matcher(kinds), []
    for place, (photo, score) in enumerate(zip(index.photos_at(gallery, rows), scores.tolist())):
        reference = {kind: vectors[place] for kind, vectors in held.items()}
        who, above = (photo.subject_id, photo.subject, photo.id), line is not None and score > line
        parts = part_scores(probe, reference, kinds)
        votes = pls.votes(probe, reference) if pls else None
        candidates.append(Candidate(place + 1, *who, score, above, parts, votes))
    return tuple(candidates)


def _usable_kinds(
    engine: Engine, gallery: Gallery, scope: index.Scope
) -> tuple[dict[str, str], list[str]]:
    """The kinds that every searched photo has, so that no one is left out, and what is amiss."""
    kinds = {name: kind for name, kind in engine.named_kinds.items() if kind in scope.kinds}
    if not kinds:
        raise GalleryError(
            "The gallery's templates are from other models. Run `canthus gallery rebuild`."
        )
    notes = list(engine.problems)
    if absent := missing_models(engine, gallery):
        notes.append(f"Searched without {', '.join(absent)}, which this computer lacks.")
    if stale := [name for name in engine.named_kinds if name not in kinds]:
        notes.append(f"Searched without {', '.join(stale)}, until the gallery is rebuilt.")
    return kinds, notes


def _best_photos(
    gallery: Gallery, matcher: Matcher, probe: Sample, rough: Floats, scope: index.Scope, top: int
) -> tuple[Integers, Floats]:
    """The row and score of the best photo of each of the `top` people, best first."""
    count, total, owners = top + SHORTLIST, scope.photos, scope.owners
    while True:  # someone with many photos must not crowd the others out
        rows = index.highest(rough, min(count, total))
        if count >= total or len(np.unique(owners[rows])) >= top + SHORTLIST // 2:
            break
        count *= 4
    references = {kind: index.templates(gallery, kind, rows) for kind in matcher.kinds}
    scores = matcher.score([probe], references)[0]
    order = np.argsort(-scores, stable=True)
    best = order[np.sort(np.unique(owners[rows[order]], return_index=True)[1])[:top]]
    return rows[best], scores[best]
