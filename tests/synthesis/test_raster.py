import numpy as np
import pytest

from canthus.face import landmarks
from canthus.face.shape import mean_shape
from canthus.synthesis.mesh import generic_face
from canthus.synthesis.raster import rasterize, vertex_areas


def nearest_surface(vertices, triangles, values, x, y):
    """A ray through one pixel, tried against every triangle."""
    hits = [(np.inf, 0.0)]
    for corners in triangles:
        shares = np.linalg.solve(np.vstack([vertices[corners, :2].T, np.ones(3)]), [x, y, 1])
        if shares.min() >= 0:
            hits.append((shares @ vertices[corners, 2], shares @ values[corners, 0]))
    return min(hits)


def test_the_nearest_of_crossing_triangles_wins_each_pixel():
    random = np.random.default_rng(0)
    vertices = random.uniform(-4, 20, (24, 3)).astype(np.float32)
    values = random.random((24, 1), np.float32)
    triangles = np.arange(24).reshape(8, 3)
    depth, planes = rasterize(vertices, triangles, values, 16, 12)
    rays = [
        [nearest_surface(vertices, triangles, values, x, y) for x in range(16)] for y in range(12)
    ]
    assert 0 < np.isinf(depth).sum() < depth.size / 2
    np.testing.assert_allclose(np.dstack([depth, planes[0]]), rays, atol=0.03)


def test_senseless_vertices_draw_nothing():
    vertices = np.array(
        [[np.nan, 0, 0], [1, 1, 0], [2, 2, 0], [3, 3, 0], [1e30, 1e30, 0]], np.float32
    )
    triangles = np.array([[0, 1, 2], [1, 2, 3], [4, 4, 4]])
    depth, _ = rasterize(vertices, triangles, np.zeros((5, 1), np.float32), 8, 8)
    assert np.isinf(depth).all()


def test_subdivision_keeps_the_landmarks_and_the_area_and_the_symmetry():
    mesh, vertices = generic_face()
    finer = mesh.subdivided()
    flat = finer.warp(mean_shape()[:, :2])
    areas = vertex_areas(flat, finer.triangles)
    assert len(finer.triangles) == 4 * len(mesh.triangles)
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(vertex_areas(vertices, mesh.triangles).sum(), rel=1e-4)
    np.testing.assert_allclose(flat[: landmarks.COUNT], mean_shape()[:, :2], atol=1e-6)
    np.testing.assert_allclose(vertices[mesh.mirror] * (-1, 1, 1), vertices, atol=0.01)


def test_the_warp_is_affine_in_each_piece():
    mesh, vertices = generic_face()
    linear = np.array([[2, 0.3], [-0.5, 1.5]])
    moved = mesh.warp(mean_shape()[:, :2] @ linear + 7)
    assert (np.count_nonzero(mesh.weights, axis=1) <= 3).all()
    np.testing.assert_allclose(moved, vertices[:, :2] @ linear + 7, atol=1e-5)


def test_the_depth_map_passes_through_the_mean_shape():
    depth = generic_face()[1][: landmarks.COUNT, 2]
    inner = slice(landmarks.PERIOCULAR.start, None)
    np.testing.assert_allclose(depth[inner], mean_shape()[inner, 2], atol=0.06)
    assert depth.argmin() == landmarks.NOSE_TIP


@pytest.mark.parametrize("side", [9, 33, 100, 257])
def test_pixels_on_shared_edges_and_corners_leave_no_cracks(side):
    """Every edge of this grid runs through the centres of pixels."""
    x, y = np.meshgrid(*[np.arange(-4, side + 8, 4)] * 2)
    vertices = np.column_stack([x.ravel(), y.ravel(), np.sin(x * y).ravel()]).astype(np.float32)
    numbers = np.arange(x.size).reshape(x.shape)
    a, b, c, d = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, :-1], numbers[1:, 1:]
    triangles = np.stack([a, b, c, b, d, c], -1).reshape(-1, 3)
    depth, planes = rasterize(vertices, triangles, vertices[:, :2], side, side)
    assert np.isfinite(depth).all()
    np.testing.assert_allclose(planes, np.indices((side, side))[::-1], atol=0.01)
