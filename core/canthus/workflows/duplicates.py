"""Likely duplicates: one photo under two people, or one person under two ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from statistics import NormalDist
from typing import Literal, TypeAlias

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

from canthus.arrays import Floats, Integers
from canthus.errors import InputError
from canthus.gallery import search
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto, Summary
from canthus.progress import Progress, Workflow
from canthus.storage.table import blocks

MOST_PAIRS = 1000  # of each reason
PREFERRED = ("sface", "deep")  # descriptors, the most accurate first
BLOCK = 2048  # photos compared at a time, with as many others
SAMPLE = 1000  # photos whose pairs show how alike this gallery's strangers are
FEWEST_STRANGERS = 100  # pairs that it takes to show that
LEAST_SIMILARITY = 0.45
MARGIN = 0.5  # standard deviations, since look-alikes are commoner than a normal curve says

Pair: TypeAlias = tuple[float, int, int]  # a similarity and two photos' rows


@dataclass(frozen=True)
class Duplicate:
    reason: Literal["same_photo", "same_person"]
    first: StoredPhoto
    second: StoredPhoto
    similarity: float


def find_duplicates(gallery: Gallery) -> Workflow[list[Duplicate]]:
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
        if len(best) > 2 * MOST_PAIRS:
            best = dict(sorted(best.items(), key=lambda item: item[1])[-MOST_PAIRS:])
            least = min(best.values())[0]
    with gallery.reading():
        shared = list(islice(_shared_photos(gallery), MOST_PAIRS))
        alike = _still_apart(gallery, sorted(best.values(), reverse=True)[:MOST_PAIRS])
        listed = set(map(_people, shared))
        return shared + [duplicate for duplicate in alike if _people(duplicate) not in listed]


def _best_kind(summary: Summary) -> str:
    complete = [kind for kind, count in summary.kinds.items() if count == summary.photos]
    if not complete:
        raise InputError("The photos have no kind of template in common. Rebuild the gallery.")
    preferred = (kind for name in PREFERRED for kind in complete if kind.rpartition("-")[0] == name)
    return next(preferred, complete[0])


def _threshold(sample: Floats, owners: Integers, count: int) -> float:
    """A similarity that hardly any of all the pairs of strangers will reach."""
    strangers = (sample @ sample.T)[owners[:, None] < owners]
    if len(strangers) < FEWEST_STRANGERS:
        return LEAST_SIMILARITY
    # Fisher's transform makes cosines nearly normal, and quantiles ignore the duplicates.
    spread = np.arctanh(np.quantile(strangers, [0.1587, 0.5, 0.8413]).clip(-0.999, 0.999))
    deviations = MARGIN - NormalDist().inv_cdf(2 / count**2)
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


def _still_apart(gallery: Gallery, pairs: list[Pair]) -> Iterator[Duplicate]:
    """Without those that were removed or merged while the photos were being compared."""
    owners = search.owners(gallery)
    for similarity, a, b in pairs:
        if owners[a] != owners[b] and min(owners[a], owners[b]) >= 0:
            first, second = search.photos_at(gallery, np.array([a, b]))
            yield Duplicate("same_person", first, second, similarity)


def _shared_photos(gallery: Gallery) -> Iterator[Duplicate]:
    """Two people of one group photo, each with their own face, are no duplicates."""
    for rows in search.same_bytes(gallery):
        for first, second in combinations(search.photos_at(gallery, rows), 2):
            apart = np.linalg.norm(first.face.eyes.mean(0) - second.face.eyes.mean(0))
            if first.subject_id != second.subject_id and apart <= first.face.box[2] / 3:
                yield Duplicate("same_photo", first, second, 1.0)


def _people(duplicate: Duplicate) -> frozenset[str]:
    return frozenset((duplicate.first.subject_id, duplicate.second.subject_id))
