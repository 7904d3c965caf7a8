"""The PSRs measured on pairs whose truth is known, and which of them a pair may be read against."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from canthus.arrays import Pixels
from canthus.errors import loading
from canthus.face.face import Face
from canthus.face.quality import SMALL_EYE_DISTANCE, TURNED, Condition, Quality
from canthus.face.shape import PROFILE
from canthus.ratios.distributions import Distributions
from canthus_resources import FOLDER

FILE = FOLDER / "psr_distributions.json"
UNMEASURED = "No pairs like this one were measured, so its PSR has nothing to be read against."
_STUDIO_EYE_DISTANCE, _STUDIO_YAW = 50, 20  # pixels and degrees

# The probe's condition, against a clean reference. In "studio" both are sharp frontal portraits.
PairCondition: TypeAlias = Condition | Literal["profile", "studio"]
Pair: TypeAlias = tuple[Pixels, Face]


@dataclass(frozen=True, eq=False)
class PsrDistributions(Distributions):
    """They are read in counts, since some rest on too few pairs to speak of one in 1,000."""

    counts: tuple[int, int] = (0, 0)  # of `same` and of `different`
    listed: bool = False  # `different` holds the stranger who ranked first in each search

    def reading(self, value: float, measure: str) -> str:
        ones, twos = self.counts
        same, different = (
            f"{round(share * count):,}" if share else "none"
            for share, count in zip(self.shares_reaching(value), self.counts)
        )
        if self.listed:
            return (
                f"In {twos:,} measured searches, the best stranger reached this {measure} in "
                f"{different}, and the person sought in {same} ({self.source})."
            )
        return (
            f"Of {ones:,} pairs of one person, {same} reach this {measure}; of {twos:,} random "
            f"pairs of different people, {different} ({self.source})."
        )


def pair_condition(known: Quality, sought: Quality) -> PairCondition | None:
    """None for a pair with two handicaps, whether in one face or in both, or a poor reference."""
    if known.condition != "clean" or known.causes or known.unsuitable or sought.unsuitable:
        return None
    if set(sought.causes) - {"blur"} or (
        "blur" in sought.causes and sought.detail > SMALL_EYE_DISTANCE
    ):
        return None
    yaw = abs(sought.pose.yaw)
    if sought.condition == "turned":
        return "profile" if yaw > PROFILE else "turned"
    if yaw > TURNED:
        return None
    if sought.condition == "clean" and all(
        face.detail >= _STUDIO_EYE_DISTANCE and abs(face.pose.yaw) <= _STUDIO_YAW
        for face in (known, sought)
    ):
        return "studio"
    return sought.condition


def measured_condition(known: Quality, sought: Quality) -> PairCondition | None:
    """The pair's condition, unless either face is poorer than nearly all that were measured."""
    condition = pair_condition(known, sought)
    if condition is None:
        return None
    least = _shipped()[condition]["least_certainties"]
    like = all(face.certainty >= floor for face, floor in zip((known, sought), least))
    return condition if like else None


def psr_distributions(known: Quality, sought: Quality, listed: bool) -> Distributions | None:
    """Those of the default filter on pairs like this one, if any were measured."""
    condition = measured_condition(known, sought)
    return shipped_distributions(condition, listed) if condition else None


@cache
def shipped_distributions(condition: PairCondition, listed: bool = False) -> Distributions:
    """They hold for the default `FilterSettings` only.

    Args:
        listed: a search chose the reference for looking like the probe. The different people are
            then other searches' best strangers, and otherwise people drawn at random.
    """
    measured = _shipped()[condition]
    same, different = measured["same"], measured["best" if listed else "random"]
    whom = (
        f"each search's best stranger among {measured['among']:,}" if listed else "drawn at random"
    )
    source = f"{measured['source']}; the different people are {whom}"
    shares = Distributions.from_counts(measured["edges"], same, different, source)
    return PsrDistributions(**vars(shares), counts=(sum(same), sum(different)), listed=listed)


@cache
def _shipped() -> dict[str, Any]:
    with loading(FILE):
        measured: dict[str, Any] = json.loads(FILE.read_bytes())
    return measured
