"""A probe: one or more faces of one person, and how much each counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from canthus.arrays import Floats
from canthus.errors import InputError
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.threshold import StrangerScores

MOST_FACES = 200


@dataclass(frozen=True, eq=False)
class ProbeSet:
    """Its score is the weighted sum of its faces' scores."""

    matcher: Matcher
    samples: tuple[Sample, ...]
    weights: Floats  # one for each sample. It is 0 for one that adds nothing, or is left out.
    left_out: Mapping[int, str] = field(default_factory=dict)  # why, by the sample's place

    @classmethod
    def of(cls, matcher: Matcher, samples: Sequence[Sample]) -> "ProbeSet":
        return cls(matcher, tuple(samples), np.full(len(samples), 1 / len(samples), np.float32))

    @cached_property
    def used(self) -> list[Sample]:
        return [sample for sample, weight in zip(self.samples, self.weights) if weight]

    @property
    def leading(self) -> int:
        """The place of the face that counts most."""
        return int(self.weights.argmax())

    @property
    def lead(self) -> Sample:
        return self.samples[self.leading]

    @property
    def conditions(self) -> str:
        """As calibrations and error rates name them. Empty for a face that is unsuitable."""
        if why_unsuitable([self.lead]):
            return ""
        return (
            f"several faces, at best {self.lead.conditions}"
            if self.used[1:]
            else self.lead.conditions
        )

    def combined(self, values: Floats) -> Floats:
        """(used, M) -> (M,): the weighted sum."""
        return self.weights[self.weights > 0] @ values

    def scores(self, references: Templates) -> Floats:
        """(M,)."""
        return self.combined(self.matcher.score(self.used, references))

    def queries(self) -> Templates:
        """Vectors whose dot products with a reference's templates, summed, rank it roughly."""
        queries: dict[str, Floats] = {}
        for sample, weight in zip(self.used, self.weights[self.weights > 0].tolist()):
            for kind, query in self.matcher.queries(sample).items():
                queries[kind] = queries.get(kind, 0) + weight * query
        return queries

    def strangers(self, matcher: Matcher | None = None) -> StrangerScores | None:
        """How high strangers score against such a probe: by its own matcher, or by another."""
        return (matcher or self.matcher).strangers(self.lead.condition)


def require_size(faces: int) -> None:
    if not 0 < faces <= MOST_FACES:
        raise InputError(f"A probe has from 1 to {MOST_FACES} images, and this has {faces:,}.")


def why_unsuitable(samples: Sequence[Sample]) -> str | None:
    """A probe is unsuitable when every one of its faces is."""
    reasons = [sample.quality and sample.quality.unsuitable for sample in samples]
    if not all(reasons):
        return None
    return f"None of the {len(samples)} faces is suitable. " * (len(samples) > 1) + f"{reasons[0]}"
