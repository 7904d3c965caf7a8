"""The small pictures of faces. One takes a fraction of a millisecond, so any thread makes them."""

from functools import lru_cache

from PySide6.QtGui import QImage

from canthus_app.widgets.pictures import read_image


@lru_cache(maxsize=256)
def thumbnail(jpeg: bytes) -> QImage:
    return read_image(jpeg)
