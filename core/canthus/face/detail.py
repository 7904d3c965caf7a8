"""How many pixels between the eyes a face's detail is worth, whatever its size in the photo."""

from functools import cache

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.face.imaging import level_grey
from canthus.runtime.network import Network
from canthus_resources import FOLDER

MOST = 40  # pixels between the eyes. Finer detail is not told apart.
WIDTH, HEIGHT = 64, 32


def eye_patch(pixels: Pixels, face: Face) -> Floats:
    """(1, HEIGHT, WIDTH): eyes and brows at one size and contrast, in grey about 128."""
    grey = level_grey(pixels, face, MOST, (WIDTH / 2, 0.62 * HEIGHT), (WIDTH, HEIGHT))
    return np.asarray(128 + 64 * (grey - grey.mean()) / (grey.std() + 2))[None]


@cache
def network() -> Network:
    return Network(FOLDER / "detail.onnx", (1, 1, HEIGHT, WIDTH), exact=True, threads=1)


def detail(pixels: Pixels, face: Face) -> float:
    return float(MOST * np.exp(network()(eye_patch(pixels, face)[None])[0][0]))
