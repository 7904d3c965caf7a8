"""The part of `check` that verifies unsolved faces and their hits."""

import hashlib
from collections import Counter
from collections.abc import Iterator

import numpy as np

from canthus.arrays import Integers
from canthus.gallery.layout import GalleryLayout, State, unsolved_id
from canthus.storage.heap import PIECE, Heap, Span, as_json
from canthus.storage.table import blocks


def unsolved_problems(layout: GalleryLayout, logged: Integers) -> Iterator[str]:
    """`logged` is the tag that the log gives each row, or -1. It raises `DamageError` too."""
    store, used = layout.unsolved, Counter[Heap]()

    def value(heap: Heap, span: Span) -> bytes:
        data = heap[span]
        used[heap] += len(data) - data.count(0)
        return data

    faces = store.whole(store.faces)
    living, owned = faces["images"] > 0, np.zeros(len(store.images), bool)
    for row in np.flatnonzero(np.where(living, faces["tag"].astype(int), -1) != logged).tolist():
        yield f"Row {row} of the unsolved faces disagrees with the log."
    for row in np.flatnonzero(living).tolist():
        face = store.faces[row]
        value(store.text, face.text)
        owned[face.first : face.first + face.images] = True
        for image in store.images.rows(np.arange(face.first, face.first + face.images)):
            value(store.files, image.thumbnail)
            digest = hashlib.sha256(value(store.files, image.original)).hexdigest()
            if digest.encode() != image.sha256:
                yield f"Unsolved face {unsolved_id(row, face.tag)}: an image's SHA-256 has changed."
    if living.sum() != store.totals.faces:
        yield "The count of unsolved faces is wrong."
    left = store.whole(store.images)["sha256"] != b""
    for kind in store.totals.sizes:
        for rows in blocks(len(owned)):
            left[rows] |= store.templates(kind, rows).any(1)
    if (left != owned).any():
        yield "An image or a template of an unsolved face is missing, or was not erased."
    for hit in store.hits.rows(np.arange(len(store.hits))):
        if hit.state and not (
            store.faces[hit.face].images
            and (
                store.faces[hit.other].images
                if hit.photo < 0
                else layout.photos[hit.photo].state == State.ENROLLED
            )
        ):
            yield "A hit points to a face or a photo that is not there."
    used[store.text] += len(as_json(vars(store.totals)))
    for heap in (store.text, store.files):
        pieces = (heap.column.read(start, PIECE) for start in range(0, heap.column.length, PIECE))
        if sum(map(np.count_nonzero, pieces)) != used[heap]:
            yield f"Erased room in the dataset {heap.column.name} is not blank."
