"""Drawing a pleated surgical mask on a frontal portrait, for the demo's masked probe."""

import cv2
import numpy as np
from scipy.interpolate import PchipInterpolator

from canthus.arrays import Floats, Pixels
from canthus.face import landmarks
from composites import blur, soft_polygon

CLOTH = np.array([156, 190, 212])
HEM = np.array([214, 226, 234])


def _curve(points: Floats) -> Floats:
    steps = np.arange(len(points))
    return np.asarray(PchipInterpolator(steps, points)(np.linspace(0, steps[-1], 60)))


def _stroke(curve: Floats, size: tuple[int, ...], width: int) -> Floats:
    ink = np.zeros((*size[:2], 1), np.uint8)
    cv2.polylines(ink, [(curve * 16).astype(np.int32)], False, (255,), width, cv2.LINE_AA, shift=4)
    return blur(ink / np.float32(255), 0.6)


def wear_mask(pixels: Pixels, points: Floats, random: np.random.Generator) -> Pixels:
    jaw, bridge = points[landmarks.JAW], points[landmarks.NOSE_RIDGE[2]] - np.array([0, 2])
    left, right = jaw[1] + np.array([6, 12]), jaw[-2] + np.array([-6, 12])
    lower = jaw[2:-2] + 0.07 * (jaw[2:-2] - bridge) * np.hanning(len(jaw) - 4)[:, None]
    beside_nose = bridge + np.array([[-32, 10], [-10, 2], [0, 0], [10, 2], [32, 10]])
    top = _curve(np.vstack([left, beside_nose, right]))
    outline = np.vstack([top, _curve(np.vstack([left, lower, right]))[::-1]])

    # Across the cloth from -1 to 1, and down it from 0 to 1.
    y, x = np.indices(pixels.shape[:2], np.float32)
    across = np.clip((x - bridge[0]) / ((right[0] - left[0]) / 2), -1, 1)
    down = (y - bridge[1]) / (jaw[landmarks.CHIN, 1] - bridge[1])
    spread = 0.47 + (down - 0.5) * (1 + 0.9 * across**2)  # the pleats gather at the sides
    wobble = blur(random.normal(size=x.shape).astype(np.float32), 12)
    pleats = blur(((np.clip(spread + 0.25 * wobble, 0.3, 0.9) - 0.3) / 0.2) % 1, 0.9)
    pleated = blur(((spread > 0.3) & (spread < 0.9)).astype(np.float32), 0.9)
    light = 1.02 - 0.26 * abs(across) ** 2.5 - 0.2 * np.clip(down - 0.45, 0, 1)
    light += 0.1 * np.exp(-((across / 0.2) ** 2) - ((down - 0.25) / 0.25) ** 2)
    light += pleated * (0.17 * np.sqrt(pleats) - 0.14) + random.normal(0, 0.012, x.shape)
    hem = 0.75 * _stroke(np.vstack([outline, outline[:1]]), pixels.shape, 8)
    cloth = (CLOTH + hem * (HEM - CLOTH)) * light[..., None]

    photo = pixels * (1 - 0.35 * soft_polygon(outline + np.array([0, 4]), pixels.shape, 4))
    for corner, ear in ((left, jaw[0]), (right, jaw[-1])):
        loop = _stroke(np.array([corner, ear + 0.04 * (ear - bridge)]), pixels.shape, 1)
        photo += loop * (0.95 * HEM - photo)
    photo += soft_polygon(outline, pixels.shape, 0.7) * (cloth - photo)
    return np.asarray(np.clip(photo, 0, 255), np.uint8)
