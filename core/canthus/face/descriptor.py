"""One pass of the project's own descriptor, which templates, quality and correlation all read."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.face.frame import ARCFACE, DESCRIPTOR_SIDE, crop, inverse, similarity
from canthus.face.ranges import shipped_ranges
from canthus.runtime.network import Network, as_batch
from canthus_resources import FOLDER

FILE = FOLDER / "descriptor.onnx"
SIZE = 128
# The last tensor of each stage: 32 x 56 x 56, 64 x 28 x 28, 160 x 14 x 14 and 288 x 7 x 7.
STAGES = (
    "/trunk/stages.0/stages.0.0/stages.0.0.2/Relu_output_0",
    "/trunk/stages.1/stages.1.2/Relu_output_0",
    "/trunk/stages.2/stages.2.6/Relu_output_0",
    "/trunk/stages.3/stages.3.2/Relu_output_0",
)
# Rows of the crop, in fourteenths of its side. The columns leave out the background at each side.
_FACE, _EYES, _MOUTH, _COLUMNS = (2, 13), (5, 8), (9, 13), (3, 11)

_threads = 0


@dataclass(frozen=True, eq=False)
class Description:
    vector: Floats  # (SIZE,), not yet of unit length
    certainty: float  # the logit of the cosine that the network expects to a clean photo's vector
    maps: tuple[Floats, ...]  # (channels, side, side) for each of STAGES

    @cached_property
    def statistics(self) -> Floats:
        """Each channel's mean and spread over the face, which show the kind of photo."""
        parts = []
        for stage in self.maps:
            face = _region(stage, _FACE)
            mean = _means(face)
            parts += [mean, np.sqrt(_means(np.square(face - mean[:, None])))]
        parts += [_means(_region(x, rows)) for x in self.maps[1:3] for rows in (_EYES, _MOUTH)]
        return np.asarray(np.sqrt(np.concatenate(parts)))


def _region(stage: Floats, rows: tuple[int, int]) -> Floats:
    """(channels, cells)."""
    top, bottom, left, right = (edge * stage.shape[1] // 14 for edge in (*rows, *_COLUMNS))
    return stage[:, top:bottom, left:right].reshape(len(stage), -1)


def _means(rows: Floats) -> Floats:
    """As a product, since `mean` is slow over many short rows."""
    return rows @ np.full(rows.shape[1], 1 / rows.shape[1], np.float32)


def to_photo(face: Face, side: int = DESCRIPTOR_SIDE) -> Floats:
    """(2, 3): the affine map from the ArcFace crop to the photo."""
    template = (ARCFACE + 0.5) * side / DESCRIPTOR_SIDE - 0.5
    return inverse(similarity(face.anchors, template))


def aligned(pixels: Pixels, face: Face, side: int = DESCRIPTOR_SIDE) -> Pixels:
    """The ArcFace crop, with grey for whatever lies outside the photo."""
    return crop(pixels, to_photo(face, side), side, side)


def use_threads(threads: int) -> None:
    """One network serves the whole process, since judging a face's quality needs no engine."""
    global _threads
    _threads = threads


def network() -> Network:
    return _network(_threads)


@cache
def _network(threads: int) -> Network:
    shape, ranges = (1, 3, DESCRIPTOR_SIDE, DESCRIPTOR_SIDE), shipped_ranges(FILE.stem)
    return Network(FILE, shape, threads=threads, inner=STAGES, ranges=ranges)


def describe(view: Pixels) -> Description:
    """Of an aligned crop. The last few are remembered, so that asking again costs nothing."""
    return _describe(view.tobytes())


@lru_cache(maxsize=24)
def _describe(data: bytes) -> Description:
    view = np.frombuffer(data, np.uint8).reshape(DESCRIPTOR_SIDE, DESCRIPTOR_SIDE, 3)
    vector, certainty, *maps = (np.asarray(x[0], np.float32) for x in network()(as_batch(view)))
    for array in (vector, *maps):
        array.flags.writeable = False
    return Description(vector, float(certainty), tuple(maps))
