"""Error rates, as pure functions of scores. A higher score means more alike.

Ties: a pair is accepted when its score is at least the threshold, so equal scores pass together.
In AUC a tie counts half. In a ranking it goes against the right person.

Failures: a comparison that could not be made has the score NaN, and stays in the count. It is
accepted at no threshold and found at no rank. In accuracy and AUC it is an error, whether its
photos show one person or two.
"""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Booleans, Floats, Integers


@dataclass(frozen=True, eq=False)
class Roc:
    """One point for each distinct score, from accepting nothing to accepting all that scored."""

    thresholds: Floats  # falling, from infinity
    far: Floats  # false accept rate: the share of different-person pairs accepted
    vr: Floats  # verification rate: the share of same-person pairs accepted

    @property
    def frr(self) -> Floats:
        """False reject rate. Against `far` it is the DET curve."""
        return 1 - self.vr

    def at_far(self, far: float) -> tuple[float, float]:
        """The lowest threshold whose FAR is at most `far`, and its VR; not interpolated."""
        point = np.searchsorted(self.far, far, side="right") - 1
        return float(self.thresholds[point]), float(self.vr[point])


@dataclass(frozen=True)
class Accuracy:
    mean: float
    standard_error: float
    folds: tuple[float, ...]


def roc(same: Floats, different: Floats) -> Roc:
    """From the scores of same-person pairs and those of different-person pairs."""
    if not len(same) or not len(different):
        raise ValueError(f"expected pairs of both kinds, found {len(same)} and {len(different)}")
    scored = [np.sort(scores[~np.isnan(scores)]) for scores in (same, different)]
    thresholds = np.append(np.inf, np.unique(np.concatenate(scored))[::-1])
    accepted = [len(scores) - np.searchsorted(scores, thresholds) for scores in scored]
    return Roc(thresholds, far=accepted[1] / len(different), vr=accepted[0] / len(same))


def auc(same: Floats, different: Floats) -> float:
    """The area under the ROC curve, which failures stop short of the corner (1, 1)."""
    curve = roc(same, different)
    return float(np.trapezoid(curve.vr, curve.far))


def eer(same: Floats, different: Floats) -> float:
    """The rate where FAR equals FRR, interpolated. Where they never meet, the least FRR."""
    curve = roc(same, different)
    return float(np.interp(0, curve.far - curve.frr, curve.frr))


def vr_at_far(same: Floats, different: Floats, far: float) -> float:
    """The best verification rate of any threshold whose FAR is at most `far`."""
    return roc(same, different).at_far(far)[1]


def best_threshold(same: Floats, different: Floats) -> float:
    """Midway across the gap between scores where FAR + FRR is least; the highest such gap."""
    curve = roc(same, different)
    best = int(np.argmax(curve.vr - curve.far))
    return float(curve.thresholds[best : best + 2].mean())


def accuracy(same: Floats, different: Floats, threshold: float) -> float:
    """The share of right decisions, with the two kinds of pair weighing the same."""
    return float(np.mean(same >= threshold) + np.mean(different < threshold)) / 2


def fold_accuracy(scores: Floats, same: Booleans, folds: Integers) -> Accuracy:
    """LFW's measure: each fold is decided at the best threshold of the others.

    `same` and `folds` are (P,); pairs in fold -1 take no part. `scores` is (P,), or (F, P) where
    row f comes from the model that was fitted without fold f.
    """
    count = int(folds.max()) + 1
    if count < 2:
        raise ValueError(f"expected at least two folds, found {count}")
    results = []
    for fold, row in enumerate(np.broadcast_to(scores, (count, len(same)))):
        test, train = folds == fold, (folds != fold) & (folds >= 0)
        threshold = best_threshold(row[train & same], row[train & ~same])
        results.append(accuracy(row[test & same], row[test & ~same], threshold))
    error = np.std(results, ddof=1) / np.sqrt(count)
    return Accuracy(float(np.mean(results)), float(error), tuple(results))


def ranks(scores: Floats, mates: Integers) -> Floats:
    """Where each probe's own reference comes, from 1; infinity where it has no score.

    `scores` is (probes, references), and `mates` (probes,) holds the right column of each row.
    """
    own = scores[np.arange(len(mates)), mates]
    return np.where(np.isnan(own), np.inf, np.sum(scores >= own[:, None], axis=1))


def cmc(probe_ranks: Floats, depth: int) -> Floats:
    """(depth,): the share of probes found at rank 1, within rank 2, and so on."""
    found = np.searchsorted(np.sort(probe_ranks), np.arange(1, depth + 1), side="right")
    return np.asarray(found / len(probe_ranks))
