"""Grey patches of a face, and its exposure and compression, measured on the face alone."""

from typing import Literal

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.face.frame import crop

BLOCK = 8
_BEFORE, _AFTER = (np.roll(np.arange(BLOCK), step) for step in (1, -1))
LARGEST_PATCH = 256  # pixels a side, around the eyes

Exposure = Literal["good", "dark", "washed out", "flat", "blank"]
Compression = Literal["not visible", "visible", "heavy"]


def face_patch(pixels: Pixels, face: Face) -> Floats:
    """The grey pixels around the eyes, brows and cheeks, as they are in the photo."""
    reach = min(0.9 * face.camera.scale, LARGEST_PATCH / 2)
    last = np.array(pixels.shape[1::-1]) - 1
    corners = face.eyes.mean(0) + reach * np.array([[-1], [1]])
    (left, top), (right, bottom) = np.clip(corners, 0, last).astype(int)
    return cv2.cvtColor(pixels[top : bottom + 1, left : right + 1], cv2.COLOR_RGB2GRAY).astype(
        np.float32
    )


def level_grey(
    pixels: Pixels, face: Face, distance: float, middle: tuple[float, float], size: tuple[int, int]
) -> Floats:
    """The face upright and in grey, with its eyes `distance` apart about `middle`."""
    turn = cv2.getRotationMatrix2D((0, 0), -face.pose.roll, 1)[:, :2]
    linear = face.camera.scale / distance * turn
    corner = face.eyes.mean(0) - linear @ middle
    grey: Floats = crop(pixels, np.column_stack([linear, corner]), *size).mean(2, dtype=np.float32)
    return grey


def exposure(patch: Floats) -> Exposure:
    """By the range of tones and not by their mean, so that dark skin is not called dark."""
    tones = np.sort(patch[::2, ::2], None)  # `percentile` takes several times as long
    places = np.arange(len(tones))
    darkest, brightest = np.interp((0.02 * places[-1], 0.98 * places[-1]), places, tones)
    if brightest - darkest < 6:
        return "blank"
    if np.mean(patch > 250) > 0.35:
        return "washed out"
    if brightest < 40:
        return "dark"
    return "flat" if brightest - darkest < 28 else "good"


def compression(patch: Floats) -> Compression:
    """By how much larger the steps are on JPEG's grid than off it, wherever the grid lies."""
    ratios = []
    for plane in (patch, patch.T):
        steps = np.minimum(np.abs(np.diff(plane)), 12).mean(0) + 0.5
        if len(steps) < 3 * BLOCK:
            return "not visible"
        by_phase = steps[: len(steps) // BLOCK * BLOCK].reshape(-1, BLOCK).mean(0)
        ratios.append((2 * by_phase / (by_phase[_BEFORE] + by_phase[_AFTER])).max())
    blockiness = sum(ratios) / 2
    return "heavy" if blockiness > 2.4 else "visible" if blockiness > 1.6 else "not visible"
