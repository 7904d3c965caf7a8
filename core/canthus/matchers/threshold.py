"""The score that the best match of a stranger reaches only as often as the analyst allows.

It rests on the people who rank just behind the leaders. They rise with the gallery's size, with the
number of photos a person, and with how alike the gallery looks, and so the threshold rises too.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from canthus.arrays import Floats

# The first three may be relatives, or one person's ids that were not seen as such.
RUNNERS_UP = slice(3, 13)
SIZES = (6, 16, 40, 100, 300, 1000, 3000)  # the galleries that margins are measured on, in people
RATES = (0.5, 0.1, 0.01)  # a search, at which margins are measured
CHANCES = (3e-2, 1e-3)  # a comparison, at which look-alikes' scores are measured
LOOK_ALIKES = 16  # the floor allows for so many, also where too few are enrolled to show how alike
_TRIED_RATES = np.geomspace(0.999, 1e-6, 80)


@dataclass(frozen=True)
class StrangerScores:
    """How high different people score, by one matcher and for probes in one condition."""

    margins: list[list[float]]  # (SIZES, RATES): a stranger's best score over the runners-up's mean
    look_alikes: list[float]  # (CHANCES,): scores within the most alike group of people or photos
    deviation: float  # of the scores between different people
    set_margin: float = 0.0  # how much higher they reach against several faces together

    def threshold(self, best: Floats, people: int, photos: int, rate: ArrayLike) -> Floats:
        """At each rate. `best` holds each leading person's best score, in falling order."""
        # In a small gallery, or where few look like the probe, the runners-up say too little.
        floor = self.floor(LOOK_ALIKES * photos / people, rate)
        if people < SIZES[0] or not len(best[RUNNERS_UP]):  # all the leaders can be one person
            return floor
        return np.asarray(np.maximum(floor, best[RUNNERS_UP].mean() + self.margin(people, rate)))

    def rates_reaching(self, scores: Floats, best: Floats, people: int, photos: int) -> Floats:
        """For each score, the share of strangers' searches whose best match reaches it."""
        lines = self.threshold(best, people, photos, _TRIED_RATES)
        return np.exp(np.interp(scores, lines, np.log(_TRIED_RATES)))

    def floor(self, comparisons: float, rate: ArrayLike) -> Floats:
        """What the best of so many look-alikes reaches at that rate."""
        return _along(_rarity(CHANCES), self.look_alikes, _rarity(rate) + np.log(comparisons))

    def margin(self, people: int, rate: ArrayLike) -> Floats:
        at_size = [np.interp(np.log(people), np.log(SIZES), r) for r in np.array(self.margins).T]
        return _along(_rarity(RATES), at_size, _rarity(rate))

    def for_sets(self) -> "StrangerScores":
        margins, floor = (np.add(x, self.set_margin) for x in (self.margins, self.look_alikes))
        return StrangerScores(margins.tolist(), floor.tolist(), self.deviation)

    def in_units(self, deviation: float) -> "StrangerScores":
        """For a matcher with that deviation. Its look-alikes are unknown, so it has no floor."""
        margins = np.array(self.margins) * deviation / self.deviation
        return replace(
            self, margins=margins.tolist(), look_alikes=[-1e9, -1e9], deviation=deviation
        )


def _rarity(rate: ArrayLike) -> Floats:
    """The scale on which the highest of many scores is a straight line (Gumbel's)."""
    return np.asarray(-np.log(-np.log1p(-np.asarray(rate))))


def _along(known: Floats, scores: ArrayLike, wanted: Floats) -> Floats:
    """Through the measured points, and straight on beyond the first and the last."""
    values = np.asarray(scores)
    piece = np.clip(np.searchsorted(known, wanted) - 1, 0, len(known) - 2)
    slopes = np.diff(values) / np.diff(known)
    return np.asarray(values[piece] + slopes[piece] * (wanted - known[piece]))
