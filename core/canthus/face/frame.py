"""Square crops around a face, which is how the networks see it."""

from dataclasses import dataclass

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.face.shape import Camera, Pose

GREY = (128, 128, 128)  # stands for whatever lies outside the photo
HEAD_CENTRE = np.array([[0.0, 0.38, 0.35]])  # on the generic face
FACE_HEIGHT = 2.8  # from forehead to chin, in frontal eye distances
LANDMARKER_SPAN = 1.3  # the side of the landmarker's crop, in face heights
LANDMARKER_SIDE = 96
DESCRIPTOR_SIDE = 112
# Where the five anchors lie, on average, in the ArcFace crop that face descriptors expect. The
# published template is for pupils and wider lips, and would enlarge the face by 5%.
ARCFACE = np.array([[38.0, 53.3], [73.0, 53.3], [55.5, 72.0], [40.1, 91.2], [70.9, 91.2]])


@dataclass(frozen=True)
class CropFrame:
    """Roughly where a face is: its centre and height in pixels, and its tilt in radians."""

    x: float
    y: float
    height: float
    roll: float

    @classmethod
    def of(cls, camera: Camera) -> "CropFrame":
        x, y = camera.project(HEAD_CENTRE)[0].tolist()
        roll = float(np.radians(Pose.from_rotation(camera.rotation).roll))
        return cls(x, y, FACE_HEIGHT * camera.scale, roll)

    def to_photo(self) -> Floats:
        """(2, 3): the affine map from the landmarker's crop to the photo."""
        step = LANDMARKER_SPAN * self.height / LANDMARKER_SIDE
        cos, sin = step * np.cos(self.roll), step * np.sin(self.roll)
        linear = np.array([[cos, -sin], [sin, cos]])
        return self.centred(linear, LANDMARKER_SIDE)

    def centred(self, linear: Floats, side: int) -> Floats:
        """(2, 3): the map with that linear part from a square crop around the face to the photo."""
        return np.column_stack([linear, (self.x, self.y) - linear.sum(1) * (side - 1) / 2])


def similarity(source: Floats, target: Floats) -> Floats:
    """(2, 3): the least-squares shift, turn and scale from one set of points (n, 2) to another."""
    a, b = source @ (1, 1j), target @ (1, 1j)
    start, end = a.sum() / len(a), b.sum() / len(b)
    a, b = a - start, b - end
    factor = np.vdot(a, b) / np.vdot(a, a).real
    shift = end - factor * start
    return np.array(
        [[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]]
    )


def inverse(affine: Floats) -> Floats:
    return np.asarray(cv2.invertAffineTransform(affine), float)


def transform(points: Floats, affine: Floats) -> Floats:
    moved: Floats = points @ affine[:, :2].T + affine[:, 2]
    return moved


def inside(points: Floats, pixels: Pixels) -> Booleans:
    limits = np.array(pixels.shape[1::-1]) - 0.5
    return np.asarray(((points >= -0.5) & (points <= limits)).all(1))


def crop(pixels: Pixels, to_photo: Floats, width: int, height: int) -> Pixels:
    """Resample through an affine map, averaging where one new pixel covers several old ones."""
    (a, b, _), (c, d, _) = to_photo.tolist()
    step = abs(a * d - b * c) ** 0.5
    factor = int(step + 0.5)
    if factor > 1:
        pixels, to_photo = _reduce(pixels, to_photo, width, height, factor)
    flags = (cv2.INTER_CUBIC if step < 0.7 else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
    cropped = cv2.warpAffine(pixels, to_photo, (width, height), flags=flags, borderValue=GREY)
    return np.asarray(cropped, np.uint8)


def _reduce(
    pixels: Pixels, to_photo: Floats, width: int, height: int, factor: int
) -> tuple[Pixels, Floats]:
    """The part of the photo that a crop needs, averaged over blocks, and the map into that part."""
    corners = transform(np.array([[0.0, 0], [width, 0], [0, height], [width, height]]), to_photo)
    limits = pixels.shape[1::-1]
    start = np.clip(corners.min(0) - 2 * factor, 0, limits).astype(int)
    blocks = (np.clip(corners.max(0) + 2 * factor, 0, limits).astype(int) - start) // factor
    if not blocks.all():
        return pixels, to_photo
    (left, top), (right, bottom) = start, start + blocks * factor
    part = cv2.resize(pixels[top:bottom, left:right], blocks.tolist(), interpolation=cv2.INTER_AREA)
    shift = to_photo[:, 2] - start - (factor - 1) / 2
    return np.asarray(part, np.uint8), np.column_stack([to_photo[:, :2], shift]) / factor
