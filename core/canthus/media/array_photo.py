"""A photo that a program holds as an array, made into the file that everything else expects."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from canthus.errors import InputError
from canthus.media.limits import check_size
from canthus.media.original import Original


def array_original(array: NDArray[Any], name: str, compression: int = 0) -> Original:
    """From grey, RGB or RGBA values: 8 or 16 bits, or floating point from 0 to 1.

    Args:
        compression: PNG's level, from 0 to 9. It is only worth its time for a photo that is kept.
    """
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not array.size or not (array.ndim == 2 or array.shape[2:] in ((3,), (4,))):
        raise InputError(
            f"{name} has the shape {array.shape}. A photo's is (height, width) in grey, or"
            " (height, width, 3) in RGB."
        )
    check_size(array.shape[1], array.shape[0], name)
    file = io.BytesIO()
    Image.fromarray(_levels(array, name)).save(file, "PNG", compress_level=compression)
    return Original(name, file.getvalue())


def _levels(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.dtype == np.uint8 or (array.dtype == np.uint16 and array.ndim == 2):
        return array
    if array.dtype == np.uint16:
        array = array / np.float32(65535)
    if array.dtype.kind != "f" or not (array.min() >= 0 and array.max() <= 1):
        raise InputError(
            f"{name} holds {array.dtype} values from {array.min()} to {array.max()}. A photo's are"
            " uint8, uint16, or floating point from 0 to 1."
        )
    return np.asarray(np.rint(array * 255), np.uint8)
