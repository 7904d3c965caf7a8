"""A gallery's unsolved faces as probes, with templates of the present models."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Booleans, Floats, Integers
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.gallery import unsolved
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout
from canthus.gallery.unsolved_store import UnsolvedStore
from canthus.matchers.allowance import least_allowance
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.threshold import LOOK_ALIKES, SIZES
from canthus.matchers.traits import is_traits, stored_samples
from canthus.progress import Progress, Workflow
from canthus.storage.damage import DamageError
from canthus.storage.table import blocks

IMAGES_AT_ONCE = 1024  # so that a block's arrays stay in the processor's cache
PHOTOS_AT_ONCE = 32  # whose allowances are worked out together
# The runners-up fall when people are erased. So what a face remembers of them counts only up to the
# score that look-alikes reach with this chance.
REMEMBERED_UP_TO = 0.03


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
    def load(cls, layout: GalleryLayout, matcher: Matcher, verify: bool = True) -> "UnsolvedProbes":
        """Without any face that lacks a template that the matcher needs.

        To sift many faces quickly, leave out `verify`, and call the method for those that remain.
        """
        store = layout.unsolved
        faces, weights = store.whole(store.faces), store.whole(store.images)["weight"]
        living, every = np.flatnonzero(faces["images"]), np.arange(len(weights))
        templates = {
            kind: store.templates(kind, every, verify=verify or is_traits(kind))
            for kind in matcher.named_kinds.values()
        }
        images = np.flatnonzero(weights)
        owners = living[np.searchsorted(faces["first"][living], images, "right") - 1]
        complete = np.all([each[:, :8].any(1) for each in templates.values()], axis=0)[images]
        usable = ~np.isin(owners, owners[~complete])
        images = images[usable]
        rows, starts = np.unique(owners[usable], return_index=True)
        if len(images) < len(every):
            templates = {kind: vectors[images] for kind, vectors in templates.items()}
        starts = np.append(starts, len(images))
        return cls(matcher, rows, faces[rows], starts, weights[images], templates)

    def verify(self, layout: GalleryLayout, place: int) -> None:
        face = self.faces[place]
        for kind in self.templates:
            layout.unsolved.templates(kind, np.arange(face["images"]) + face["first"])

    @cached_property
    def samples(self) -> list[Sample]:
        return stored_samples(self.templates) or []

    def probe(self, place: int) -> ProbeSet:
        own = np.s_[self.starts[place] : self.starts[place + 1]]
        return ProbeSet(self.matcher, tuple(self.samples[own]), self.weights[own])

    def reaching(self, references: Templates, lines: Floats) -> Booleans:
        """(F, M): the pairs whose score may pass that face's line. No other pair's does.

        The allowance takes most of a score's time, so it is left out until few pairs remain.
        """
        matcher, samples = self.matcher, self.samples
        pieces = (samples[rows[0] : rows[-1] + 1] for rows in blocks(len(samples), IMAGES_AT_ONCE))
        scores = np.vstack([matcher.scorer.score(piece, references) for piece in pieces])
        scores -= least_allowance(matcher.allowance) * matcher.scorer.standardized
        near = self._at_most(scores) > lines[:, None]
        for photos in blocks(scores.shape[1], PHOTOS_AT_ONCE):
            chosen = np.repeat(near[:, photos].any(1), np.diff(self.starts))
            if len(images := np.flatnonzero(chosen)):
                held = {kind: vectors[photos] for kind, vectors in references.items()}
                scores[np.ix_(images, photos)] = matcher.score([samples[n] for n in images], held)
        return np.asarray(self._at_most(scores) > lines[:, None])

    def least_thresholds(self, people: int, rates: Floats) -> Floats:
        """(F,): no search of so many people, at each face's rate, has a lower threshold."""
        own = self.faces["matchers"][:, 0] == mark_of(self.matcher)
        runners_up = np.where(own & (people >= SIZES[0]), self.faces["runners_up"], -np.inf)
        sizes, conditions = np.diff(self.starts), np.array([x.condition for x in self.samples])
        rates, runners_up = np.repeat(rates, sizes), np.repeat(runners_up, sizes)
        lines = np.full(len(conditions), np.inf)
        for condition in np.unique(conditions).tolist():
            if strangers := self.matcher.strangers(condition):
                theirs = conditions == condition
                behind = np.minimum(runners_up[theirs], strangers.floor(1, REMEMBERED_UP_TO))
                lines[theirs] = np.maximum(
                    strangers.floor(LOOK_ALIKES, rates[theirs]),
                    behind + strangers.margin(people, rates[theirs]),
                )
        return np.minimum.reduceat(lines, self.starts[:-1])

    def _at_most(self, scores: Floats) -> Floats:
        """(I, M) -> (F, M). A set scores its images' weighted sum, or less than its best image."""
        if len(scores) == len(self.rows):
            return scores
        together = np.add.reduceat(scores * self.weights[:, None], self.starts[:-1])
        return np.asarray(np.maximum(together, np.maximum.reduceat(scores, self.starts[:-1])))


def mark_of(matcher: Matcher) -> int:
    """What stands for its version in a face's row. It is never 0."""
    return zlib.crc32(matcher.version.encode()) or 1


def unsearched(store: UnsolvedStore, matcher: Matcher) -> Integers:
    """The rows of the faces with which this matcher has not searched the whole gallery."""
    faces = store.whole(store.faces, verify=False)
    return np.flatnonzero((faces["images"] > 0) & (faces["matchers"] != mark_of(matcher)).all(1))


def complete_templates(engine: Engine, gallery: Gallery, matcher: Matcher) -> Workflow[list[str]]:
    """Make the templates that new models need, and drop those that nothing uses any more.

    Returns a sentence for each face whose templates could not be made.
    """
    with gallery.reading() as layout:
        store, problems = layout.unsolved, []
        # Finding out reads every template, which an ordinary import must not wait for.
        known = set(matcher.named_kinds.values()) <= store.totals.sizes.keys()
        settled = known and not len(unsearched(store, matcher))
        lacking = [] if settled else _lacking(layout, engine.kinds)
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
