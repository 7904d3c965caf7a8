"""Likely duplicates: one photo under two people, or one person under two ids.

Cosines pick out the photos that resemble someone else's. Each of those is then searched for as a
probe is, so a shared handicap makes no duplicate.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from statistics import NormalDist
from typing import Literal, TypeAlias

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from canthus.arrays import Floats, Integers
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.gallery import search
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto, Summary
from canthus.matchers.describer import describer_of
from canthus.matchers.traits import stored_samples
from canthus.progress import Progress, Workflow
from canthus.storage.table import blocks
from canthus.workflows.correct import stored_pixels
from canthus.workflows.search import SearchSettings, rank

MOST_PAIRS = 1000  # of each reason
PREFERRED = ("sface", "deep")  # descriptors, the most accurate first
BLOCK = 2048  # photos compared at a time, with as many others
SAMPLE = 1000  # photos whose pairs show how alike this gallery's strangers are
FEWEST_STRANGERS = 100  # pairs that it takes to show that
LEAST_SIMILARITY = 0.4
MOST_SUSPECTS = 5 * MOST_PAIRS  # pairs that are searched for
FALSE_PAIRS = 20  # allowed for in the whole list, which a person reviews before anything is merged

Pair: TypeAlias = tuple[float, int, int]  # a similarity and two photos' rows


@dataclass(frozen=True)
class Duplicate:
    reason: Literal["same_photo", "same_person"]
    first: StoredPhoto
    second: StoredPhoto
    similarity: float  # the descriptors' cosine
    score: float | None = None  # a search's, for one person


def find_duplicates(engine: Engine, gallery: Gallery) -> Workflow[list[Duplicate]]:
    """Compare every photo with every other. Shared photos come first, then the most alike."""
    yield Progress("Reading templates")
    with gallery.reading():
        summary, owners = gallery.summary(), search.owners(gallery)
        if summary.photos < 2:
            return []
        kind, rows = _best_kind(summary), np.flatnonzero(owners >= 0)
        parts = [
            (rows[b], search.templates(gallery, kind, rows[b])) for b in blocks(len(rows), BLOCK)
        ]
        sample = np.random.default_rng(0).permutation(rows)[:SAMPLE]
        least = _threshold(search.templates(gallery, kind, sample), owners[sample], len(rows))
    best: dict[frozenset[int], Pair] = {}
    steps = [(a, b) for a in range(len(parts)) for b in range(a, len(parts))]
    threads, cores = ThreadpoolController(), joblib.cpu_count()
    for done, (a, b) in enumerate(steps):
        yield Progress("Comparing photos", done, len(steps))
        with threads.limit(limits=cores, user_api="blas"):  # the one product that repays them
            pairs = list(_alike(*parts[a], *parts[b], owners, least))
        for pair in pairs:
            people = frozenset(owners[list(pair[1:])].tolist())
            best[people] = max(pair, best.get(people, pair))
        if len(best) > 2 * MOST_SUSPECTS:
            best = dict(sorted(best.items(), key=lambda item: item[1])[-MOST_SUSPECTS:])
            least = min(best.values())[0]
    suspects = sorted(best.values(), reverse=True)[:MOST_SUSPECTS]
    alike: list[Duplicate] = []
    rate = min(FALSE_PAIRS / summary.subjects, SearchSettings.false_alarm_rate)
    for done, pair in enumerate(suspects):
        yield Progress("Searching for the likely ones", done, len(suspects))
        with gallery.reading():
            alike += _confirmed(engine, gallery, pair, rate)
    with gallery.reading():
        shared = list(islice(_shared_photos(gallery), MOST_PAIRS))
    listed = set(map(_people, shared))
    alike.sort(key=lambda duplicate: -(duplicate.score or 0))
    return shared + [each for each in alike if _people(each) not in listed][:MOST_PAIRS]


def _best_kind(summary: Summary) -> str:
    complete = [kind for kind, count in summary.kinds.items() if count == summary.photos]
    if not complete:
        raise InputError("The photos have no kind of template in common. Rebuild the gallery.")
    preferred = (kind for name in PREFERRED for kind in complete if describer_of(kind) == name)
    return next(preferred, complete[0])


def _threshold(sample: Floats, owners: Integers, count: int) -> float:
    """A similarity that about one photo in a hundred reaches with some stranger's."""
    strangers = (sample @ sample.T)[owners[:, None] < owners]
    if len(strangers) < FEWEST_STRANGERS:
        return LEAST_SIMILARITY
    # Fisher's transform makes cosines nearly normal, and quantiles ignore the duplicates.
    spread = np.arctanh(np.quantile(strangers, [0.1587, 0.5, 0.8413]).clip(-0.999, 0.999))
    deviations = -NormalDist().inv_cdf(0.01 / count)
    reach = spread[1] + deviations * (spread[2] - spread[0]) / 2
    return max(float(np.tanh(reach)), LEAST_SIMILARITY)


def _alike(
    rows: Integers,
    vectors: Floats,
    others: Integers,
    theirs: Floats,
    owners: Integers,
    least: float,
) -> Iterator[Pair]:
    scores = vectors @ theirs.T
    for i in np.flatnonzero(scores.max(1) >= least):
        found = (scores[i] >= least) & (others > rows[i]) & (owners[others] != owners[rows[i]])
        for j in np.flatnonzero(found):
            yield float(scores[i, j]), int(rows[i]), int(others[j])


def _confirmed(engine: Engine, gallery: Gallery, pair: Pair, rate: float) -> Iterator[Duplicate]:
    """The pair, if a search for its first photo among everyone else raises the second's person."""
    scope, rows = search.scope(gallery, {}), np.array(pair[1:])
    if np.isin(rows, scope.left_out).any() or len(set(scope.owners[rows])) == 1:
        return  # they were removed or merged while the photos were being compared
    first, second = search.photos_at(gallery, rows)
    kinds = (kind for kind in engine.kinds if kind in scope.kinds)
    stored = stored_samples({kind: search.templates(gallery, kind, rows[:1]) for kind in kinds})
    probe = stored[0] if stored else engine.sample(stored_pixels(gallery, first.id), first.face)
    settings = SearchSettings(false_alarm_rate=rate)
    result = rank(engine, gallery, [probe], settings, scope.without(int(scope.owners[rows[0]])))
    for candidate in result.candidates:
        if candidate.above_threshold and candidate.subject_id == second.subject_id:
            yield Duplicate("same_person", first, second, pair[0], candidate.score)


def _shared_photos(gallery: Gallery) -> Iterator[Duplicate]:
    """Two people of one group photo, each with their own face, are no duplicates."""
    for rows in search.same_bytes(gallery):
        for first, second in combinations(search.photos_at(gallery, rows), 2):
            apart = np.linalg.norm(first.face.eyes.mean(0) - second.face.eyes.mean(0))
            if first.subject_id != second.subject_id and apart <= first.face.box[2] / 3:
                yield Duplicate("same_photo", first, second, 1.0)


def _people(duplicate: Duplicate) -> frozenset[str]:
    return frozenset((duplicate.first.subject_id, duplicate.second.subject_id))
