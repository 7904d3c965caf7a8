"""The PSRs measured on pairs of one person and of two, against which a PSR is read."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition
from canthus_resources import FOLDER

FILE = FOLDER / "psr_distributions.json"

PairCondition: TypeAlias = Condition | Literal["studio"]  # studio: two sharp frontal portraits


@dataclass(frozen=True, eq=False)
class PsrDistributions:
    """Histograms. The last bin also holds every higher PSR."""

    edges: Floats  # (bins + 1,)
    same: Floats  # (bins,): the share of same-person pairs in each
    different: Floats
    source: str  # the pairs that were measured, in words

    def shares_reaching(self, psr: float) -> tuple[float, float]:
        """The shares of same-person and different-person pairs in `psr`'s bin or above."""
        first = np.searchsorted(self.edges[1:-1], psr, side="right")
        return float(self.same[first:].sum()), float(self.different[first:].sum())


@cache
def shipped_distributions(condition: PairCondition) -> PsrDistributions:
    """They hold for the default `FilterSettings` only."""
    stored = json.loads(FILE.read_bytes())[condition]
    edges, same, different = (np.array(stored[name]) for name in ("edges", "same", "different"))
    return PsrDistributions(edges, same / same.sum(), different / different.sum(), stored["source"])
