"""The score that the best match of a stranger reaches only as often as the analyst allows.

It rests on the people who rank just behind the leaders. They rise with the gallery's size, with the
number of photos a person, and with how alike the gallery looks, and so the threshold rises too.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from canthus.arrays import Floats
from canthus.errors import loading
from canthus.face.quality import Condition
from canthus.matchers import fusion, shipped_pls
from canthus.matchers.describer import template_kind
from canthus.matchers.fusion import fitted_as
from canthus_resources import FOLDER

FILE = FOLDER / "thresholds.json"
RATES_FILE = FOLDER / "error_rates.json"  # written by tests/benchmarks/open_set.py
# The first three may be one person under several ids, or relatives, and must not hide each other.
RUNNERS_UP = slice(3, 13)
SIZES = (16, 40, 100, 300, 1000, 3000)  # the galleries that margins are measured on, in people
RATES = (0.1, 0.01)  # a search, at which margins are measured
CHANCES = (1e-2, 1e-4)  # a comparison, at which look-alikes' scores are measured


@dataclass(frozen=True)
class Calibration:
    """Of one matcher, for probes in one condition."""

    margins: list[list[float]]  # (SIZES, RATES): a stranger's best score over the runners-up's mean
    look_alikes: list[float]  # (CHANCES,): scores between different people of one sex and origin
    deviation: float  # of the scores between different people

    def threshold(self, best: Floats, people: int, photos: int, rate: float) -> float:
        """`best` holds each leading person's best score, in falling order."""
        # In a small gallery, or where few look like the probe, the runners-up say too little.
        floor = self.floor(photos * min(1, SIZES[0] / people), rate)
        if people < SIZES[0]:
            return floor
        return max(floor, float(best[RUNNERS_UP].mean()) + self.margin(people, rate))

    def floor(self, comparisons: float, rate: float) -> float:
        """What the best of so many look-alikes reaches at that rate."""
        return _along(CHANCES, self.look_alikes, rate / comparisons)

    def margin(self, people: int, rate: float) -> float:
        at_size = [
            np.interp(np.log(people), np.log(SIZES), row) for row in np.array(self.margins).T
        ]
        return _along(RATES, at_size, rate)


def _along(chances: tuple[float, float], scores: Sequence[float], chance: float) -> float:
    """An exponential tail through two measured points."""
    share = np.log(chance / chances[0]) / np.log(chances[1] / chances[0])
    return float(scores[0] + share * (scores[1] - scores[0]))


@cache
def calibration(matcher: str, condition: Condition) -> Calibration | None:
    """None for a matcher that was never measured, as one on a laboratory's own descriptor."""
    with loading(FILE):
        measured = json.loads(FILE.read_bytes())["matchers"].get(matcher)
    return Calibration(**measured[fitted_as(condition)]) if measured else None


@cache
def calibration_version() -> str:
    """Changes with anything that turns templates into scores and thresholds."""
    return template_kind("calibration", 1, FILE, fusion.FILE, shipped_pls.FILE)


def measured_rates(matcher: str, condition: Condition) -> str:
    """What was measured of false alarms and misses, as a sentence for reports."""
    with loading(RATES_FILE):
        measured = json.loads(RATES_FILE.read_bytes()).get(matcher, {}).get(condition)
    if not measured:
        return "No error rates have been measured for this matcher on probes in this condition."
    return (
        "Measured on the LFW photos, with probes in this condition, {people:,} people enrolled and"
        " the rate set to 1%: {false_alarms:.1%} of strangers raised a candidate, and {missed:.1%}"
        " of enrolled people were not found. Other photos can give other rates."
    ).format(**measured)


def borrowed_threshold(
    best: Floats, deviation: float, condition: Condition, people: int, rate: float
) -> float | None:
    """For a cosine that was never measured: SFace's margin, in units of its own `deviation`."""
    lender = calibration("deep:sface", condition)
    if lender is None or people < SIZES[0]:
        return None
    margin = lender.margin(people, rate) * deviation / lender.deviation
    return float(best[RUNNERS_UP].mean()) + float(margin)
