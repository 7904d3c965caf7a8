"""The 79-point scheme. Left and right are the image's, for an upright face."""

import numpy as np

from canthus.arrays import Floats

COUNT = 79

JAW = range(13)  # left temple, round the chin, to the right temple
FOREHEAD = range(13, 18)  # left to right
LEFT_BROW = range(18, 28)  # a loop: outer end, along the top, back along the bottom
RIGHT_BROW = range(28, 38)
LEFT_EYE = range(38, 46)  # a loop: outer corner, upper lid, inner corner, lower lid
RIGHT_EYE = range(46, 54)
PUPILS = range(54, 56)
NOSE_RIDGE = range(56, 61)  # between the eyes, down over the tip, to the base
LEFT_NOSE = range(61, 64)  # side, wing, nostril
RIGHT_NOSE = range(64, 67)
LIPS = range(67, 75)  # a loop: left corner, upper lip, right corner, lower lip
INNER_LIPS = range(75, 77)  # upper, lower
CHEEKS = range(77, 79)

EYE_CORNERS = ((38, 42), (46, 50))
CHIN = 6
NOSE_TIP = 59
MOUTH_CORNERS = (67, 71)
PERIOCULAR = range(LEFT_BROW.start, PUPILS.stop)

# Point sequences that draw a face as lines.
CURVES: tuple[tuple[int, ...], ...] = (
    (*JAW, *reversed(FOREHEAD), JAW[0]),
    *((*loop, loop[0]) for loop in (LEFT_BROW, RIGHT_BROW, LEFT_EYE, RIGHT_EYE, LIPS)),
    tuple(NOSE_RIDGE),
    (*LEFT_NOSE, NOSE_RIDGE[-1], *reversed(RIGHT_NOSE)),
)

# In a mirrored photo, point i takes the place of point MIRROR[i].
MIRROR = np.array(
    [
        *reversed(JAW),
        *reversed(FOREHEAD),
        *RIGHT_BROW,
        *LEFT_BROW,
        *RIGHT_EYE,
        *LEFT_EYE,
        *reversed(PUPILS),
        *NOSE_RIDGE,
        *RIGHT_NOSE,
        *LEFT_NOSE,
        *(LIPS[i] for i in (4, 3, 2, 1, 0, 7, 6, 5)),
        *INNER_LIPS,
        *reversed(CHEEKS),
    ]
)

_ANCHOR_PAIRS = np.array([*EYE_CORNERS, (NOSE_TIP,) * 2, *((i, i) for i in MOUTH_CORNERS)])


def anchors(points: Floats) -> Floats:
    """Eye centres, nose tip and mouth corners: (..., 79, d) -> (..., 5, d)."""
    middle: Floats = points[..., _ANCHOR_PAIRS, :].mean(-2)
    return middle
