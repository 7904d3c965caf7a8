"""The generic elastic model: a depth map under a subdivided mesh of the landmarks (eq. 1-2)."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Integers
from canthus.errors import loading
from canthus.face import landmarks
from canthus.face.shape import mean_shape
from canthus_resources import FOLDER

DEPTH_FILE = FOLDER / "generic_depth.npz"
SUBDIVISIONS = 3


@dataclass(frozen=True, eq=False)
class MeshPart:
    vertices: Integers  # their numbers
    triangles: Integers  # all that touch one of them


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles whose vertices are fixed blends of the landmarks, so that they fit any face."""

    weights: Floats  # (vertices, 79), barycentric
    triangles: Integers  # (triangles, 3), clockwise on a frontal face
    mirror: Integers  # (vertices,): the same place on the face's other half

    def warp(self, values: Floats | Booleans) -> Floats:
        """The piecewise affine warp: values at the landmarks (79, d) -> at the vertices."""
        return self.weights @ values.astype(np.float32)

    def part(self, vertices: Integers) -> MeshPart:
        """Those vertices, and their twins on the face's other half."""
        chosen = np.zeros(len(self.weights), bool)
        chosen[vertices] = chosen[self.mirror[vertices]] = True
        return MeshPart(np.flatnonzero(chosen), self.triangles[chosen[self.triangles].any(1)])

    def subdivided(self) -> "Mesh":
        """Every triangle split in four at the middles of its edges."""
        count = len(self.weights)

        def key(ends: Integers) -> Integers:
            keys: Integers = ends.min(-1) * count + ends.max(-1)
            return keys

        sides = np.stack([self.triangles, np.roll(self.triangles, -1, 1)], -1)
        keys, middles = np.unique(key(sides), return_inverse=True)
        edges = np.stack(np.divmod(keys, count), -1)
        (a, b, c), (ab, bc, ca) = self.triangles.T, (count + middles).T
        quarters = [(a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)]
        return Mesh(
            np.vstack([self.weights, (self.weights[edges[:, 0]] + self.weights[edges[:, 1]]) / 2]),
            np.vstack([np.stack(corners, -1) for corners in quarters]),
            np.hstack([self.mirror, count + np.searchsorted(keys, key(self.mirror[edges]))]),
        )


@cache
def generic_face() -> tuple[Mesh, Floats]:
    """The dense mesh, and its vertices (n, 3) on the mean face with depth from the depth map."""
    with loading(DEPTH_FILE), np.load(DEPTH_FILE) as file:
        depth, origin, step = file["depth"], file["origin"], file["step"]
        triangles = file["triangles"].astype(np.int64)
    mesh = Mesh(np.eye(landmarks.COUNT, dtype=np.float32), triangles, landmarks.MIRROR)
    for _ in range(SUBDIVISIONS):
        mesh = mesh.subdivided()
    flat = mesh.warp(mean_shape()[:, :2])
    places = ((flat - origin) / step).astype(np.float32)
    sampled = cv2.remap(depth, places[None, :, 0], places[None, :, 1], cv2.INTER_LINEAR)[0]
    # The map is so steep at the outline that straight edges across it would come out as teeth.
    inward = 1 - mesh.weights[:, [*landmarks.JAW, *landmarks.FOREHEAD]].sum(1)
    faceted = mesh.warp(sampled[: landmarks.COUNT])
    return mesh, np.column_stack([flat, faceted + np.minimum(2 * inward, 1) * (sampled - faceted)])
