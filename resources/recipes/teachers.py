"""Reading the teachers' labels, which label_faces.py writes."""

import pickle
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

# The vertex of MediaPipe's mesh at each of the 79 points.
MESH_POINTS = np.concatenate(
    [
        (127, 234, 132, 172, 150, 176, 152, 400, 379, 397, 361, 454, 356),
        (54, 67, 10, 297, 284),
        (70, 63, 105, 66, 107, 55, 65, 52, 53, 46),
        (300, 293, 334, 296, 336, 285, 295, 282, 283, 276),
        (33, 161, 159, 157, 133, 154, 145, 163),
        (263, 388, 386, 384, 362, 381, 374, 390),
        (468, 473),
        (168, 6, 195, 4, 2),
        (217, 129, 98),
        (437, 358, 327),
        (61, 39, 0, 269, 291, 405, 17, 181),
        (13, 14),
        (50, 280),
    ]
)


def read_labels(files: Iterable[Path]) -> dict[str, dict[str, Any]]:
    """{photo's path: {"mesh": (478, 3) or None, "faces": YuNet's rows (n, 15)}}."""
    return {path: row for file in files for path, row in pickle.loads(file.read_bytes()).items()}
