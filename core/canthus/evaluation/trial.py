"""One matcher put through one protocol, a block of comparisons at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.evaluation import metrics
from canthus.evaluation.protocol import Protocol
from canthus.evaluation.results import MatcherResult
from canthus.evaluation.wording import title
from canthus.matchers.matcher import Matcher
from canthus.matchers.pairs import score_pairs
from canthus.matchers.sample import Sample, stack
from canthus.progress import Progress, Workflow

PAIR_BLOCK = 4096
RANK_BLOCK = 1 << 20  # scores held at once


class Trial:
    """`samples` follows the protocol's photos, with None for each that failed."""

    def __init__(
        self, name: str, matcher: Matcher, protocol: Protocol, samples: Sequence[Sample | None]
    ) -> None:
        self._name, self._matcher, self._protocol = name, matcher, protocol
        self._samples = {photo: sample for photo, sample in enumerate(samples) if sample}
        self._found = np.array([sample is not None for sample in samples])

    def run(self) -> Workflow[MatcherResult]:
        """A matcher that learns from pairs is refitted for each fold, if the protocol has folds."""
        if self._protocol.refit and self._matcher.scorer.learns:
            return self.run_by_fold(self._refitted)
        return self.run_unchanged()

    def run_unchanged(self) -> Workflow[MatcherResult]:
        scores = yield from self.unchanged_scores()
        stage = f"Ranking with {title(self._name)}"
        ranks = yield from self._rank(self._protocol.probes, self._matcher, stage)
        return MatcherResult.measure(self._name, self._protocol, scores, ranks)

    def run_by_fold(self, trained: Callable[[int], Matcher]) -> Workflow[MatcherResult]:
        """`trained` gives, for each fold, a matcher that has seen none of that fold's people."""
        protocol = self._protocol
        photo_folds = np.empty(len(protocol.photos), int)
        photo_folds[protocol.pairs] = protocol.folds[:, None]
        scores, ranks = [], []
        for fold in range(protocol.fold_count):
            stage = f"Refitting {title(self._name)} for fold {fold + 1} of {protocol.fold_count}"
            yield Progress(stage)
            matcher = trained(fold)
            scores.append((yield from self._score_pairs(matcher, stage)))
            probes = protocol.probes[photo_folds[protocol.probes] == fold]
            ranks.append((yield from self._rank(probes, matcher, stage)))
        return MatcherResult.measure(self._name, protocol, np.array(scores), np.concatenate(ranks))

    def unchanged_scores(self) -> Workflow[Floats]:
        """The scores that a comparison gives, which are not those of refitted models."""
        return self._score_pairs(self._matcher, f"Comparing with {title(self._name)}")

    def _refitted(self, fold: int) -> Matcher:
        protocol = self._protocol
        training = protocol.trainable(self._found, protocol.training(fold))
        a, b = (self._pick(photos) for photos in protocol.pairs[training].T)
        return self._matcher.refitted(a, b, protocol.same[training])

    def _score_pairs(self, matcher: Matcher, stage: str) -> Workflow[Floats]:
        pairs = self._protocol.pairs
        scores = np.full(len(pairs), np.nan)
        comparable = np.flatnonzero(np.all(self._found[pairs], axis=1))
        for start in range(0, len(comparable), PAIR_BLOCK):
            yield Progress(stage, start, len(comparable))
            block = comparable[start : start + PAIR_BLOCK]
            a, b = (self._pick(photos) for photos in pairs[block].T)
            scores[block] = score_pairs(matcher, a, b)
        return scores

    def _rank(self, probes: Integers, matcher: Matcher, stage: str) -> Workflow[Floats]:
        """A probe is never found if it failed, or if its person's reference did."""
        enrolled = self._found[self._protocol.references]
        references = stack(self._pick(self._protocol.references[enrolled]), matcher.kinds)
        people = self._protocol.person[probes]
        columns = (np.cumsum(enrolled) - 1)[people]
        ranks = np.full(len(probes), np.inf)
        findable = np.flatnonzero(self._found[probes] & enrolled[people])
        step = max(1, RANK_BLOCK // len(enrolled))
        for start in range(0, len(findable), step):
            yield Progress(stage, start, len(findable))
            block = findable[start : start + step]
            scores = matcher.score(self._pick(probes[block]), references)
            ranks[block] = metrics.ranks(scores, columns[block])
        return ranks

    def _pick(self, photos: Integers) -> list[Sample]:
        return [self._samples[photo] for photo in photos.tolist()]
