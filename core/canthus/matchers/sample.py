"""What the matchers know of a face."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition

Templates: TypeAlias = Mapping[str, Floats]  # by kind: (D,) for one face, (M, D) for many


@dataclass(frozen=True, eq=False)
class Sample:
    templates: Templates
    condition: Condition


def stack(samples: Sequence[Sample], kinds: Iterable[str]) -> Templates:
    return {kind: np.array([sample.templates[kind] for sample in samples]) for kind in kinds}
