"""What a search reads. A row is a photo's place, and R counts those of removed photos too.

Make the calls of one search inside `with gallery.reading()`, so that they agree on the rows.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Booleans, Floats, Integers
from canthus.errors import GalleryError
from canthus.gallery import photos
from canthus.gallery.browse import matching
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import Layout, State
from canthus.gallery.records import StoredPhoto
from canthus.storage.damage import DamageError
from canthus.storage.table import Column, blocks

MOST_HELD = 200_000_000  # bytes of one kind's codes that are kept in memory
SCAN_BLOCK = 1 << 18  # values widened at a time, which then stay in the processor's cache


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
        return _counted(_mirrored(gallery, layout, kind, "scales") > 0, layout.totals.kinds[kind])


def scan(gallery: Gallery, kind: str, queries: Floats) -> Floats:
    """(Q, D) -> (Q, R) dot products, to about 0.001, and minus infinity where not `holding`."""
    with gallery.reading() as layout:
        scores = np.empty((len(queries), len(layout.photos)), np.float32)
        if kind in layout.totals.kinds:
            queries = np.asarray(queries, np.float32)
            size = layout.shelf(kind).size
            widened = np.empty((max(SCAN_BLOCK // size, 1), size), np.float32)
            for start, codes in _codes(gallery, layout, kind, len(widened)):
                block = widened[: len(codes)]
                block[:] = codes
                np.matmul(queries, block.T, out=scores[:, start : start + len(block)])
            scores *= _mirrored(gallery, layout, kind, "scales")
        np.copyto(scores, -np.inf, where=~holding(gallery, kind))
        return scores


def templates(gallery: Gallery, kind: str, rows: Integers) -> Floats:
    """(n,) -> (n, D), exactly as they were stored."""
    with gallery.reading() as layout:
        rows = np.asarray(rows, int)
        if kind not in layout.totals.kinds or not holding(gallery, kind)[rows].all():
            raise GalleryError(f"Some photos have no template of {kind}. Rebuild the gallery.")
        return np.ascontiguousarray(layout.shelf(kind).vectors.take(rows)["vector"])


def photos_at(gallery: Gallery, rows: Integers) -> list[StoredPhoto]:
    with gallery.reading() as layout:
        return [photos.read(layout, int(row)) for row in rows]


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
    gallery: Gallery, layout: Layout, kind: str, step: int
) -> Iterator[tuple[int, NDArray[Any]]]:
    """Blocks of rows and where each starts: from memory, or from the file if they are too many."""
    shelf, count = layout.shelf(kind), len(layout.photos)
    held = _mirrored(gallery, layout, kind, "codes") if count * shelf.size <= MOST_HELD else None
    for start in range(0, count, step):
        rows = min(step, count - start)
        yield start, shelf.codes.read(start, rows) if held is None else held[start : start + rows]


def _counted(mask: Booleans, expected: int) -> Booleans:
    """A sector of zeros looks like erased rows, and would drop people from searches unnoticed."""
    if np.count_nonzero(mask) != expected:
        raise DamageError("its photos or templates are not as many as it says")
    return mask


def _mirrored(gallery: Gallery, layout: Layout, kind: str, name: str) -> NDArray[Any]:
    def load(layout: Layout, rows: Integers) -> NDArray[Any]:
        column: Column = getattr(layout.shelf(kind), name)
        return column.take(rows)

    return gallery.mirrors.get(layout, "photos", (name, kind), load)
