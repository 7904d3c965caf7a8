"""From a photo to what a case says of it, and how two such pictures relate."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.casework.records import Digest, Exhibit, Picture
from canthus.face.face import Face
from canthus.media.original import whole_sha256
from canthus.media.photo import Photo
from canthus.media.placement import placement

_GRID = 4  # cells a side


def picture_of(photo: Photo) -> Picture:
    height, width = photo.pixels.shape[:2]
    excerpt = photo.page is not None or photo.time is not None
    return Picture(
        Digest(photo.sha256),
        photo.name,
        width,
        height,
        captured=photo.captured,
        page=photo.page,
        seconds=photo.time,
        whole_sha256=whole_sha256(photo.data, photo.name) if excerpt else "",
        reading=photo.reading,
        file_notes=photo.file_notes,
        notes=photo.notes,
        preparation=photo.preparation,
        placement=tuple(placement(photo)[:2].ravel().tolist()),
        cell_means=cell_means(photo.pixels) if photo.preparation else (),
    )


def cell_means(pixels: Pixels) -> tuple[int, ...]:
    """The mean red, green and blue of each cell of a grid, against which a replay is checked.

    A hash would not do, since processors round an interpolated pixel differently.
    """
    cells = cv2.resize(pixels, (_GRID, _GRID), interpolation=cv2.INTER_AREA)
    return tuple(map(int, cells.ravel()))


def one_face(picture: Picture, face: Face, other_picture: Picture, other: Face) -> bool:
    """Whether both mark one face of one original, however each picture was prepared."""
    if picture.sha256 != other_picture.sha256:
        return False
    if picture.same_pixels(other_picture):
        return face is other or face.coincides(other)
    # Eyes are found less surely in a squashed or dithered face, so they may lie twice as far off.
    there = _matrix(other_picture) @ np.linalg.inv(_matrix(picture))
    return _near(there, face, other) or _near(np.linalg.inv(there), other, face)


def same_questioned(one: Exhibit, other: Exhibit) -> bool:
    """The same for exhibits. Where no face has been chosen yet, the photo decides."""
    if one.face and other.face:
        return one_face(one.picture, one.face, other.picture, other.face)
    return one.picture.sha256 == other.picture.sha256


def pose_difference(one: Face | None, other: Face | None) -> float:
    """In degrees of yaw and pitch together. It is infinite where a face has not been chosen."""
    if not (one and other):
        return math.inf
    return math.hypot(one.pose.yaw - other.pose.yaw, one.pose.pitch - other.pose.pitch)


def by_pose(exhibits: Iterable[Exhibit], wanted: Face | None) -> list[Exhibit]:
    """Those whose head points most nearly as `wanted` does come first."""
    return sorted(exhibits, key=lambda each: pose_difference(each.face, wanted))


def _matrix(picture: Picture) -> Floats:
    return np.reshape((*picture.placement, 0, 0, 1), (3, 3))


def _near(matrix: Floats, face: Face, other: Face) -> bool:
    moved = matrix[:2] @ np.append(face.eyes.mean(0), 1)
    return bool(np.linalg.norm(moved - other.eyes.mean(0)) < other.camera.scale)
