"""A gallery's unsolved faces as probes, with templates of the present models."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.gallery import unsolved
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.traits import stored_samples
from canthus.progress import Progress, Workflow
from canthus.storage.damage import DamageError

PAIRS_AT_ONCE = 1 << 17  # so that the arrays of a block of scores stay in the processor's cache


@dataclass(frozen=True, eq=False)
class UnsolvedProbes:
    """F faces, with the I images that have a weight. Each face's images follow one another."""

    matcher: Matcher
    rows: Integers  # (F,)
    faces: NDArray[Any]  # (F,): their stored rows
    starts: Integers  # (F + 1,): where each one's images begin
    weights: Floats  # (I,)
    templates: Templates  # (I, D)

    @classmethod
    def load(cls, layout: GalleryLayout, matcher: Matcher) -> "UnsolvedProbes":
        """Without any face that lacks a template that the matcher needs."""
        store = layout.unsolved
        faces, weights = store.whole(store.faces), store.whole(store.images)["weight"]
        living, every = np.flatnonzero(faces["images"]), np.arange(len(weights))
        templates = {kind: store.templates(kind, every) for kind in matcher.named_kinds.values()}
        images = np.flatnonzero(weights)
        owners = living[np.searchsorted(faces["first"][living], images, "right") - 1]
        complete = np.all([vectors.any(1) for vectors in templates.values()], axis=0)[images]
        usable = ~np.isin(owners, owners[~complete])
        images = images[usable]
        rows, starts = np.unique(owners[usable], return_index=True)
        if len(images) < len(every):
            templates = {kind: vectors[images] for kind, vectors in templates.items()}
        starts = np.append(starts, len(images))
        return cls(matcher, rows, faces[rows], starts, weights[images], templates)

    @cached_property
    def samples(self) -> list[Sample]:
        return stored_samples(self.templates) or []

    def probe(self, place: int) -> ProbeSet:
        own = np.s_[self.starts[place] : self.starts[place + 1]]
        return ProbeSet(self.matcher, tuple(self.samples[own]), self.weights[own])

    def scores(self, references: Templates) -> Floats:
        """(F, M)."""
        count = len(next(iter(references.values())))
        step = max(PAIRS_AT_ONCE // count, 1)
        blocks = (self.samples[start : start + step] for start in range(0, len(self.weights), step))
        scores = np.vstack([self.matcher.score(block, references) for block in blocks])
        if len(scores) == len(self.rows):
            return scores * self.weights[:, None]
        return np.add.reduceat(scores * self.weights[:, None], self.starts[:-1])

    def floors(self, comparisons: float, rates: Floats) -> Floats:
        """(F,): what the best of so many look-alikes reaches at each face's rate."""
        floors, alike = np.full(len(rates), np.inf), dict[object, list[int]]()
        for place, (start, stop) in enumerate(pairwise(self.starts.tolist())):
            key = self.samples[start].condition if stop == start + 1 else place
            alike.setdefault(key, []).append(place)
        for places in alike.values():
            if strangers := self.probe(places[0]).strangers():
                floors[places] = strangers.floor(comparisons, rates[places])
        return floors


def mark_of(matcher: Matcher) -> int:
    """What stands for its version in a face's row. It is never 0."""
    return zlib.crc32(matcher.version.encode()) or 1


def unsearched(faces: NDArray[Any], matcher: Matcher) -> Integers:
    """The rows of the faces with which this matcher has not searched the whole gallery."""
    return np.flatnonzero((faces["images"] > 0) & (faces["matchers"] != mark_of(matcher)).all(1))


def complete_templates(engine: Engine, gallery: Gallery) -> Workflow[list[str]]:
    """Make the templates that new models need, and drop those that nothing uses any more.

    Returns a sentence for each face whose templates could not be made.
    """
    with gallery.reading() as layout:
        lacking, problems = _lacking(layout, engine.kinds), []
    for done, identifier in enumerate(lacking):
        yield Progress("Describing the unsolved faces", done, len(lacking))
        try:
            made = [
                engine.templates(unsolved.unsolved_photo(gallery, identifier, n).pixels, image.face)
                for n, image in enumerate(unsolved.unsolved_face(gallery, identifier).images)
            ]
        except (InputError, DamageError) as error:
            problems.append(f"The unsolved face {identifier} cannot be compared. {error}")
            continue
        with gallery.writing() as layout:
            if (row := unsolved.lookup(layout, identifier)) is not None:
                for image, templates in enumerate(made, layout.unsolved.faces[row].first):
                    layout.unsolved.put_templates(image, templates)
    if not problems:
        _drop_unused(gallery, engine.kinds)
    return problems


def _lacking(layout: GalleryLayout, kinds: tuple[str, ...]) -> list[str]:
    store = layout.unsolved
    faces, every = store.whole(store.faces), np.arange(len(store.images))
    complete = np.all([store.templates(kind, every).any(1) for kind in kinds], axis=0)
    before = np.append(0, np.cumsum(complete))
    held = before[faces["first"] + faces["images"]] - before[faces["first"]]
    return [unsolved.id_of(layout, row) for row in np.flatnonzero(held < faces["images"]).tolist()]


def _drop_unused(gallery: Gallery, kinds: tuple[str, ...]) -> None:
    """Zeros are written first, since no erasure would find the room that a dataset leaves."""
    with gallery.reading() as layout:
        unused = layout.unsolved.totals.sizes.keys() - {*kinds, *layout.totals.kinds}
    for kind in unused:
        with gallery.writing() as layout:
            if kind in layout.unsolved.totals.sizes:
                layout.unsolved.wipe_templates(kind, range(len(layout.unsolved.images)))
        with gallery.writing() as layout:
            store = layout.unsolved
            every = np.arange(len(store.images))
            if kind in store.totals.sizes and not store.templates(kind, every).any():
                store.remove_kind(kind)
