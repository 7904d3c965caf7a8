"""What an evaluation found."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from canthus.arrays import Floats
from canthus.evaluation import metrics
from canthus.evaluation.calibrating import Calibrated
from canthus.evaluation.failure import Failure
from canthus.evaluation.plan import EvaluationPlan
from canthus.evaluation.protocol import Protocol
from canthus.evaluation.provenance import Provenance
from canthus.evaluation.search_results import SearchEvaluation
from canthus.evaluation.wording import percent, title
from canthus.ratios.calibration import Fit
from canthus.ratios.fitting import LEAST_PEOPLE
from canthus.ratios.metrics import cllr


@dataclass(frozen=True, eq=False)
class MatcherResult:
    matcher: str
    refitted: bool  # trained for this evaluation, in place of the installed model
    scores: Floats  # (P,), NaN where a photo failed
    roc: metrics.Roc
    auc: float
    eer: float
    accuracy: metrics.Accuracy | None  # None with too few people for two folds
    cmc: Floats  # (people,)
    calibrated: tuple[Calibrated, ...] = ()

    @property
    def cllr(self) -> float | None:
        """Over every condition that could be calibrated, on people left out of each fit."""
        if not (tested := [each.left_out for each in self.calibrated if each.left_out]):
            return None
        same, different = zip(*((each.same, each.different) for each in tested))
        return cllr(np.concatenate(same), np.concatenate(different))

    @classmethod
    def measure(cls, matcher: str, protocol: Protocol, scores: Floats, ranks: Floats) -> Self:
        """`scores` is (P,), or (folds, P) from models refitted without each fold."""
        accuracy = None
        if protocol.fold_count > 1:
            accuracy = metrics.fold_accuracy(scores, protocol.same, protocol.folds)
        if refitted := scores.ndim == 2:
            scores = scores[protocol.folds, np.arange(len(protocol.pairs))]
        kinds = scores[protocol.same], scores[~protocol.same]
        curve, auc, eer = metrics.roc(*kinds), metrics.auc(*kinds), metrics.eer(*kinds)
        cmc = metrics.cmc(ranks, len(protocol.references))
        return cls(matcher, refitted, scores, curve, auc, eer, accuracy, cmc)


@dataclass(frozen=True)
class Figures:
    """A matcher's row of the table. Rates are shares of 1."""

    matcher: str
    accuracy: float | None
    standard_error: float | None
    auc: float
    eer: float
    far: float
    vr: float | None  # None where there are too few pairs to measure so low a FAR
    threshold: float | None  # the score that gives this VR and FAR
    rank_1: float
    cllr: float | None  # None where too few people share a pair of conditions
    failure_to_detect: float  # the share of photos with no face found
    no_face: int
    unreadable: int
    photos: int
    people: int
    probes: int
    same_pairs: int
    different_pairs: int
    folds: int
    refitted: bool
    versions: str


@dataclass(frozen=True, eq=False)
class Evaluation:
    plan: EvaluationPlan
    protocol: Protocol
    results: tuple[MatcherResult, ...]
    failures: tuple[Failure, ...]
    versions: dict[str, str]  # by matcher: its models, and the kinds of template it compared
    remarks: tuple[str, ...]  # what the run chose on the user's behalf
    search: SearchEvaluation | None = None  # for a folder of people
    provenance: Provenance | None = None

    @property
    def adoptable(self) -> list[Fit]:
        every = (each for result in self.results for each in result.calibrated)
        return [each.fit for each in every if each.fit and each.adoptable]

    @property
    def titles(self) -> dict[str, str]:
        """Of the matchers that ran, by the names that their calibrations record."""
        assert self.provenance
        names = {family: version.split()[0] for family, version in self.versions.items()}
        return {names[family]: title for family, title in self.provenance.titles.items()}

    def count(self, status: str) -> int:
        return sum(failure.status == status for failure in self.failures)

    def can_measure(self, far: float) -> bool:
        """Whether that rate amounts to at least one of the different-person pairs."""
        return bool(far >= 1 / np.sum(~self.protocol.same))

    def figures(self, far: float) -> list[Figures]:
        return [self._figures(result, far) for result in self.results]

    def notes(self, far: float) -> list[str]:
        """What a reader needs to know to take the figures rightly."""
        notes = list(self.remarks)
        if not self.can_measure(far):
            notes.append(
                f"A FAR of {percent(far)} needs at least {np.ceil(1 / far):,.0f} different-person "
                f"pairs, and there are {np.sum(~self.protocol.same):,}. Choose a higher FAR."
            )
        if self.protocol.fold_count < 2:
            notes.append("Accuracy needs at least four people, two of them with two photos.")
        notes += [
            f"{each.in_use} misleads on these photos: with {title(result.matcher)}, for "
            f"{each.conditions}, its Cllr is over 1."
            for result in self.results
            for each in result.calibrated
            if each.by_in_use and each.by_in_use.cllr > 1
        ]
        if all(result.cllr is None for result in self.results):
            notes.append(
                f"A calibration needs {LEAST_PEOPLE} people with two photos each, in one pair of "
                "conditions."
            )
        return notes

    def _figures(self, result: MatcherResult, far: float) -> Figures:
        protocol, accuracy = self.protocol, result.accuracy
        threshold, vr = result.roc.at_far(far)
        measurable = self.can_measure(far)
        return Figures(
            matcher=result.matcher,
            accuracy=accuracy.mean if accuracy else None,
            standard_error=accuracy.standard_error if accuracy else None,
            auc=result.auc,
            eer=result.eer,
            far=far,
            vr=vr if measurable else None,
            threshold=threshold if measurable and np.isfinite(threshold) else None,
            rank_1=float(result.cmc[0]),
            cllr=result.cllr,
            failure_to_detect=self.count("no_face") / len(protocol.photos),
            no_face=self.count("no_face"),
            unreadable=self.count("unreadable"),
            photos=len(protocol.photos),
            people=len(protocol.references),
            probes=len(protocol.probes),
            same_pairs=int(np.sum(protocol.same)),
            different_pairs=int(np.sum(~protocol.same)),
            folds=protocol.fold_count,
            refitted=result.refitted,
            versions=self.versions[result.matcher],
        )
