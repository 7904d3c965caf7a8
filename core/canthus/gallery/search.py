"""What a search reads. A row is a photo's place, and R counts those of removed photos too.

Make the calls of one search inside `with gallery.reading()`, so that they agree on the rows.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Booleans, Floats, Integers
from canthus.errors import GalleryError
from canthus.gallery import photos
from canthus.gallery.browse import matching
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.records import StoredPhoto
from canthus.storage.damage import DamageError
from canthus.storage.table import Column, blocks

MOST_HELD = 200_000_000  # bytes of one kind's codes that are kept in memory
MOST_EXACT = 1 << 23  # values of one kind that are kept in memory as they were stored
SCAN_BLOCK = 1 << 18  # values widened at a time, which then stay in the processor's cache
# Photos. Fewer are scanned in 3 ms without the compiled loop, which takes half a second to load.
LEAST_COMPILED = 30_000
SAMPLED = 64  # one score in so many gives a first bound on the highest


@dataclass(frozen=True, eq=False)
class Scope:
    """What a search covers."""

    left_out: Integers  # the rows that are not `eligible`
    owners: Integers  # (R,), as from `owners`, but only valid for the other rows
    people: int
    photos: int
    kinds: frozenset[str]  # those that every one of the photos has

    def without(self, subject: int) -> "Scope":
        """Without the photos of the subject in that row, who must be in this scope."""
        left_out = np.union1d(self.left_out, np.flatnonzero(self.owners == subject))
        photos = len(self.owners) - len(left_out)
        return replace(self, left_out=left_out, people=self.people - 1, photos=photos)

    def without_photos(self, rows: Sequence[int]) -> "Scope":
        """Without the photos in those rows, whose subject must keep another."""
        left_out = np.union1d(self.left_out, np.array(rows, int))
        return replace(self, left_out=left_out, photos=len(self.owners) - len(left_out))


def scope(gallery: Gallery, where: Mapping[str, str]) -> Scope:
    def derive() -> Scope:
        mask, subjects = eligible(gallery, where), gallery.photo_column("subject")
        people = int(np.count_nonzero(np.bincount(subjects[mask].astype(int))))
        kinds = (kind for kind in layout.totals.kinds if holding(gallery, kind)[mask].all())
        return Scope(np.flatnonzero(~mask), subjects, people, int(mask.sum()), frozenset(kinds))

    with gallery.reading() as layout:
        return gallery.column_cache.derived(layout, ("scope", *where.items()), derive)


def eligible(gallery: Gallery, where: Mapping[str, str] | None = None) -> Booleans:
    """(R,): the enrolled photos, of the subjects whose fields have those values."""
    with gallery.reading() as layout:
        enrolled = _counted(gallery.photo_column("state") == State.ENROLLED, layout.totals.photos)
        if where:
            enrolled &= matching(gallery, where)[gallery.photo_column("subject")]
        return enrolled


def owners(gallery: Gallery) -> Integers:
    """(R,): the subject's row for each enrolled photo, and -1 for the rest."""
    with gallery.reading():
        return np.where(eligible(gallery), gallery.photo_column("subject").astype(int), -1)


def holding(gallery: Gallery, kind: str) -> Booleans:
    """(R,): the photos that have a template of that kind. Mid-rebuild, some do not."""
    with gallery.reading() as layout:
        if kind not in layout.totals.kinds:
            return np.zeros(len(layout.photos), bool)

        def derive() -> Booleans:
            held = _cached(gallery, layout, kind, "scales") > 0
            held.flags.writeable = False
            return _counted(held, layout.totals.kinds[kind])

        return gallery.column_cache.derived(layout, ("holding", kind), derive)


def scan(gallery: Gallery, kind: str, queries: Floats) -> Floats:
    """(Q, D) -> (Q, R) dot products, to about 0.001, and minus infinity where not `holding`."""
    with gallery.reading() as layout:
        scores = np.empty((len(queries), len(layout.photos)), np.float32)
        if kind in layout.totals.kinds:
            queries = np.ascontiguousarray(queries, np.float32)
            if queries.shape[1] != layout.store(kind).size:
                raise ValueError(f"{kind} does not have {queries.shape[1]} values")
            compiled = len(queries) == 1 and len(layout.photos) >= LEAST_COMPILED
            for start, codes in _codes(gallery, layout, kind):
                _multiply(queries, codes, scores[:, start : start + len(codes)], compiled)
            scores *= _cached(gallery, layout, kind, "scales")
        scores[:, np.flatnonzero(~holding(gallery, kind))] = -np.inf
        return scores


