"""How a matcher turns two faces' templates into a score. `fusion.Fusion` is one more way."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.face.quality import Condition
from canthus.matchers.families import PAPER_DESCRIBER
from canthus.matchers.pls import Ensemble, Training, Votes, train
from canthus.matchers.sample import Sample, Templates, stack

# Chosen on LFW View 1 by tests/benchmarks/pls_choice.py.
SHIPPED_TRAINING = Training(models=300, pairs=30, components=2)


@dataclass(frozen=True, eq=False)
class Cosine:
    """The dot product of one describer's templates, and the base of every scorer."""

    terms: tuple[tuple[str, str], ...]  # the probe's describer and the reference's, for each term
    named_kinds: Mapping[str, str]  # each describer's kind of template
    arrays: Mapping[str, Floats] = field(default_factory=dict)  # whatever it has learnt

    learns = False  # from labelled pairs, so that a protocol with folds must refit it
    standardized = False  # strangers' scores have a mean of 0, once the allowance is taken off

    @property
    def kinds(self) -> tuple[str, ...]:
        """The references' templates that it reads."""
        return tuple(dict.fromkeys(self.named_kinds[describer] for _, describer in self.terms))

    def queries(self, probe: Sample) -> Templates:
        """Vectors whose dot products with a reference's templates, summed, rank it roughly."""
        return {kind: probe.templates[kind] for kind in self.kinds}

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        """(N, M). Higher is more alike."""
        return self._rows(probes) @ references[self.kinds[0]].T

    def refitted(self, a: Sequence[Sample], b: Sequence[Sample], same: Booleans) -> Self:
        """With whatever it learnt from labelled pairs learnt again, from these alone."""
        return self

    def only_for(self, conditions: Collection[Condition]) -> Self:
        """Without the arrays that only probes in other conditions need."""
        return self

    def _rows(self, samples: Sequence[Sample]) -> Floats:
        return stack(samples, self.kinds)[self.kinds[0]]


class SpartansMetric(Cosine):
    """The shipped metric is folded into the templates. The array `change` leads to another."""

    learns = True

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        if (change := self.arrays.get("change")) is None:
            return super().score(probes, references)
        from canthus.matchers.spartans.projection import unit

        return unit(self._rows(probes) @ change) @ unit(references[self.kinds[0]] @ change).T

    def refitted(self, a: Sequence[Sample], b: Sequence[Sample], same: Booleans) -> Self:
        from canthus.matchers.spartans.describer import Spartans

        spartans = Spartans.paper() if self.terms[0][1] == PAPER_DESCRIBER else Spartans.shipped()
        projection = spartans.refit(self._rows(a), self._rows(b), same)
        identity = np.eye(self._rows(a[:1]).size, dtype=np.float32)
        return replace(self, arrays={"change": projection(identity)})


class Pls(Cosine):
    """The cosine shortlists, and the ensemble's mean response is the score."""

    learns = True

    @cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.arrays["weights"], self.arrays["offsets"])

    def with_ensemble(self, ensemble: Ensemble) -> Self:
        return replace(self, arrays={"weights": ensemble.weights, "offsets": ensemble.offsets})

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        return self.ensemble.score(self._rows(probes), references[self.kinds[0]])

    def refitted(self, a: Sequence[Sample], b: Sequence[Sample], same: Booleans) -> Self:
        return self.with_ensemble(train(self._rows(a), self._rows(b), same, SHIPPED_TRAINING))

    def votes(self, probe: Sample, reference: Templates) -> Votes:
        return self.ensemble.votes(probe.templates[self.kinds[0]], reference[self.kinds[0]])
