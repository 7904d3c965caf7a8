"""Drawing triangles: which surface each pixel sees, and the values there."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from canthus.arrays import Floats, Integers

# OpenCV draws in perspective. From this many times a scene's depth away, it hardly shows.
_DISTANCE = 500.0
_NEAR, _FAR = _DISTANCE - 1, _DISTANCE + 2
# A pixel that lies exactly on an edge could be refused by both triangles, and leave a crack.
_NUDGE = np.array([[0.0013], [0.0004], [0]], np.float32)
_FARTHEST_PIXEL = 1e6
_SETTINGS = (
    cv2.TriangleRasterizeSettings()
    .setCullingMode(cv2.RASTERIZE_CULLING_NONE)
    .setShadingType(cv2.RASTERIZE_SHADING_SHADED)
)
_CAMERA: tuple[Any, ...] = np.eye(4), np.pi / 2, _NEAR, _FAR, _SETTINGS


def rasterize(
    vertices: Floats, triangles: Integers, values: Floats, width: int, height: int
) -> tuple[Floats, Floats]:
    """Z-buffer `vertices` (n, 3: column, row, depth), interpolating their `values` (n, k).

    Returns the nearest depth (height, width), infinite where there is no surface, and the values
    there (k, height, width).
    """
    x, y, z = np.array(vertices.T, np.float32, order="C") + _NUDGE
    depth = np.full((height, width), _FAR, np.float32)
    count = values.shape[1]
    threes = [np.arange(first, first + 3) % count for first in range(0, count, 3)]  # as colours
    planes = np.zeros((len(threes), height, width, 3), np.float32)
    nearest, span = np.float32(0), np.float32(1)
    if len(drawn := _in_view(x, y, triangles, width, height)):
        nearest = np.nanmin(z)
        span = np.nanmax(z) - nearest + np.float32(1e-6)
        away = _DISTANCE + (z - nearest) / span
        across, up = (2 * x + 1 - width) / height, (height - 1 - 2 * y) / height
        scene = np.column_stack([across * away, up * away, -away])
        for three, plane in zip(threes, planes):
            depth[:] = _FAR
            colours = np.ascontiguousarray(values[:, three], np.float32)
            cv2.triangleRasterize(scene, drawn, colours, plane, depth, *_CAMERA)
        if not threes:
            cv2.triangleRasterizeDepth(scene, drawn, depth, *_CAMERA)
    depth = np.where(depth < _FAR, (depth - _DISTANCE) * span + nearest, np.float32(np.inf))
    return depth, planes.transpose(0, 3, 1, 2).reshape(-1, height, width)[:count]


def _in_view(x: Floats, y: Floats, triangles: Integers, width: int, height: int) -> Integers:
    """Without those that cross no column or no row of pixels, or that have a senseless corner."""
    corners, kept = np.ascontiguousarray(triangles.T), np.ones(len(triangles), bool)
    for places, side in (x, width), (y, height):
        a, b, c = np.ceil(places).clip(0, side).take(corners)
        kept &= (a != b) | (a != c)
    if not (sensible := abs(x) + abs(y) < _FARTHEST_PIXEL).all():
        kept &= sensible[triangles].all(1)
    return triangles.compress(kept, 0).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Coverage:
    """What `rasterize` finds, kept so that the same vertices are quick to draw again."""

    depth: Floats
    corners: Integers  # (3, height, width): the vertices of the triangle that each pixel sees
    shares: Floats  # the same shape; zeros where there is no surface

    @classmethod
    def of(cls, vertices: Floats, triangles: Integers, width: int, height: int) -> "Coverage":
        # Each triangle gets corners of its own, which carry its number and two of the shares.
        numbers, places = np.divmod(np.arange(triangles.size), 3)
        values = np.column_stack([numbers, places == 1, places == 2])
        apart = vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
        depth, (seen, second, third) = rasterize(*apart, values, width, height)
        shares = np.array([1 - second - third, second, third]) * np.isfinite(depth)
        return cls(depth, triangles.T[:, np.rint(seen).astype(int)], shares)

    def interpolate(self, values: Floats) -> Floats:
        """(n, k) -> (k, height, width)."""
        at_corners = values.T.take(self.corners, 1)
        planes: Floats = np.einsum("kchw,chw->khw", at_corners, self.shares)
        return planes


def vertex_areas(points: Floats, triangles: Integers) -> Floats:
    """(n,): the area of the triangles around each of `points`, negative where they face away."""
    corners = triangles.T.ravel()
    (ax, bx, cx), (ay, by, cy) = (points[:, axis].take(corners).reshape(3, -1) for axis in (0, 1))
    areas = ((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2
    return np.bincount(corners, np.concatenate([areas] * 3), len(points)).astype(np.float32)
