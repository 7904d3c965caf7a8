"""A probe: one or more faces of one person, and how much each counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from canthus.arrays import Floats
from canthus.errors import InputError
from canthus.matchers import set_weights
from canthus.matchers.matcher import Matcher
from canthus.matchers.sample import Sample, Templates
from canthus.matchers.threshold import StrangerScores
from canthus.matchers.traits import Traits

MOST_FACES = 200
SOMEONE_ELSE = "It seems to show someone else than the other images do."
SEVERAL = "several faces, at best {conditions}"


@dataclass(frozen=True, eq=False)
class ProbeSet:
    """Its score is the weighted sum of its faces' scores.

    Where one face alone does better than that sum, less a charge for having had several chances,
    that is the score. So poor images cannot bury a good one.
    """

    matcher: Matcher
    samples: tuple[Sample, ...]
    weights: Floats  # one for each sample. It is 0 for one that adds nothing, or is left out.
    left_out: Mapping[int, str] = field(default_factory=dict)  # why, by the sample's place

    @classmethod
    def of(cls, matcher: Matcher, samples: Sequence[Sample]) -> "ProbeSet":
        weights = np.zeros(len(samples), np.float32)
        left_out = _left_out(samples) if samples[1:] else {}
        places = [place for place in range(len(samples)) if place not in left_out]
        kept = [samples[place] for place in places]
        weights[places] = set_weights.weigh(matcher, kept) if kept[1:] else 1
        return cls(matcher, tuple(samples), weights, left_out)

    @cached_property
    def used(self) -> list[Sample]:
        return [sample for sample, weight in zip(self.samples, self.weights) if weight]

    @cached_property
    def leading(self) -> int:
        """The place of the clearest face that is used. It stands for the set where one must."""
        places: list[int] = np.flatnonzero(self.weights).tolist()
        if len(places) == 1:
            return places[0]
        weakness = Traits.of_all(self.used).weakness  # among equals, the first that was given
        order = np.lexsort((weakness, -set_weights.recognisability(self.used)))
        return places[int(order[0])]

    @property
    def lead(self) -> Sample:
        return self.samples[self.leading]

    @property
    def conditions(self) -> str:
        """As calibrations and error rates name them. Empty for a face that is unsuitable."""
        if why_unsuitable([self.lead]):
            return ""
        own = self.lead.conditions
        return SEVERAL.format(conditions=own) if self.used[1:] else own

    def scores(self, references: Templates) -> Floats:
        """(M,)."""
        each = self.matcher.score(self.used, references)
        if len(each) == 1:
            return np.asarray(each[0])
        alone = (each - set_weights.charges(self.matcher, self.used)[:, None]).max(0)
        return np.asarray(np.maximum(self.weights[self.weights > 0] @ each, alone), np.float32)

    def queries(self) -> Templates:
        """Vectors whose dot products with a reference's templates, summed, rank it roughly."""
        queries: dict[str, Floats] = {}
        for sample, weight in zip(self.used, self.weights[self.weights > 0].tolist()):
            for kind, query in self.matcher.queries(sample).items():
                queries[kind] = queries.get(kind, 0) + weight * query
        return queries

    def strangers(self, matcher: Matcher | None = None) -> StrangerScores | None:
        """How high strangers score against such a probe: by its own matcher, or by another."""
        measured = (matcher or self.matcher).strangers(self.lead.condition)
        return measured.for_sets() if measured and self.used[1:] else measured


def require_size(faces: int) -> None:
    if not 0 < faces <= MOST_FACES:
        raise InputError(f"A probe has from 1 to {MOST_FACES} images, and this has {faces:,}.")


def why_unsuitable(samples: Sequence[Sample]) -> str | None:
    """A probe is unsuitable when every one of its faces is."""
    reasons = [sample.quality and sample.quality.unsuitable for sample in samples]
    if not all(reasons):
        return None
    return f"None of the {len(samples)} faces is suitable. " * (len(samples) > 1) + f"{reasons[0]}"


def _left_out(samples: Sequence[Sample]) -> dict[int, str]:
    if why_unsuitable(samples):  # the analyst has given a reason to go on with them
        return {}
    reasons = {place: why for place, each in enumerate(samples) if (why := why_unsuitable([each]))}
    places = [place for place in range(len(samples)) if place not in reasons]
    others = set_weights.someone_else([samples[place] for place in places])
    reasons |= {place: SOMEONE_ELSE for place, other in zip(places, others) if other}
    return dict(sorted(reasons.items()))
