"""Where a preparation puts each point of a picture."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from canthus.arrays import Floats
from canthus.face.face import Face
from canthus.media.display import MAX_ASPECT
from canthus.media.photo import Photo
from canthus.media.preparation import Preparation

_ON_FACE = 1.2  # eye distances from its middle


def placement(photo: Photo) -> Floats:
    """(3, 3): from x, y and 1 in the upright recorded pixels to the same in the photo's."""
    matrix, _ = _uncropped(photo.recorded_size, photo.aspect, photo.preparation)
    x, y, *_ = photo.preparation.crop or (0, 0)
    return _shift(-x, -y) @ matrix


def pointed_face(photo: Photo, faces: Sequence[Face]) -> Face | None:
    """The one at the point that the photo's address gave, however the photo was prepared."""
    assert photo.face_at
    point = (placement(photo) @ (*photo.face_at, 1))[:2]

    def distance(face: Face) -> float:
        return float(np.linalg.norm(face.points.mean(0) - point) / face.camera.scale)

    return min((face for face in faces if distance(face) < _ON_FACE), key=distance, default=None)


def aspect_corrected(photo: Photo, factor: float) -> Preparation:
    """The photo's preparation, changed to make its faces `factor` times as wide for their height.

    A crop goes on holding the same part of the scene.
    """
    before = photo.preparation
    sideways = 45 < before.rotation % 180 < 135
    aspect = photo.aspect / factor if sideways else photo.aspect * factor
    aspect = round(min(max(aspect, 1 / MAX_ASPECT), MAX_ASPECT), 3)
    if not before.crop:
        return replace(before, aspect=aspect)
    matrix, size = _uncropped(photo.recorded_size, aspect, before)
    edges = ((-0.5, side - 0.5) for side in before.crop[2:])
    corners = np.array(list(itertools.product(*edges, [1]))).T
    moved = (matrix @ np.linalg.inv(placement(photo)) @ corners)[:2] + 0.5
    start = np.clip(moved.min(1).round(), 0, size - 1)
    stop = np.clip(moved.max(1).round(), start + 1, size)
    x, y, width, height = map(int, (*start, *(stop - start)))
    return replace(before, aspect=aspect, crop=(x, y, width, height))


def _uncropped(
    recorded: tuple[int, int], aspect: float, preparation: Preparation
) -> tuple[Floats, Floats]:
    """The matrix and the picture's size before the crop. Each step keeps the centre the centre."""
    size = np.array(recorded)
    stretched = np.round(size * (max(aspect, 1), max(1 / aspect, 1)))
    angle = math.radians(preparation.rotation)
    turn = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    turned = np.ceil((np.abs(turn) @ stretched).round(6))
    linear = np.eye(3)
    linear[:2, :2] = np.diag([-1 if preparation.mirror else 1, 1]) @ turn * (stretched / size)
    return _shift(*(turned - 1) / 2) @ linear @ _shift(*(1 - size) / 2), turned


def _shift(x: float, y: float) -> Floats:
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])
