"""The small picture that stands for a photo in lists."""

import cv2
import numpy as np
import simplejpeg

from canthus.arrays import Pixels
from canthus.face.face import Face

SIDE = 128
MARGIN = 1.35  # of the face's box


def make_thumbnail(pixels: Pixels, face: Face | None = None) -> bytes:
    """A JPEG of the face, or without one of the whole photo, at most SIDE pixels either way."""
    if face is not None:
        x, y, width, height = face.box
        reach = MARGIN * max(width, height) / 2
        rows, columns = (
            slice(max(round(centre - reach), 0), max(round(centre + reach), 0))
            for centre in (y + height / 2, x + width / 2)
        )
        if pixels[rows, columns].size:
            pixels = pixels[rows, columns]
    height, width = pixels.shape[:2]
    if (zoom := SIDE / max(height, width)) < 1:
        size = max(round(width * zoom), 1), max(round(height * zoom), 1)
        pixels = np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)
    return bytes(simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), 85, colorsubsampling="420"))
