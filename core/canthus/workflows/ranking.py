"""Ranking a gallery against a probe's templates: scan everyone, then score a shortlist exactly."""

from collections.abc import Sequence

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.engine import Engine
from canthus.errors import GalleryError
from canthus.gallery import search as index
from canthus.gallery.gallery import Gallery
from canthus.matchers import error_rates, traits
from canthus.matchers.pairs import part_scores
from canthus.matchers.probe_set import SOMEONE_ELSE, ProbeSet, why_unsuitable
from canthus.matchers.sample import Sample
from canthus.matchers.traits import Traits
from canthus.matchers.verdict import Leaders, Verdict, best_of_each, judge_leaders
from canthus.workflows.rebuild import missing_models
from canthus.workflows.search_result import (
    Basis,
    Candidate,
    CandidatePhoto,
    SearchResult,
    SearchSettings,
)

SHORTLIST = 100  # people beyond those asked for
LEAD = "A candidate is a lead for an examiner, never an identification."
EXCLUDES_NO_ONE = "No one scored above the threshold. That excludes no one."
NO_THRESHOLD = "Without a threshold, the list raises no candidate. That excludes no one."
WITHHELD = "The best score raises no candidate. {reason} That excludes no one."
CROWDED = "Unusually many people resemble this face, which has raised the threshold."
LEFT_OUT = "Left out, as seeming to show someone else: image {places}."
ALIASES = (
    "{count:,} of the leading ids seem to be of someone who ranks higher under another id."
    " Check the gallery for duplicates."
)
NO_TRAITS = (
    "Until the gallery is rebuilt, every photo in it is taken to share the probe's handicaps,"
    " so fewer people are found."
)


def rank(
    engine: Engine,
    gallery: Gallery,
    samples: Sequence[Sample],
    settings: SearchSettings,
    scope: index.Scope | None = None,
) -> SearchResult:
    """`samples` are of one person. `scope` stands in place of the one that `settings` gives."""
    asked = settings, tuple(samples)
    if (why := why_unsuitable(samples)) and not (settings.override or "").strip():
        return SearchResult("unsuitable", why, *asked)
    with gallery.reading():
        scope = scope or index.scope(gallery, settings.where)
        if not scope.photos:
            cause = "No one has those field values" if settings.where else "The gallery is empty"
            return SearchResult("no_candidate", f"{cause}, so no one was searched.", *asked)
        kinds, notes = _usable_kinds(engine, gallery, scope, settings.matcher)
        probe = ProbeSet.of(engine.matcher(settings.matcher, kinds), samples)
        leaders, verdict = judge(gallery, probe, kinds, scope, settings)
        # Pairs with no verdict must not push the best candidate off a short list.
        length = max(settings.top, int(verdict.above.argmax()) + 1)
        candidates = _candidates(engine, gallery, probe, kinds, length, leaders, verdict)
    if verdict.threshold is None:
        notes.append(f"No threshold can be set for {probe.matcher.name} on so few people.")
    notes += [ALIASES.format(count=verdict.aliases)] * bool(verdict.aliases)
    notes += [CROWDED] * verdict.crowded
    others = [str(place + 1) for place, why in probe.left_out.items() if why == SOMEONE_ELSE]
    notes += [LEFT_OUT.format(places=", ".join(others))] * bool(others)
    rests_on = tuple(verdict.best.tolist()), scope.photos, verdict.aliases
    basis = Basis(probe, kinds, *rests_on, _error_rates(probe, leaders, verdict))
    found = *asked, verdict.threshold, candidates, scope.people, tuple(notes), basis
    if any(candidate.above_threshold for candidate in candidates):
        return SearchResult("candidates", LEAD, *found)
    return SearchResult("no_candidate", _why_no_one(candidates[0], verdict.threshold), *found)


