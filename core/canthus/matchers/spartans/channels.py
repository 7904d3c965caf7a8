"""The planes that are pooled into a feature, each (channels, height, width)."""

import cv2
import numpy as np

from canthus.arrays import Floats
from canthus.matchers.spartans.walsh import LOWEST, Pattern, walsh_bits, walsh_margins

_CONTRAST = 25  # grey levels of standard deviation that every picture is brought to
_FLAT = 4  # margins this small, in those levels, are noise more than pattern
_CODE_BITS = 4
_NEAR_TIE = 0.15  # a margin under this share of the local contrast leaves its bit in doubt
_DIRECTIONS = 12
_FAINT_HUE = 0.01  # no more than compression leaves in a grey photo


def filled(colour: Floats, shown: Floats) -> Floats:
    """What the photo does not show is filled from around it, so that its border is no edge."""
    weight = shown[..., None]
    blurred = _blur(np.dstack([colour * weight, weight]), 3)
    result: Floats = weight * colour + (1 - weight) * blurred[..., :3] / (blurred[..., 3:] + 1e-6)
    return result


def normalized(grey: Floats, shown: Floats) -> Floats:
    weights = shown / (shown.sum() + 1e-6)
    centred = grey - (weights * grey).sum()
    result: Floats = centred * (_CONTRAST / (np.sqrt((weights * centred**2).sum()) + _FLAT))
    return result


def hard_bits(grey: Floats, pattern: Pattern) -> Floats:
    """A plane of 0 and 1 for each of the pattern's bits."""
    return walsh_bits(_detail(grey, pattern), pattern).astype(np.float32)


def soft_bits(grey: Floats, pattern: Pattern) -> Floats:
    """Two planes for each bit: its margin above the pivot and below, over the local contrast."""
    margins = walsh_margins(_detail(grey, pattern), pattern)
    energy = np.einsum("chw,chw->hw", margins, margins) / len(margins)
    margins /= np.sqrt(_blur(energy, max(pattern.dilation, 2))) + _FLAT
    planes = np.empty((2 * len(margins), *grey.shape), np.float32)
    above = np.maximum(margins, np.zeros_like(margins), out=planes[: len(margins)])
    np.subtract(above, margins, out=planes[len(margins) :])
    return planes


def code_planes(grey: Floats, pattern: Pattern) -> Floats:
    """A plane for each value of a code, so that their means over a cell are a histogram of codes.

    The nine lowest coefficients give eight bits, which are read as two codes of four: a cell has
    too few pixels to fill 256 bins. A pixel votes with the strength of its pattern, and a bit that
    is nearly a tie splits the vote between the two codes that it could give.
    """
    margins = walsh_margins(_detail(grey, pattern), pattern, LOWEST)
    energy = np.einsum("chw,chw->hw", margins, margins) / len(margins)
    contrast = np.sqrt(_blur(energy, max(pattern.dilation, 2))) + _FLAT
    bits = np.clip(0.5 + margins / (2 * _NEAR_TIE * contrast), 0, 1)
    planes = np.empty((2**_CODE_BITS, len(bits) // _CODE_BITS, *grey.shape), np.float32)
    planes[0] = np.sqrt(energy) / contrast
    for place, bit in enumerate(bits.reshape(_CODE_BITS, -1, *grey.shape)):
        clear, raised = planes[: 2**place], planes[2**place : 2 ** (place + 1)]
        clear -= np.multiply(clear, bit, out=raised)
    return planes.reshape(-1, *grey.shape)


def gradients(grey: Floats) -> Floats:
    """The root of the gradient's size, shared between the two nearest of twelve directions."""
    across, down = (cv2.Sobel(grey, -1, x, 1 - x, ksize=1) for x in (1, 0))
    size, angle = (np.asarray(plane, np.float32) for plane in cv2.cartToPolar(across, down))
    directions = np.arange(_DIRECTIONS, dtype=np.float32)[:, None, None]
    apart = np.abs(angle * (_DIRECTIONS / 2 / np.pi) - directions)
    strength = np.sqrt(size)
    strength /= _blur(strength, 2) + 0.1
    planes: Floats = np.maximum(1 - np.minimum(apart, _DIRECTIONS - apart), 0) * strength
    return planes


def colours(colour: Floats, shown: Floats) -> Floats:
    """Red over green, green over blue and lightness, against the skin's, so a cast cancels."""
    red, green, blue = np.log(colour + 10).transpose(2, 0, 1)
    planes = np.array([red - green, green - blue, (red + green + blue) / 10])
    skin = planes[:, ::2, ::2][:, shown[::2, ::2] >= min(shown[::2, ::2].max(), 0.5)]
    result: Floats = planes - np.median(skin, axis=1)[:, None, None]
    return result


def colourfulness(hues: Floats, shown: Floats) -> float:
    """0 for a grey photo, whose lack of hues says nothing about the face, and 1 for the rest."""
    spread = (np.abs(hues) * shown).sum() / (shown.sum() + 1e-6)
    return float(np.clip(spread / _FAINT_HUE - 1, 0, 1))


def _detail(grey: Floats, pattern: Pattern) -> Floats:
    """Without the local mean, which would otherwise outweigh every other coefficient."""
    return grey - _blur(grey, pattern.size * pattern.dilation / 2)


def _blur(picture: Floats, sigma: float) -> Floats:
    side = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(picture, (side, side), sigma), np.float32)
