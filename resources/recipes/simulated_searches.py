"""Searches of random galleries, judged exactly as a gallery's are."""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.matchers.matcher import Matcher
from canthus.matchers.probe_set import ProbeSet
from canthus.matchers.verdict import judge_scores
from fitting import Faces

RATE = 0.01


@dataclass(frozen=True, eq=False)
class Searches:
    """Every probe against every reference. Each person has one reference."""

    matcher: Matcher
    probes: Faces
    references: Faces
    scores: Floats  # (N, M)
    own: Booleans  # (N, M): the pairs of one person

    @classmethod
    def of(
        cls, matcher: Matcher, probes: Faces, references: Faces, own: Booleans | None = None
    ) -> "Searches":
        own = probes.labels[:, None] == references.labels if own is None else own
        return cls(
            matcher, probes, references, matcher.score(probes.samples, references.templates), own
        )

    def raised(self, probe: int, enrolled: Integers) -> Integers:
        """The references that this search makes candidates, the best first."""
        scores = np.full(len(self.references), -np.inf, np.float32)
        scores[enrolled] = self.scores[probe, enrolled]
        people, sample = np.arange(len(scores)), self.probes.samples[probe]
        held = self.references.templates
        rows, verdict = judge_scores(
            ProbeSet.of(self.matcher, [sample]), scores, held, people, RATE
        )
        return rows[verdict.above]

    def strangers(self, probe: int, size: int, random: np.random.Generator) -> Integers:
        return random.permutation(np.flatnonzero(~self.own[probe]))[:size]

    def false_alarms(self, size: int, draws: int = 1) -> float:
        """The share of the searches that raise a candidate among so many strangers."""
        random, probes = np.random.default_rng(size), list(range(len(self.probes))) * draws
        return float(
            np.mean([len(self.raised(n, self.strangers(n, size, random))) > 0 for n in probes])
        )

    def found(self, size: int) -> float:
        """The share of all probes, faceless ones too, whose own person is the first candidate."""
        random, hits = np.random.default_rng(size), 0
        for probe, mate in np.argwhere(self.own).tolist():
            enrolled = np.append(self.strangers(probe, size - 1, random), mate)
            first = self.scores[probe, mate] == self.scores[probe, enrolled].max()
            hits += bool(first and mate in self.raised(probe, enrolled))
        return hits / self.probes.tried

    def rank_1(self) -> float:
        return float(
            self.own[np.arange(len(self.own)), self.scores.argmax(1)].sum() / self.probes.tried
        )
