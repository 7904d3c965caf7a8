"""The renderer's inner loops, compiled."""

import numpy as np
from numba import njit

from canthus.arrays import Floats, Integers, Pixels
from canthus.face.frame import GREY

_EDGE = -1e-4  # a pixel on an edge belongs to both triangles, so rounding leaves no cracks


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def rasterize(
    vertices: Floats, triangles: Integers, values: Floats, width: int, height: int
) -> tuple[Floats, Floats]:
    """Z-buffer `vertices` (n, 3: column, row, depth), interpolating their `values` (n, k).

    Returns the nearest depth (height, width), infinite where there is no surface, and the values
    there (k, height, width).
    """
    depth = np.full((height, width), np.inf, np.float32)
    planes = np.zeros((values.shape[1], height, width), np.float32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        ax, bx, cx = vertices[a, 0], vertices[b, 0], vertices[c, 0]
        ay, by, cy = vertices[a, 1], vertices[b, 1], vertices[c, 1]
        top, bottom = max(np.ceil(min(ay, by, cy)), 0), min(max(ay, by, cy), height - 1)
        left, right = max(np.ceil(min(ax, bx, cx)), 0), min(max(ax, bx, cx), width - 1)
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if not (top <= bottom and left <= right and abs(area) > 1e-9):
            continue
        share = 1 / area
        for y in range(int(top), int(bottom) + 1):
            for x in range(int(left), int(right) + 1):
                v = ((x - ax) * (cy - ay) - (y - ay) * (cx - ax)) * share
                w = ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) * share
                u = 1 - v - w
                if min(u, v, w) < _EDGE:
                    continue
                z = u * vertices[a, 2] + v * vertices[b, 2] + w * vertices[c, 2]
                if z < depth[y, x]:
                    depth[y, x] = z
                    for k in range(values.shape[1]):
                        planes[k, y, x] = u * values[a, k] + v * values[b, k] + w * values[c, k]
    return depth, planes


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def vertex_areas(points: Floats, triangles: Integers) -> Floats:
    """(n,): the area of the triangles around each of `points`, negative where they face away."""
    areas = np.zeros(len(points), np.float32)
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        area = (points[b, 0] - points[a, 0]) * (points[c, 1] - points[a, 1])
        area -= (points[b, 1] - points[a, 1]) * (points[c, 0] - points[a, 0])
        for vertex in (a, b, c):
            areas[vertex] += area / 2
    return areas


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def blend(own: Pixels, own_share: Floats, mirrored: Pixels, mirrored_share: Floats) -> Pixels:
    """Two pictures in their shares (height, width), and grey for the rest."""
    pixels = np.empty_like(own)
    for y in range(own.shape[0]):
        for x in range(own.shape[1]):
            first, second = own_share[y, x], mirrored_share[y, x]
            for k in range(3):
                rest = (1 - first - second) * GREY[k] + 0.5
                pixels[y, x, k] = first * own[y, x, k] + second * mirrored[y, x, k] + rest
    return pixels
