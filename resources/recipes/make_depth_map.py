"""Average the teacher's near-frontal meshes into 3D-GEM's generic depth map.

python make_depth_map.py LABELS.pickle...
"""

import sys
from pathlib import Path

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay

from canthus.arrays import Floats, Integers
from canthus.face import landmarks
from canthus.face.shape import mean_shape
from canthus.synthesis.mesh import DEPTH_FILE
from make_mean_shape import FRONTAL, level
from teachers import MESH_POINTS, read_labels

STEP = 0.02  # eye distances between the map's samples
SKIN = 468  # the mesh's later points are the irises, which lie behind the lids
SMOOTHING = 1e-3


def mean_mesh(meshes: list[Floats]) -> Floats:
    """(468, 3). `level` aligns by the first 79 rows, and carries the rest along."""
    levelled = (level(np.vstack([mesh[MESH_POINTS], mesh[:SKIN]])) for mesh in meshes)
    frontal = [shape[landmarks.COUNT :] for shape, facing in levelled if facing > FRONTAL]
    mean: Floats = np.mean(frontal, axis=0)
    return mean


def depth_map(mesh: Floats) -> tuple[Floats, Floats]:
    """A symmetric thin-plate surface through the mesh, and the x and y of its first sample."""
    low, high = np.floor(mesh.min(0) / STEP) - 2, np.ceil(mesh.max(0) / STEP) + 2
    x, y = np.arange(-high[0], high[0] + 1) * STEP, np.arange(low[1], high[1] + 1) * STEP
    surface = RBFInterpolator(mesh[:, :2], mesh[:, 2], smoothing=SMOOTHING)
    depth = surface(np.stack(np.meshgrid(x, y), -1).reshape(-1, 2)).reshape(len(y), len(x))
    return (depth + depth[:, ::-1]) / 2, np.array([x[0], y[0]])


def symmetric_triangles() -> Integers:
    """Delaunay's triangles for one half of the landmarks, mirrored onto the other."""
    points = mean_shape()[:, :2]
    half = np.flatnonzero(points[:, 0] <= 0)
    triangles = half[Delaunay(points[half]).simplices]
    return np.vstack([triangles, landmarks.MIRROR[triangles][:, ::-1]])


def main() -> None:
    rows = read_labels(map(Path, sys.argv[1:])).values()
    depth, origin = depth_map(mean_mesh([row["mesh"] for row in rows if row["mesh"] is not None]))
    np.savez_compressed(
        DEPTH_FILE,
        depth=depth.astype(np.float32),
        origin=origin,
        step=STEP,
        triangles=symmetric_triangles().astype(np.uint8),
    )


if __name__ == "__main__":
    main()
