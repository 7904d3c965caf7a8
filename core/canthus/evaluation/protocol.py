"""What an evaluation compares: labelled photos, pairs of them, and the folds of those pairs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from canthus.arrays import Booleans, Integers
from canthus.errors import InputError

FOLDS = 10
# The pairs of a folder grow with the square of its size, so each kind is a seeded sample.
SAME_PAIRS = 30_000
DIFFERENT_PAIRS = 50_000  # within folds, and as many again across them


@dataclass(frozen=True, eq=False)
class Protocol:
    photos: tuple[Path, ...]  # each once
    people: tuple[str, ...]  # who each photo shows
    pairs: Integers  # (P, 2) indices into `photos`
    folds: Integers  # (P,) from 0; a pair in fold -1 counts in the curves but not in accuracy
    refit: bool = False  # the folds are a pair list's own, so models are trained on them

    @cached_property
    def person(self) -> Integers:
        """(photos,) a number for each photo's person."""
        return np.unique(self.people, return_inverse=True)[1]

    @cached_property
    def same(self) -> Booleans:
        """(P,) whether a pair shows one person."""
        return np.asarray(np.equal(*self.person[self.pairs.T]))

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    def training(self, fold: int) -> Booleans:
        """(P,) the pairs that may train a model for a fold: those with none of its people."""
        people = self.person[self.pairs]
        return np.asarray(~np.isin(people, people[self.folds == fold]).any(axis=1))

    def trainable(self, found: Booleans, among: Booleans | None = None) -> Booleans:
        """(P,) the pairs, of all or of `among`, where a face was `found` in both photos."""
        usable = np.all(found[self.pairs], axis=1) & (True if among is None else among)
        if len(np.unique(self.same[usable])) < 2:
            raise InputError(
                "Training needs pairs of one person and pairs of two, with faces found, and with "
                "none of the people under test. This set of photos leaves none."
            )
        return np.asarray(usable)

    @cached_property
    def references(self) -> Integers:
        """For ranking: the first photo of each person, in the order of `person`'s numbers."""
        return np.unique(self.person, return_index=True)[1]

    @cached_property
    def probes(self) -> Integers:
        """For ranking: all the other photos."""
        return np.setdiff1d(np.arange(len(self.photos)), self.references)


def labelled_protocol(photos: Sequence[Path], people: Sequence[str]) -> Protocol:
    """Pair up labelled photos, in up to ten folds that share no person."""
    random = np.random.default_rng(0)
    fold_of = _deal(Counter(people), random)
    order = sorted(range(len(photos)), key=lambda i: (fold_of[people[i]], people[i], photos[i]))
    names = tuple(people[i] for i in order)
    fold = np.array([fold_of[name] for name in names])
    # Photos now run by fold and by person, so each photo's partners of a kind are one range.
    index = np.arange(len(names))
    firsts = np.flatnonzero([i == 0 or names[i] != names[i - 1] for i in range(len(names))])
    sizes = np.diff(firsts, append=len(names))
    person_end = np.repeat(firsts + sizes, sizes)
    fold_end = np.searchsorted(fold, fold, side="right")
    # An even share each, or one much photographed person would decide the result.
    share = max(1, SAME_PAIRS // int(np.sum(sizes > 1)))
    groups = [own for own in np.split(index, firsts[1:]) if len(own) > 1]
    drawn = [_draw(own, own + 1, person_end[own], share, random) for own in groups]
    drawn.append(_draw(index, person_end, fold_end, DIFFERENT_PAIRS, random))
    drawn.append(_draw(index, fold_end, np.full_like(index, len(index)), DIFFERENT_PAIRS, random))
    pairs = np.concatenate(drawn)
    first, second = fold[pairs.T]
    folds = np.where(first == second, first, -1)
    return Protocol(tuple(photos[i] for i in order), names, pairs, folds)


def _deal(photo_counts: Counter[str], random: np.random.Generator) -> dict[str, int]:
    """Each person's fold. Every fold gets two people, and one of them has two photos."""
    repeated = sum(count > 1 for count in photo_counts.values())
    if len(photo_counts) < 2 or not repeated:
        raise InputError(
            "An evaluation needs at least two people, and two photos of one of them. "
            f"People found: {len(photo_counts):,}; with two photos or more: {repeated:,}. "
            "Give each person a sub-folder of their own."
        )
    folds = min(FOLDS, repeated, len(photo_counts) // 2)
    names = sorted(photo_counts)
    random.shuffle(names)
    names.sort(key=lambda name: -photo_counts[name])
    return {name: place % folds for place, name in enumerate(names)}


def _draw(
    photos: Integers, starts: Integers, stops: Integers, limit: int, random: np.random.Generator
) -> Integers:
    """At most `limit` of the pairs (photos[i], j) with starts[i] <= j < stops[i], never listed."""
    ends = np.cumsum(stops - starts)
    chosen = np.sort(random.choice(int(ends[-1]), min(limit, int(ends[-1])), replace=False))
    row = np.searchsorted(ends, chosen, side="right")
    return np.column_stack([photos[row], stops[row] - (ends[row] - chosen)])
