"""Average the teacher's near-frontal meshes into the generic 3D face.

python make_mean_shape.py LABELS.pickle...
"""

import sys
from pathlib import Path

import numpy as np

from canthus.arrays import Floats
from canthus.face import landmarks
from canthus_resources import FOLDER
from teachers import MESH_POINTS, read_labels

FRONTAL = np.cos(np.radians(12))


def level(shape: Floats) -> tuple[Floats, float]:
    """The shape with its eyes at x = -0.5 and 0.5, and the cosine of its yaw. Pitch is kept."""
    left, right = landmarks.anchors(shape)[:2]
    distance = np.linalg.norm(right - left)
    across = (right - left) / distance
    down = np.cross((0, 0, 1), across)
    facing = float(np.linalg.norm(down))
    axes = np.array([across, down / facing, np.cross(across, down / facing)])
    return (shape - (left + right) / 2) @ axes.T / distance, facing


def main() -> None:
    rows = read_labels(map(Path, sys.argv[1:])).values()
    shapes = (level(row["mesh"][MESH_POINTS]) for row in rows if row["mesh"] is not None)
    mean = np.mean([shape for shape, facing in shapes if facing > FRONTAL], axis=0)
    symmetric = (mean + mean[landmarks.MIRROR] * (-1, 1, 1)) / 2
    np.save(FOLDER / "mean_shape.npy", symmetric.astype(np.float32))


if __name__ == "__main__":
    main()