def judge(
    gallery: Gallery,
    probe: ProbeSet,
    kinds: dict[str, str],
    scope: index.Scope,
    settings: SearchSettings,
) -> tuple[Leaders, Verdict]:
    rough = np.zeros(len(scope.owners), np.float32)
    rough[scope.left_out] = -np.inf
    for kind, query in probe.queries().items():
        rough += index.scan(gallery, kind, query[None])[0]

    def lead(count: int) -> Leaders:
        rows, scores = _best_photos(gallery, probe, rough, scope, count)
        return Leaders(rows, scores, {k: index.templates(gallery, k, rows) for k in kinds.values()})

    def deviation() -> float:
        return float(np.delete(rough, scope.left_out).std())

    size = scope.people, scope.photos
    return judge_leaders(probe, lead, size, settings.false_alarm_rate, deviation, settings.top)


def _why_no_one(first: Candidate, threshold: float | None) -> str:
    if threshold is None:
        return NO_THRESHOLD
    return WITHHELD.format(reason=first.withheld) if first.withheld else EXCLUDES_NO_ONE


def _error_rates(probe: ProbeSet, leaders: Leaders, verdict: Verdict) -> str:
    """The measured rates hold only if the first photo, and every candidate's, has no handicap."""
    held = Traits.of(leaders.templates)
    clean = held is not None and not (held.handicapped[0] or held.handicapped[verdict.above].any())
    measured = probe.matcher.error_rates.get(probe.conditions)
    return measured.sentence if measured and clean else error_rates.NONE


def _candidates(
    engine: Engine,
    gallery: Gallery,
    probe: ProbeSet,
    kinds: dict[str, str],
    length: int,
    leaders: Leaders,
    verdict: Verdict,
) -> tuple[Candidate, ...]:
    alone, candidates = leaders.scores[None], []
    if probe.samples[1:]:
        alone = probe.matcher.score(probe.samples, leaders.templates)
    for place, photo in enumerate(index.photos_at(gallery, leaders.rows[:length])):
        reference = {kind: vectors[place] for kind, vectors in leaders.templates.items()}
        rate = float(verdict.stranger_rates[place])
        candidates.append(
            Candidate(
                place + 1,
                photo.subject_id,
                photo.subject,
                photo.id,
                float(leaders.scores[place]),
                bool(verdict.above[place]),
                part_scores(probe.lead, reference, kinds),
                engine.votes(probe.lead, reference),
                None if np.isnan(rate) else rate,
                verdict.withheld[place],
                tuple(alone[:, place].tolist()),
                CandidatePhoto(photo, reference),
            )
        )
    return tuple(candidates)


def _usable_kinds(
    engine: Engine, gallery: Gallery, scope: index.Scope, matcher: str
) -> tuple[dict[str, str], list[str]]:
    """The kinds that every searched photo has, so that no one is left out, and what is amiss."""
    kinds = {name: kind for name, kind in engine.kinds_for(matcher).items() if kind in scope.kinds}
    if not kinds.keys() - {traits.NAME}:
        raise GalleryError(
            "The gallery's templates are from other models. Run `canthus gallery rebuild`."
        )
    notes = list(engine.problems)
    if absent := missing_models(engine, gallery):
        notes.append(f"Searched without {', '.join(absent)}, which this computer lacks.")
    if traits.NAME not in kinds:
        notes.append(NO_TRAITS)
    if stale := [name for name in engine.named_kinds if name not in (*kinds, traits.NAME)]:
        notes.append(f"Searched without {', '.join(stale)}, until the gallery is rebuilt.")
    return kinds, notes


def _best_photos(
    gallery: Gallery, probe: ProbeSet, rough: Floats, scope: index.Scope, top: int
) -> tuple[Integers, Floats]:
    """The row and score of the best photo of each of the `top` people, best first."""
    count, total, owners = top + SHORTLIST, scope.photos, scope.owners
    while True:  # someone with many photos must not crowd the others out
        rows = index.highest(rough, min(count, total))
        if count >= total or len(np.unique(owners[rows])) >= top + SHORTLIST // 2:
            break
        count *= 4
    references = {kind: index.templates(gallery, kind, rows) for kind in probe.matcher.kinds}
    scores = probe.scores(references)
    best = best_of_each(scores, owners[rows])[:top]
    return rows[best], scores[best]
