"""Kinds of template come and go as the models change."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.gallery import photos
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.gallery.search import eligible, holding
from canthus.progress import Progress, Workflow
from canthus.storage.table import BLOCK


def lacking(gallery: Gallery, kinds: Iterable[str]) -> Integers:
    """The rows of the enrolled photos that lack any of those kinds."""
    with gallery.reading():
        complete = np.all([holding(gallery, kind) for kind in kinds], axis=0)
        return np.flatnonzero(eligible(gallery) & ~complete)


def put_templates(
    gallery: Gallery, batch: Sequence[tuple[StoredPhoto, Mapping[str, Floats]]]
) -> None:
    """Store templates made from these photos' faces, unless one has changed or gone since."""
    with gallery.writing() as layout:
        current = [
            (row, templates)
            for photo, templates in batch
            if (row := photos.lookup(layout, photo.id)) is not None
            and np.array_equal(layout.faces[row].points, photo.face.points)
        ]
        if current:
            photos.store_templates(layout, current)
            layout.log.add("rebuild")


def drop_kind(gallery: Gallery, kind: str) -> Workflow[None]:
    """Overwrite a kind's templates before freeing their room, where no erasure would find them."""
    while kind in gallery.summary().kinds:
        rows = np.flatnonzero(holding(gallery, kind))
        for start in range(0, len(rows), BLOCK):
            yield Progress("Removing old templates", start, len(rows))
            with gallery.writing() as layout:
                if kind not in layout.totals.kinds:  # another writer has finished the job
                    return
                layout.totals.kinds[kind] -= layout.store(kind).wipe(rows[start : start + BLOCK])
                layout.log.add("drop templates")
        with gallery.writing() as layout:
            store = kind in layout.totals.kinds and layout.store(kind)
            if store and not store.scales.read(0, len(layout.photos)).any():
                layout.remove_store(kind)
                layout.log.add("drop templates")
