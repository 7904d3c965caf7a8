"""The score that a stranger's best match is unlikely to reach."""

from statistics import NormalDist

import numpy as np

from canthus.arrays import Floats
from canthus.face.quality import Condition


def threshold(
    matcher: str, condition: Condition, others: Floats, comparisons: int, rate: float
) -> float | None:
    """`others` are the probe's scores against a sample of the gallery, its best match left out."""
    if len(others) < 5:
        return None
    chance = -np.expm1(np.log1p(-rate) / comparisons)
    return float(others.mean() - 1.1 * others.std() * NormalDist().inv_cdf(chance))
