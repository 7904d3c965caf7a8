"""Telling one photo and its copies from two photos. A face always matches itself."""

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.face.imaging import level_grey

SIDE, EYE_DISTANCE = 40, 20  # pixels
COPY = 0.98  # just above the London set's neutral and smiling portraits of one sitting


def fingerprint(pixels: Pixels, face: Face) -> Floats:
    """(SIDE, SIDE), of unit length: the face's light and shade, without its finest or coarsest."""
    grey = level_grey(pixels, face, EYE_DISTANCE, ((SIDE - 1) / 2, 0.3 * SIDE), (SIDE, SIDE))
    fine, coarse = (np.asarray(cv2.GaussianBlur(grey, (0, 0), sigma)) for sigma in (0.8, 3))
    return np.asarray((fine - coarse) / (np.linalg.norm(fine - coarse) + 1e-6), np.float32)


def copies(one: Floats, other: Floats) -> bool:
    """Whether two fingerprints are of one exposure, though cropped, scaled, mirrored or resaved."""
    return bool(max(np.vdot(one, other), np.vdot(one, other[:, ::-1])) > COPY)