def highest(scores: Floats, count: int) -> Integers:
    """The rows of the `count` highest of (R,) scores, in the rows' order."""
    sample = scores[::SAMPLED]
    bound = np.partition(sample, -count)[-count] if len(sample) > count else -np.inf
    rows = np.flatnonzero(scores >= bound)
    return np.sort(rows[np.argpartition(scores[rows], -count)[-count:]])


def templates(gallery: Gallery, kind: str, rows: Integers) -> Floats:
    """(n,) -> (n, D), exactly as they were stored."""
    with gallery.reading() as layout:
        rows = np.asarray(rows, int)
        if kind not in layout.totals.kinds or not holding(gallery, kind)[rows].all():
            raise GalleryError(f"Some photos have no template of {kind}. Rebuild the gallery.")
        store = layout.store(kind)
        fits = len(layout.photos) * store.size <= MOST_EXACT
        if not (fits and gallery.column_cache.repays(kind, len(rows), len(layout.photos))):
            return np.ascontiguousarray(store.vectors.take(rows)["vector"])
        held = _cached(gallery, layout, kind, "vectors.column")[rows]
        return np.ascontiguousarray(store.vectors.verified(rows, held)["vector"])


def photos_at(gallery: Gallery, rows: Integers) -> list[StoredPhoto]:
    with gallery.reading() as layout:
        return photos.read_all(layout, np.asarray(rows, int))


def same_bytes(gallery: Gallery) -> list[Integers]:
    """The groups of rows whose enrolled photos are the same file."""
    with gallery.reading() as layout:
        rows = np.flatnonzero(eligible(gallery))
        hashes = np.empty(len(rows), "S64")
        for block in blocks(len(rows)):
            hashes[block] = layout.photos.take(rows[block])["sha256"]
    order = np.argsort(hashes, stable=True)
    _, starts, counts = np.unique(hashes[order], return_index=True, return_counts=True)
    several = counts > 1
    return [rows[order[start : start + n]] for start, n in zip(starts[several], counts[several])]


def _codes(
    gallery: Gallery, layout: GalleryLayout, kind: str
) -> Iterator[tuple[int, NDArray[Any]]]:
    """Blocks of rows and where each starts: from memory, or from the file if they are too many."""
    store, count = layout.store(kind), len(layout.photos)
    if count * store.size <= MOST_HELD:
        yield 0, _cached(gallery, layout, kind, "codes")
    else:
        for rows in blocks(count):
            yield rows[0], store.codes.take(rows)


def _multiply(queries: Floats, codes: NDArray[np.int8], products: Floats, compiled: bool) -> None:
    """(Q, D) with (n, D), into (Q, n). The compiled loop takes one query."""
    if compiled:
        from canthus.gallery.scan_loop import dot_codes

        dot_codes(queries[0], codes, products[0])
    else:
        step = max(SCAN_BLOCK // codes.shape[1], 1)
        for start in range(0, len(codes), step):
            block = np.s_[start : start + step]
            np.matmul(queries, codes[block].astype(np.float32).T, out=products[:, block])


def _counted(mask: Booleans, expected: int) -> Booleans:
    """A sector of zeros looks like erased rows, and would drop people from searches unnoticed."""
    if np.count_nonzero(mask) != expected:
        raise DamageError("its photos or templates are not as many as it says")
    return mask


def _cached(gallery: Gallery, layout: GalleryLayout, kind: str, name: str) -> NDArray[Any]:
    def load(layout: GalleryLayout, rows: Integers) -> NDArray[Any]:
        column: Column = attrgetter(name)(layout.store(kind))
        return column.take(rows)

    return gallery.column_cache.get(layout, "photos", (name, kind), load)
