"""One part of a laboratory's people, described: a reference for each, and their other photos."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from canthus.arrays import Integers
from canthus.face.quality import Condition
from canthus.matchers.probe_set import why_unsuitable
from canthus.matchers.sample import Sample, Templates, stack

# One photo as it is, under "clean", and with each simulated handicap. None: no face was found.
Variants: TypeAlias = Mapping[Condition, Sample | None]


@dataclass(frozen=True, eq=False)
class Probes:
    """Those that a search would accept. The others count only in `failed`."""

    samples: list[Sample]
    people: Integers  # the place of each one's reference
    failed: Integers  # the same, for the photos that gave no face or an unsuitable one


@dataclass(frozen=True, eq=False)
class LabelledFaces:
    people: Sequence[Sequence[Variants]]  # each one's first photo has a suitable face

    @classmethod
    def of(cls, people: Iterable[Sequence[Variants]]) -> "LabelledFaces":
        """A person's first usable photo is the reference. Its copies would flatter, and go."""
        kept = []
        for photos in people:
            if first := next((each for each in photos if usable(each["clean"])), None):
                others = (x for x in photos if x is not first and not _copies(x, first))
                kept.append([first, *others])
        return cls(kept)

    @cached_property
    def references(self) -> list[Sample]:
        return [sample for photos in self.people if (sample := photos[0]["clean"])]

    @cached_property
    def templates(self) -> Templates:
        return stack(self.references, self.references[0].templates)

    @property
    def findable(self) -> int:
        """The people with a usable photo beside their reference."""
        return len(np.unique(self.probes("clean").people))

    def probes(self, condition: Condition, most: int | None = None) -> Probes:
        """Everyone's second photo, then everyone's third, and so on."""
        return self._gathered(condition, 1, most)

    def every_photo(self, condition: Condition, most: int | None = None) -> Probes:
        """The references too, which can stand for strangers once their own person is left out."""
        return self._gathered(condition, 0, most)

    def before_and_after(self, condition: Condition) -> tuple[list[Sample], list[Sample]]:
        """Row by row, one photo as it is and with that handicap. Neighbours show two people."""
        photos = (photo for _, photo in self._in_turns(0))
        both = [(a, b) for x in photos if (a := x["clean"]) and (b := x.get(condition))]
        return [a for a, _ in both], [b for _, b in both]

    def _in_turns(self, first: int) -> list[tuple[int, Variants]]:
        turns = range(first, max(map(len, self.people), default=0))
        return [(n, own[turn]) for turn in turns for n, own in enumerate(self.people) if own[turn:]]

    def _gathered(self, condition: Condition, first: int, most: int | None) -> Probes:
        tried = [(n, x[condition]) for n, x in self._in_turns(first) if condition in x][:most]
        good = [(person, sample) for person, sample in tried if sample and usable(sample)]
        failed = np.array([person for person, sample in tried if not usable(sample)], int)
        return Probes([sample for _, sample in good], np.array([n for n, _ in good], int), failed)


def usable(sample: Sample | None) -> bool:
    return sample is not None and not why_unsuitable([sample])


def _copies(one: Variants, other: Variants) -> bool:
    a, b = one["clean"], other["clean"]
    return bool(a and b and a.copies(b))
