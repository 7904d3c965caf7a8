"""How much higher than usual two strangers score, given what their two faces share.

Strangers look alike to a matcher when both are children, both faxed, or both seen from the side.
The allowance is that excess. Where the faces lie beyond all that it was measured on, the pair is
`unmeasured`, and no allowance would be safe.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from canthus.arrays import Floats, Integers
from canthus.face.causes import CAUSES
from canthus.face.style import PARTS, shipped_style
from canthus.matchers.traits import Traits

# The dot product of two unexplained styles, and the least squared length of both, from which two
# pictures are of one unknown kind. Chosen on `handicaps.UNLISTED`.
SHARED_ODDNESS, LEAST_ODDNESS = 0.5, 1.3
LEAST_CROWDING = -0.5  # a face that is more unusual than this gains no more by it
DRAWN = 0.15  # a belief that counts where both faces have it, though it would not be named


class Unmeasured(IntEnum):
    """Why no rate of false alarms is known for a pair. Zero stands for a pair that has one."""

    PROBE = 1
    REFERENCE = 2
    DRAWINGS = 3
    ODD = 4
    NO_TRAITS = 5

    @property
    def reason(self) -> str:
        return _REASONS[self]


_REASONS = {
    Unmeasured.PROBE: "The probe is unsuitable, and no threshold was measured on such faces.",
    Unmeasured.REFERENCE: "This photo is unsuitable, and no threshold was measured on such faces.",
    Unmeasured.DRAWINGS: "Both seem to be drawings, and strangers' drawings score high together.",
    Unmeasured.NO_TRAITS: "The probe is unusual, and the gallery must be rebuilt to judge it.",
    Unmeasured.ODD: (
        "Both pictures are unusual in the same way, which can make strangers score high."
        " Nothing was measured on such pairs."
    ),
}


def terms(probes: Traits, references: Traits) -> Iterator[Floats]:
    """Each is (N, M), and is near 0 for two ordinary faces. The allowance is their weighted sum."""

    def both(one: Floats, other: Floats) -> Floats:
        return np.minimum(one[:, None], other)

    # The first steps of crowding, which set groups of adults apart, count for more than the rest.
    for span in ((LEAST_CROWDING, 0.3), (0, 0.8)):
        yield (probes.crowding.clip(*span)[:, None] + references.crowding.clip(*span)) / 2
    crowding = both(probes.crowding, references.crowding)
    yield crowding.clip(0, 0.8)
    yield np.maximum(crowding - 0.8, 0)
    yield both(probes.turn, references.turn)
    for cause in CAUSES:
        yield both(probes.belief(cause), references.belief(cause))
    weak = both(probes.weakness, references.weakness)
    for part in PARTS:
        shared = probes.style[:, part] @ references.style[:, part].T
        # Two photos of one person share some style too, so a little of it must cost nothing.
        yield np.log1p(2 * np.maximum(shared - 0.5, 0))
        yield np.log1p(2 * np.maximum(shared - 0.15, 0)) * weak


def allowance(weights: Floats, probes: Traits, references: Traits | None) -> Floats:
    """(N, M). Without the references' traits, (N, 1): as if each shared all of the probe's."""
    if references is None:
        each = (Traits(row[None]) for row in probes.values)
        return np.vstack([allowance(weights, probe, probe) for probe in each])
    return np.asarray(sum(w * term for w, term in zip(weights.tolist(), terms(probes, references))))


def least_allowance(weights: Floats | None) -> float:
    """No weight is negative, and only the first term can be."""
    return 0 if weights is None else LEAST_CROWDING * float(weights[0])


def unmeasured(probes: Traits, references: Traits | None) -> Integers:
    """(N, M) values of `Unmeasured`, or 0. Without the references' traits, as `allowance`."""
    if references is None:
        each = (Traits(row[None]) for row in probes.values)
        why = np.vstack([unmeasured(probe, probe) for probe in each])
        return np.where(why > Unmeasured.PROBE, Unmeasured.NO_TRAITS, why)
    one, other = (shipped_style().unexplained(side.style) for side in (probes, references))
    oddness = np.minimum(np.sum(one**2, 1)[:, None], np.sum(other**2, 1))
    drawn = np.minimum(probes.belief("drawing")[:, None], references.belief("drawing"))
    causes = {
        Unmeasured.PROBE: probes.unsuitable[:, None],
        Unmeasured.REFERENCE: references.unsuitable,
        Unmeasured.DRAWINGS: drawn > DRAWN,
        Unmeasured.ODD: (one @ other.T > SHARED_ODDNESS) & (oddness > LEAST_ODDNESS),
    }
    return np.select(list(causes.values()), list(causes))
