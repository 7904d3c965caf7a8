"""The generic 3D face, and the pose that lays it over a photo's landmarks.

Axes: x to the image's right, y down, z away from the camera.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from canthus.arrays import Floats
from canthus.errors import loading
from canthus.face import landmarks
from canthus_resources import FOLDER

PROFILE = 55.0  # degrees of yaw, beyond which the middle of the face is seen edge on
HEAD_AXIS = 0.85  # eye distances behind the eyes
NOSE_AZIMUTH = np.radians(50)
MOST_AZIMUTH = np.radians(62)  # the jaw's points follow the outline, so they stay in view longer


@cache
def mean_shape() -> Floats:
    """(79, 3), frontal, with the origin between the eye centres and those one unit apart."""
    with loading(file := FOLDER / "mean_shape.npy"):
        shape: Floats = np.load(file)
    return shape


@cache
def surface_normals() -> Floats:
    """(79, 3), roughly: the head is an upright cylinder, and the nose's sides face outwards."""
    x, _, z = mean_shape().T
    azimuth = np.arctan2(x, HEAD_AXIS - z).clip(-MOST_AZIMUTH, MOST_AZIMUTH)
    nose = [*landmarks.LEFT_NOSE, *landmarks.RIGHT_NOSE]
    azimuth[nose] = np.sign(x[nose]) * NOSE_AZIMUTH
    return np.column_stack([np.sin(azimuth), np.zeros_like(x), -np.cos(azimuth)])


@dataclass(frozen=True)
class Pose:
    """Degrees. Positive: the nose to the image's right, the nose up, the head tilted clockwise."""

    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0

    @property
    def rotation(self) -> Floats:
        """(3, 3): nods a frontal face, then turns it, then tilts it in the image's plane."""
        angles = np.radians([self.yaw, self.pitch, self.roll])
        (cy, cp, cr), (sy, sp, sr) = np.cos(angles), np.sin(angles)
        nod = np.array([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
        turn = np.array([[cy, 0, -sy], [0, 1, 0], [sy, 0, cy]])
        tilt = np.array([[cr, -sr, 0], [sr, cr, 0], [0, 0, 1]])
        rotation: Floats = tilt @ turn @ nod
        return rotation

    @classmethod
    def from_rotation(cls, rotation: Floats) -> "Pose":
        yaw = np.arctan2(rotation[2, 0], np.hypot(rotation[0, 0], rotation[1, 0]))
        pitch = np.arctan2(-rotation[2, 1], rotation[2, 2])
        roll = np.arctan2(rotation[1, 0], rotation[0, 0])
        return cls(*np.degrees([yaw, pitch, roll]).tolist())


@dataclass(frozen=True, eq=False)
class Camera:
    """A scaled orthographic view: pixel = scale * (rotation @ point)[:2] + offset."""

    rotation: Floats  # (3, 3)
    scale: float  # pixels between the eyes, were the face frontal
    offset: Floats  # (2,)

    def project(self, shape: Floats) -> Floats:
        """(n, 3) -> (n, 2)."""
        pixels: Floats = self.scale * shape @ self.rotation[:2].T + self.offset
        return pixels


def fit_camera(points: Floats) -> Camera:
    """The rigid view of the mean shape that is nearest to its best affine fit to `points`."""
    centre, solver = _affine_solver()
    middle = points.mean(0)
    left, stretch, right = np.linalg.svd((solver @ (points - middle)).T, full_matrices=False)
    (a, b, c), (d, e, f) = across, down = (left @ right).tolist()
    rotation = np.array([across, down, (b * f - c * e, c * d - a * f, a * e - b * d)])
    scale = float(stretch.sum() / 2)
    return Camera(rotation, scale, middle - scale * rotation[:2] @ centre)


@cache
def _affine_solver() -> tuple[Floats, Floats]:
    """The mean shape's centre, and (3, 79) the least-squares inverse of the shape about it."""
    centre = mean_shape().mean(0)
    return centre, np.linalg.pinv((mean_shape() - centre).astype(float))
