"""The four matchers behind one interface."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from canthus.arrays import Floats
from canthus.errors import CanthusError
from canthus.matchers.deep import EYES_SUFFIX
from canthus.matchers.fusion import Fusion
from canthus.matchers.pls import Ensemble, Votes
from canthus.matchers.sample import Sample, Templates, stack
from canthus.matchers.shipped_pls import shipped_ensemble


class Matcher(Protocol):
    @property
    def name(self) -> str:
        """Says which models it uses, as `deep:sface` does. Calibrations go by it."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """The references' templates that it reads."""

    def queries(self, probe: Sample) -> Templates:
        """Vectors whose dot products with a reference's templates, summed, rank it roughly."""

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        """(N, M). Higher is more alike."""


@dataclass(frozen=True)
class Cosine:
    name: str
    kind: str

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind,)

    def queries(self, probe: Sample) -> Templates:
        return {self.kind: probe.templates[self.kind]}

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        return stack(probes, self.kinds)[self.kind] @ references[self.kind].T


@dataclass(frozen=True)
class Pls(Cosine):
    """The cosine shortlists, and the ensemble's mean response is the score."""

    ensemble: Ensemble

    def score(self, probes: Sequence[Sample], references: Templates) -> Floats:
        return self.ensemble.score(stack(probes, self.kinds)[self.kind], references[self.kind])

    def votes(self, probe: Sample, reference: Templates) -> Votes:
        return self.ensemble.votes(probe.templates[self.kind], reference[self.kind])


def build_matcher(name: str, kinds: Mapping[str, str]) -> Matcher:
    """The matcher as it can run on these template kinds, which are given by their describers' names."""
    networks = [model for model in kinds if model != "spartans" and EYES_SUFFIX not in model]
    matcher: Matcher | None = None
    if name == "fused" and kinds:
        matcher = Fusion.shipped(kinds)
    elif name == "spartans" and name in kinds:
        matcher = Cosine(name, kinds[name])
    elif name == "deep" and networks:
        # A laboratory's own network if it added one, else SFace, else the project's.
        matcher = Cosine(f"deep:{networks[-1]}", kinds[networks[-1]])
    elif name == "pls":
        matcher = pls_matcher(kinds)
    if matcher is None:
        raise CanthusError(
            f"The {name} matcher has no templates to work with. Rebuild the gallery."
        )
    return matcher


def pls_matcher(kinds: Mapping[str, str]) -> Pls | None:
    """On the strongest descriptor that an ensemble ships for."""
    for model in ("sface", "deep"):
        if model in kinds and (ensemble := shipped_ensemble(kinds[model])):
            return Pls(f"pls:{model}", kinds[model], ensemble)
    return None


def part_scores(probe: Sample, reference: Templates, kinds: Mapping[str, str]) -> dict[str, float]:
    """Each describer's own similarity for one pair."""
    return {
        name: float(np.dot(probe.templates[kind], reference[kind])) for name, kind in kinds.items()
    }
