"""The PSRs measured on pairs of one person and of two, against which a PSR is read."""

import json
from functools import cache
from typing import Literal, TypeAlias

from canthus.distributions import Distributions
from canthus.errors import loading
from canthus.face.quality import Condition
from canthus_resources import FOLDER

FILE = FOLDER / "psr_distributions.json"

PairCondition: TypeAlias = Condition | Literal["studio"]  # studio: two sharp frontal portraits


@cache
def shipped_distributions(condition: PairCondition) -> Distributions:
    """They hold for the default `FilterSettings` only."""
    with loading(FILE):
        return Distributions.from_counts(**json.loads(FILE.read_bytes())[condition])
