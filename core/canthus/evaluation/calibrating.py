"""An evaluation's scores as likelihood ratios: by a new calibration, and by the one in use."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats
from canthus.evaluation.protocol import Protocol
from canthus.progress import Progress, Workflow
from canthus.ratios.calibration import Calibration, Fit
from canthus.ratios.fitting import Pairs, calibrate
from canthus.ratios.metrics import Ratios
from canthus.ratios.ratio import find_fit


@dataclass(frozen=True)
class RatioFigures:
    conditions: str
    people: int
    cllr: float | None
    cllr_min: float | None
    lowest: float | None  # log10
    highest: float | None
    in_use: str | None
    in_use_cllr: float | None


@dataclass(frozen=True, eq=False)
class Calibrated:
    """One matcher, on the pairs in one pair of conditions."""

    conditions: str
    people: int  # with a same-person pair
    fit: Fit | None  # None with too few people
    left_out: Ratios | None  # each from that fit, made again without the pair's people
    in_use: str | None  # the calibration that a comparison would take today
    by_in_use: Ratios | None

    @property
    def adoptable(self) -> bool:
        """It must do better, on people left out, than always answering 1."""
        return self.fit is not None and self.fit.cllr < 1

    @property
    def figures(self) -> RatioFigures:
        fit, held = self.fit, self.by_in_use
        return RatioFigures(
            conditions=self.conditions,
            people=self.people,
            cllr=fit.cllr if fit else None,
            cllr_min=fit.cllr_min if fit else None,
            lowest=fit.curve.lowest if fit else None,
            highest=fit.curve.highest if fit else None,
            in_use=self.in_use,
            in_use_cllr=held.cllr if held else None,
        )


def calibrate_conditions(
    version: str,
    protocol: Protocol,
    scores: Floats,
    conditions: Sequence[str],
    in_use: Sequence[Calibration],
) -> Workflow[tuple[Calibrated, ...]]:
    """`conditions` is each pair's, or empty where it gets no ratio. The commonest comes first."""
    labels, found = np.array(conditions), []
    names = sorted(set(conditions) - {""})
    for done, name in enumerate(names):
        yield Progress("Calibrating", done, len(names))
        pairs = Pairs(scores, protocol.person[protocol.pairs])[labels == name]
        if not all(pairs.head_counts):
            continue
        fit, left_out = calibrate(version, name, pairs) or (None, None)
        held, held_fit = find_fit(version, name, in_use) or (None, None)
        by_held = pairs.split(held_fit.curve(pairs.scores)) if held_fit else None
        people = pairs.head_counts[0]
        found.append(Calibrated(name, people, fit, left_out, held.name if held else None, by_held))
    return tuple(sorted(found, key=lambda each: -each.people))
