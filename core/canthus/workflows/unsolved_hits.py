"""Comparing unsolved faces with whatever they have not yet been compared with.

The gallery itself records how far that has got. So it does not matter how a photo came in, who
enrolled it, or whether their program was killed just afterwards: the next call takes it up.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from canthus.arrays import Floats, Integers
from canthus.engine import Engine
from canthus.errors import GalleryError
from canthus.gallery import hits, photos, unsolved
from canthus.gallery import search as index
from canthus.gallery.fields import fold
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import Hit, Match
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.unsolved_store import HitState
from canthus.matchers import traits, waiting
from canthus.matchers.matcher import Matcher
from canthus.matchers.threshold import LOOK_ALIKES, RUNNERS_UP
from canthus.matchers.verdict import judge_scores
from canthus.progress import Progress, Workflow
from canthus.workflows.ranking import judge
from canthus.workflows.search_result import SearchSettings
from canthus.workflows.unsolved_probes import (
    UnsolvedProbes,
    complete_templates,
    mark_of,
    unsearched,
)

ENTRIES_AT_ONCE = 2000  # of the log, so about 1,000 photos
FACES_AT_ONCE = 200
HIGHEST_RATE = 0.5
MUST_REBUILD = (
    "The unsolved faces have yet to be compared with the latest photos, because the gallery's"
    " templates are from other models. Run `canthus gallery rebuild`."
)


@dataclass(frozen=True)
class Compared:
    hits: tuple[Hit, ...] = ()  # those that this comparison raised
    problems: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        return " ".join(filter(None, (hits.new_hits_message(len(self.hits)), *self.problems)))


@dataclass
class _CheckedBatch:
    """What one state of the gallery gave, to be committed unless another writer got there first."""

    turn: int
    checked: int
    mark: int
    compared: int = 0  # photos
    searched: list[int] = field(default_factory=list)  # rows of faces
    matches: list[Match] = field(default_factory=list)
    rescored: dict[int, float] = field(default_factory=dict)  # by the row of the hit
    runners_up: dict[int, float] = field(default_factory=dict)  # by the row of the face


def find_hits(engine: Engine, gallery: Gallery) -> Workflow[Compared]:
    """It does nothing in a gallery without unsolved faces, and says so if it cannot write."""
    with gallery.reading() as layout:
        if not layout.unsolved.totals.faces:
            return Compared()
    try:
        matcher = _matcher(engine, gallery)
    except GalleryError as error:
        return Compared(problems=(str(error),))
    if not _is_behind(gallery, matcher):
        return Compared()
    if gallery.read_only:
        behind = "The unsolved faces have yet to be compared with the latest photos"
        return Compared(problems=(f"{behind}, which cannot be done here: {gallery.read_only}.",))
    problems = yield from complete_templates(engine, gallery, matcher)
    raised: list[Hit] = []
    while True:
        yield Progress("Comparing with the unsolved faces")
        with gallery.reading() as layout:
            step = _next_step(gallery, layout, _matcher(engine, gallery))
        if step is None:
            return Compared(tuple(raised), tuple(problems))
        raised += _commit(gallery, step)


def _matcher(engine: Engine, gallery: Gallery) -> Matcher:
    """The strongest whose thresholds were measured, of those that every photo has templates for."""
    scope = index.scope(gallery, {})
    kinds = {n: kind for n, kind in engine.named_kinds.items() if kind in scope.kinds}
    if not scope.photos:
        kinds = engine.named_kinds
    if traits.NAME not in kinds or not kinds.keys() - {traits.NAME}:
        raise GalleryError(MUST_REBUILD)
    if (matcher := engine.matcher(kinds=kinds)).stranger_scores:
        return matcher
    measured = {n: kind for n, kind in kinds.items() if n not in engine.laboratory_networks}
    return engine.matcher(kinds=measured)


def _is_behind(gallery: Gallery, matcher: Matcher) -> bool:
    """It reads no templates, since a window asks after every change."""
    with gallery.reading() as layout:
        return bool(len(unsearched(layout.unsolved, matcher)) or len(_new_photos(layout)[0]))


def _new_photos(layout: GalleryLayout) -> tuple[Integers, int]:
    """The rows of the next photos that got a face, and the revision that they reach."""
    rows: set[int] = set()
    checked = layout.unsolved.totals.checked
    while checked < len(layout.log) and not rows:
        entries = layout.log.entries(checked, checked + ENTRIES_AT_ONCE)
        given = (each.ids[1] for each in entries if each.action in ("enrol", "correct face"))
        rows = {row for photo in given if (row := photos.lookup(layout, photo)) is not None}
        checked += len(entries)
    return np.array(sorted(rows), int), checked


def _next_step(gallery: Gallery, layout: GalleryLayout, matcher: Matcher) -> _CheckedBatch | None:
    """New photos come first, so that a face's first search and its wait do not overlap."""
    new, checked = _new_photos(layout)
    places = unsearched(layout.unsolved, matcher)
    if not (len(new) or len(places)):
        return None
    probes = UnsolvedProbes.load(layout, matcher, verify=not len(new))
    step = _CheckedBatch(layout.unsolved.totals.turn, checked, mark_of(matcher))
    if len(new):
        step.compared = len(new)
        if len(probes.rows):
            _compare_new(gallery, layout, probes, new, step)
        return step
    for place in np.flatnonzero(np.isin(probes.rows, places))[:FACES_AT_ONCE].tolist():
        step.searched.append(int(probes.rows[place]))
        scope = index.scope(gallery, {})
        if scope.photos:
            share = waiting.whole_gallery_share(int(probes.faces["searches"][place]), scope.photos)
            step.matches += _search(gallery, probes, place, scope, share, step)
        step.matches += _links(layout, probes, place)
    return step if step.searched else None


