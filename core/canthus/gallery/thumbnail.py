"""The small picture that stands for a photo in lists."""

import io

from PIL import Image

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
    image = Image.fromarray(pixels)
    image.thumbnail((SIDE, SIDE))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=85)
    return file.getvalue()
