"""What the matchers know of a face."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition, Quality
from canthus.ratios.conditions import face_conditions
from canthus.ratios.copies import copies

Templates: TypeAlias = Mapping[str, Floats]  # by kind: (D,) for one face, (M, D) for many

PAIRS_AT_ONCE = 64
FITTED_CONDITIONS: tuple[Condition, ...] = ("clean", "masked", "eyes", "small")


@dataclass(frozen=True, eq=False)
class Sample:
    templates: Templates
    condition: Condition
    # These two are None for a face whose templates were read from a gallery or a case.
    quality: Quality | None = None
    fingerprint: Floats | None = None  # which tells copies of one photo from other photos

    @property
    def conditions(self) -> str:
        """All of its handicaps, as calibrations name them. Empty where they are not known."""
        return face_conditions(self.quality) if self.quality else ""

    def copies(self, other: "Sample") -> bool:
        one, two = self.fingerprint, other.fingerprint
        return one is not None and two is not None and copies(one, two)


def fitted_as(condition: Condition) -> Condition:
    """The training photos have too few turned faces to measure those apart."""
    return "clean" if condition == "turned" else condition


def stack(samples: Sequence[Sample], kinds: Iterable[str]) -> Templates:
    return {kind: np.array([sample.templates[kind] for sample in samples]) for kind in kinds}


def pairwise(
    score: Callable[[Sequence[Sample], Templates], Floats],
    probes: Sequence[Sample],
    references: Sequence[Sample],
    kinds: Sequence[str],
) -> Floats:
    """(N,): each probe against its own reference. `score` gets probes in one condition.

    Scoring a block all against all, for its diagonal, is far quicker than a call for each pair.
    """
    scores = np.empty(len(probes))
    for condition in {probe.condition for probe in probes}:
        rows = [row for row, probe in enumerate(probes) if probe.condition == condition]
        for start in range(0, len(rows), PAIRS_AT_ONCE):
            block = rows[start : start + PAIRS_AT_ONCE]
            held = stack([references[row] for row in block], kinds)
            scores[block] = score([probes[row] for row in block], held).diagonal()
    return scores