def _compare_new(
    gallery: Gallery,
    layout: GalleryLayout,
    probes: UnsolvedProbes,
    new: Integers,
    step: _CheckedBatch,
) -> None:
    store, faces, whole = layout.unsolved, probes.faces, index.scope(gallery, {})
    references = {kind: index.templates(gallery, kind, new) for kind in probes.matcher.kinds}
    shares = waiting.later_share(store.totals.compared - faces["since"].astype(int), len(new))
    # Only the rare pair that passes the lowest possible threshold needs a search.
    rates = _rate_for(faces["rate"] * shares, whole.photos)
    passing = probes.reaching(references, probes.least_thresholds(whole.people, rates))
    for place in np.flatnonzero(passing.any(1) & (faces["searches"] > 0)).tolist():
        probes.verify(layout, place)
        rows = new[passing[place]]
        # A subject stands in a search by their best photo, which here must be one of these.
        theirs = (
            row for owner in set(whole.owners[rows].tolist()) for row in layout.by_subject[owner]
        )
        scope = whole.without_photos(sorted(set(theirs) - set(rows.tolist())))
        found = _search(gallery, probes, place, scope, float(shares[place]), step)
        step.matches += [match for match in found if match.photo in rows]
    for row in store.hits_on(new.tolist()):
        hit = store.hits[row]
        if hit.state == HitState.OPEN and hit.face in probes.rows:
            photo = {kind: vectors[new == hit.photo] for kind, vectors in references.items()}
            probe = probes.probe(int(np.searchsorted(probes.rows, hit.face)))
            step.rescored[row] = float(probe.scores(photo)[0])


def _search(
    gallery: Gallery,
    probes: UnsolvedProbes,
    place: int,
    scope: index.Scope,
    share: float,
    step: _CheckedBatch,
) -> list[Match]:
    """An ordinary search, in which each photo may spend that share of the face's rate."""
    rate = float(_rate_for(probes.faces["rate"][place] * share, scope.photos))
    kinds, settings = dict(probes.matcher.named_kinds), SearchSettings(false_alarm_rate=rate)
    leaders, verdict = judge(gallery, probes.probe(place), kinds, scope, settings)
    found = zip(leaders.rows[verdict.above].tolist(), leaders.scores[verdict.above].tolist())
    face = int(probes.rows[place])
    if len(verdict.best) == RUNNERS_UP.stop:
        step.runners_up[face] = float(verdict.best[RUNNERS_UP].mean())
    return [Match(face, photo, -1, score, verdict.threshold or 0) for photo, score in found]


def _links(layout: GalleryLayout, probes: UnsolvedProbes, place: int) -> list[Match]:
    """With the older unsolved faces of other cases, each by its best image."""
    if not place:
        return []
    face, probe, count = int(probes.rows[place]), probes.probe(place), probes.starts[place]
    references = {kind: vectors[:count] for kind, vectors in probes.templates.items()}
    owners = np.repeat(probes.rows[:place], np.diff(probes.starts[: place + 1]))
    scores: Floats = probe.scores(references)
    share = waiting.link_share(int(probes.faces["searches"][place]), face)
    # A pair spends the rates of both, so the lower one holds.
    rates = np.minimum(probes.faces["rate"][:place], probes.faces["rate"][place])
    links, own = [], fold(unsolved.reference_of(layout, face))
    for rate in np.unique(rates).tolist():
        images, verdict = judge_scores(
            probe, scores, references, owners, float(_rate_for(rate * share, place))
        )
        for image in images[verdict.above].tolist():
            other = int(owners[image])
            applies = rates[np.searchsorted(probes.rows, other)] == rate
            if applies and fold(unsolved.reference_of(layout, other)) != own:
                links.append(Match(face, -1, other, float(scores[image]), verdict.threshold or 0))
    return links


def _rate_for(each: ArrayLike, count: int) -> Floats:
    """Of a search of so many, from that of each comparison.

    A search's threshold allows for `LOOK_ALIKES` people even where fewer are enrolled.
    """
    return np.minimum(np.multiply(each, max(count, LOOK_ALIKES)), HIGHEST_RATE)


def _commit(gallery: Gallery, step: _CheckedBatch) -> list[Hit]:
    with gallery.writing() as layout:
        store, totals = layout.unsolved, layout.unsolved.totals
        if totals.turn != step.turn:
            return []
        totals.turn += 1
        totals.checked = max(totals.checked, step.checked)
        totals.compared += step.compared
        for row in step.searched:
            if (face := store.faces[row]).images:
                store.faces[row] = face._replace(
                    since=face.since if face.searches else totals.compared,
                    searches=face.searches + 1,
                    matchers=np.append(step.mark, face.matchers[:-1]),
                    runners_up=-np.inf,
                )
        for row, score in step.runners_up.items():
            if (face := store.faces[row]).matchers[0] == step.mark:
                store.faces[row] = face._replace(runners_up=score)
        for row, score in step.rescored.items():
            if store.hits[row].state == HitState.OPEN:
                hits.rescore(layout, row, score)
        standing = (match for match in step.matches if _stands(layout, match))
        return [hits.read(layout, row) for row in hits.raise_hits(layout, standing)]


def _stands(layout: GalleryLayout, match: Match) -> bool:
    """Whether neither side has been erased since it was compared."""
    faces = layout.unsolved.faces
    if match.photo < 0:
        return bool(faces[match.face].images and faces[match.other].images)
    return bool(faces[match.face].images and layout.photos[match.photo].state == State.ENROLLED)
