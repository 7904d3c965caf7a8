"""A face in a photo."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from canthus.arrays import Booleans, Floats
from canthus.face import landmarks
from canthus.face.shape import Camera, Pose, fit_camera, surface_normals


@dataclass(frozen=True, eq=False)
class Face:
    """Landmarks in the photo's pixels, where (0, 0) is the centre of the first pixel.

    Everything else follows from the points, so correcting them corrects it too.
    """

    points: Floats  # (79, 2); covered points and those outside the photo are estimates
    # (79,), False where a point is covered or outside the photo. Turning away does not count.
    visible: Booleans = field(default_factory=lambda: np.ones(landmarks.COUNT, bool))
    confidence: float = 1.0

    @property
    def turned_away(self) -> Booleans:
        """(79,): the points on the head's far side, which the head itself hides."""
        return np.asarray(surface_normals() @ self.camera.rotation[2] > 0.05)

    @property
    def in_view(self) -> Booleans:
        """(79,): the points that the photo shows. The others are estimates."""
        return self.visible & ~self.turned_away

    @cached_property
    def anchors(self) -> Floats:
        """(5, 2): as `landmarks.anchors` has them."""
        return landmarks.anchors(self.points)

    @property
    def eyes(self) -> Floats:
        """(2, 2): each midway between an eye's corners; the left one of the upright face first."""
        return self.anchors[:2].copy()

    @property
    def eye_distance(self) -> float:
        return float(np.linalg.norm(self.eyes[1] - self.eyes[0]))

    @property
    def box(self) -> tuple[float, float, float, float]:
        """x, y, width and height around the points. It can reach outside the photo."""
        (left, top), (right, bottom) = self.points.min(0).tolist(), self.points.max(0).tolist()
        return left, top, right - left, bottom - top

    def coincides(self, other: "Face") -> bool:
        """Whether both mark one face of a photo, however differently."""
        apart = np.linalg.norm(self.eyes.mean(0) - other.eyes.mean(0))
        return bool(apart < self.camera.scale / 2)

    @cached_property
    def camera(self) -> Camera:
        return fit_camera(self.points)

    @cached_property
    def pose(self) -> Pose:
        return Pose.from_rotation(self.camera.rotation)
