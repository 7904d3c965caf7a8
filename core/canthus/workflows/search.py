"""Ranking a gallery against one probe: scan everyone, then score a shortlist exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from canthus.arrays import Booleans, Floats, Integers, Pixels
from canthus.engine import Engine
from canthus.errors import GalleryError
from canthus.face.face import Face
from canthus.face.quality import assess
from canthus.gallery import search as index
from canthus.gallery.gallery import Gallery
from canthus.matchers.matcher import Matcher, build_matcher, part_scores, pls_matcher
from canthus.matchers.pls import Votes
from canthus.matchers.sample import Sample
from canthus.matchers.threshold import threshold
from canthus.progress import Progress, Workflow
from canthus.workflows.rebuild import missing_models

SHORTLIST = 100  # people beyond those asked for
COHORT = 1000  # photos spread over the gallery, whose scores show what a stranger's look like

LEAD = "A candidate is a lead for an examiner, never an identification."
EXCLUDES_NO_ONE = "No one scored above the threshold. That excludes no one."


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
class SearchResult:
    status: Literal["candidates", "no_candidate", "unsuitable"]
    message: str
    threshold: float | None = None
    candidates: tuple[Candidate, ...] = ()  # the top, whether or not they pass the threshold
    searched: int = 0  # people
    notes: tuple[str, ...] = ()


def search(
    engine: Engine,
    gallery: Gallery,
    pixels: Pixels,
    face: Face,
    settings: SearchSettings | None = None,
) -> Workflow[SearchResult]:
    settings = settings or SearchSettings()
    quality = assess(pixels, face)
    if quality.unsuitable and not (settings.override or "").strip():
        return SearchResult("unsuitable", quality.unsuitable)
    yield Progress("Describing the face")
    probe = Sample(engine.templates(pixels, face), quality.condition)
    yield Progress("Searching the gallery")
    with gallery.reading():
        return _rank(engine, gallery, probe, settings)


def _rank(
    engine: Engine, gallery: Gallery, probe: Sample, settings: SearchSettings
) -> SearchResult:
    eligible, owners = index.eligible(gallery, settings.where), index.owners(gallery)
    if not eligible.any():
        cause = "No one has those field values" if settings.where else "The gallery is empty"
        return SearchResult("no_candidate", f"{cause}, so no one was searched.")
    kinds, notes = _usable_kinds(engine, gallery, eligible)
    matcher = build_matcher(settings.matcher, kinds)
    rows, scores = _best_photos(gallery, matcher, probe, eligible, owners, settings.top)

    cohort = np.flatnonzero(eligible & (owners != owners[rows[0]]))
    cohort = cohort[:: len(cohort) // COHORT + 1]
    others = _score(gallery, matcher, probe, cohort) if len(cohort) else np.zeros(0)
    line = threshold(
        matcher.name, probe.condition, others, int(eligible.sum()), settings.false_alarm_rate
    )

    held, pls = (
        {kind: index.templates(gallery, kind, rows) for kind in kinds.values()},
        pls_matcher(kinds),
    )
    candidates = []
    for place, (photo, score) in enumerate(zip(index.photos_at(gallery, rows), scores.tolist())):
        reference = {kind: vectors[place] for kind, vectors in held.items()}
        above = line is not None and score > line
        votes = pls.votes(probe, reference) if pls else None
        candidates.append(
            Candidate(
                place + 1,
                photo.subject_id,
                photo.subject,
                photo.id,
                score,
                above,
                part_scores(probe, reference, kinds),
                votes,
            )
        )
    people = int(np.count_nonzero(np.bincount(owners[eligible])))
    if candidates[0].above_threshold:
        return SearchResult("candidates", LEAD, line, tuple(candidates), people, notes)
    return SearchResult("no_candidate", EXCLUDES_NO_ONE, line, tuple(candidates), people, notes)


def _usable_kinds(
    engine: Engine, gallery: Gallery, eligible: Booleans
) -> tuple[dict[str, str], tuple[str, ...]]:
    """The kinds that every searched photo has, so that no one is left out, and what is amiss."""
    kinds = {
        name: kind
        for name, kind in engine.named_kinds.items()
        if index.holding(gallery, kind)[eligible].all()
    }
    if not kinds:
        raise GalleryError(
            "The gallery's templates are from other models. Run `canthus gallery rebuild`."
        )
    notes = list(engine.problems)
    if absent := missing_models(engine, gallery):
        notes.append(
            f"Searched without {', '.join(absent)}, which the gallery was made with but this computer lacks."
        )
    if stale := [name for name in engine.named_kinds if name not in kinds]:
        notes.append(
            f"Searched without {', '.join(stale)}: rebuild the gallery to give every photo its template."
        )
    return kinds, tuple(notes)


def _best_photos(
    gallery: Gallery,
    matcher: Matcher,
    probe: Sample,
    eligible: Booleans,
    owners: Integers,
    top: int,
) -> tuple[Integers, Floats]:
    """The row and score of the best photo of each of the `top` people, best first."""
    rough = np.where(eligible, np.float32(0), np.float32(-np.inf))
    for kind, query in matcher.queries(probe).items():
        rough += index.scan(gallery, kind, query[None])[0]
    count, total = top + SHORTLIST, int(eligible.sum())
    while True:  # someone with many photos must not crowd the others out
        rows = np.sort(np.argpartition(-rough, min(count, total) - 1)[: min(count, total)])
        if count >= total or len(np.unique(owners[rows])) >= top + SHORTLIST // 2:
            break
        count *= 4
    scores = _score(gallery, matcher, probe, rows)
    order = np.argsort(-scores, stable=True)
    best = order[np.sort(np.unique(owners[rows[order]], return_index=True)[1])[:top]]
    return rows[best], scores[best]


def _score(gallery: Gallery, matcher: Matcher, probe: Sample, rows: Integers) -> Floats:
    references = {kind: index.templates(gallery, kind, rows) for kind in matcher.kinds}
    scores: Floats = matcher.score([probe], references)[0]
    return scores
