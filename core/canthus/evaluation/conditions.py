"""Making hard probes from good photos, to measure and calibrate on."""

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face import landmarks
from canthus.face.face import Face


def masked(pixels: Pixels, face: Face, random: np.random.Generator) -> Pixels:
    """A plain mask of any colour, from the bridge of the nose to under the chin."""
    bridge = face.points[list(landmarks.NOSE_RIDGE[1:4])]
    top = bridge[1] + random.uniform(-0.6, 0.6) * (bridge[2] - bridge[1])
    outline = np.vstack([face.points[list(landmarks.JAW[1:-1])], top])
    outline[[0, -2]] += random.uniform(0.1, 0.6) * (outline[[1, -3]] - outline[[0, -2]])
    outline[1:-2] += 0.06 * (outline[1:-2] - top)
    colour = np.clip(random.uniform(20, 240) + random.normal(0, 25, 3), 0, 255).tolist()
    covered = cv2.fillPoly(pixels.copy(), [np.round(outline).astype(np.int32)], colour, cv2.LINE_AA)
    return np.asarray(covered, np.uint8)


def eyes_only(pixels: Pixels, face: Face, random: np.random.Generator) -> Pixels:
    """A strip of eyes and brows."""
    centre, reach = face.eyes.mean(0), max(face.eye_distance, 0.6 * face.camera.scale)
    before: Floats = random.uniform((1.0, 0.5), (1.3, 0.7))
    after: Floats = random.uniform((1.0, 0.3), (1.3, 0.5))
    (left, top), (right, bottom) = np.maximum(
        [centre - reach * before, centre + reach * after], 0
    ).astype(int)
    return pixels[top : bottom + 1, left : right + 1].copy()


def small(pixels: Pixels, face: Face, random: np.random.Generator) -> Pixels:
    """11 to 20 pixels between the eyes, at JPEG qualities from 40 to 80."""
    scale = min(1.0, random.uniform(11, 20) / face.camera.scale)
    shrunk = cv2.resize(pixels[..., ::-1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    data = cv2.imencode(".jpg", shrunk, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 81))])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB), np.uint8)


DEGRADATIONS = {"masked": masked, "eyes": eyes_only, "small": small}
