"""From a periocular picture to the high-dimensional feature."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.face import landmarks
from canthus.matchers.spartans import channels
from canthus.matchers.spartans.recipe import Features
from canthus.matchers.spartans.views import WIDE, Periocular
from canthus.matchers.spartans.walsh import to_grey, walsh_codes

_PLANES = {
    "bits": channels.hard_bits,
    "soft bits": channels.soft_bits,
    "code histograms": channels.code_planes,
}
# The side of a part's cells, and its weight beside the Walsh bits.
_GRADIENTS, _COLOUR = (4, 0.8), (3, 0.8)
_SHAPE_POINTS, _SHAPE_WEIGHT = np.arange(landmarks.PERIOCULAR.start, landmarks.NOSE_RIDGE[2]), 5.0
_ROOT_FLOOR = 0.002  # keeps the square root's slope finite at zero
_HALF = WIDE.width // 2
_OVERLAP = 8  # columns past the middle, so that patches there see real neighbours
_NEAR_HALF = 0.7  # how much more the half counts that a turned face shows to the camera


def extract(view: Periocular, features: Features) -> Floats:
    """(2, D): the feature's values, and for each how much of it the photo showed, 0 to 1."""
    if features.encoding in ("pixels", "codes"):
        grey = to_grey(view.pixels)
        coded = features.encoding == "codes"
        images = [walsh_codes(grey, pattern) for pattern in features.patterns] if coded else [grey]
        values = np.ravel([(image - image.mean()) / (image.std() + 1e-6) for image in images])
        return np.stack([values, np.ones_like(values)])
    halves = np.concatenate(list(_parts(view, features)), -1)
    if not features.mirror:
        return halves.reshape(2, -1)
    values, shown = halves
    lean = _NEAR_HALF * np.sin(np.radians(view.yaw))
    weights = shown * np.array([[1 + lean], [1 - lean]], np.float32) + 1e-6
    return np.stack([(weights * values).sum(0) / weights.sum(0), shown.max(0)])


def _parts(view: Periocular, features: Features) -> Iterator[Floats]:
    """Each (values and shown, left half and mirrored right half, features)."""
    shown = _side_by_side(view.shown)
    colour = channels.filled(_side_by_side(view.pixels), shown)
    grey = channels.normalized(to_grey(colour), shown)
    for pattern in features.patterns:
        cell = 4 if pattern.size == 3 and pattern.dilation <= 2 else 6
        yield pooled(_PLANES[features.encoding](grey, pattern), shown, cell, 1)
    if "gradients" in features.extras:
        yield pooled(channels.gradients(grey), shown, *_GRADIENTS)
    if "colour" in features.extras:
        planes = channels.colours(colour, shown)
        yield pooled(planes[:2], shown * channels.colourfulness(planes[:2], shown), *_COLOUR)
        yield pooled(planes[2:], shown, *_COLOUR)
    if "shape" in features.extras:
        sides = np.stack([_SHAPE_POINTS, landmarks.MIRROR[_SHAPE_POINTS]])
        points = _SHAPE_WEIGHT * view.points[sides] * [[(1, 1)], [(-1, 1)]]
        yield np.array([points.reshape(2, -1), view.visible[sides].repeat(2, 1)], np.float32)


def _side_by_side(picture: Pixels | Floats) -> Floats:
    """The left half and, beside it, the right half mirrored to look like it."""
    reach = _HALF + _OVERLAP
    return np.hstack([picture[:, :reach], picture[:, : -reach - 1 : -1]], dtype=np.float32)


def pooled(planes: Floats, shown: Floats, cell: int, weight: float) -> Floats:
    """Square-rooted means of `planes` (channels, height, width) over what each cell shows."""
    rows, columns = _tents(WIDE.height, WIDE.height, cell), _tents(_HALF + _OVERLAP, _HALF, cell)

    def pool(stack: Floats) -> Floats:
        across = stack.reshape(-1, _HALF + _OVERLAP) @ columns.T
        pooled: Floats = rows @ across.reshape(len(stack), WIDE.height, -1)
        return pooled.reshape(-1, 2, len(columns)).transpose(1, 0, 2).reshape(2, -1)

    cover = np.tile(pool(shown[None]), len(planes))
    means = pool(planes * shown) / (cover + 1e-3)
    roots = np.sqrt(np.abs(means) + _ROOT_FLOOR) - _ROOT_FLOOR**0.5
    return np.stack([weight * np.copysign(roots, means), cover])


@cache
def _tents(length: int, span: int, cell: int) -> Floats:
    """(cells, length): overlapping triangular weights, so that a small shift changes little."""
    centres = np.arange((cell - 1) / 2, span, cell)
    tents = np.maximum(cell - np.abs(np.arange(length) - centres[:, None]), 0)
    return np.asarray(tents / tents.sum(1, keepdims=True), np.float32)
