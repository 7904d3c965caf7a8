"""A synthesized view must never pass for a photo, so it says what it is in its own pixels."""

import cv2
import numpy as np

from canthus.arrays import Pixels

_WORD = "synthesized"
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def stamp(pixels: Pixels) -> Pixels:
    """A copy with "synthesized" in its lower left corner, white on black."""
    stamped = np.array(pixels, order="C")
    height, width = stamped.shape[:2]
    (natural, _), _ = cv2.getTextSize(_WORD, _FONT, 1, 1)
    scale = min(max(width / 3.2, 58), width - 4) / natural
    (across, up), down = cv2.getTextSize(_WORD, _FONT, scale, 1)
    stamped[max(height - up - down - 2, 0) :, : across + 4] = 0
    cv2.putText(stamped, _WORD, (2, height - down - 1), _FONT, scale, (255,) * 3, 1, cv2.LINE_AA)
    return stamped
