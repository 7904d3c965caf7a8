"""How much of a photo shows a whole head, so that faces can be set side by side at one scale."""

import numpy as np

from canthus.arrays import Floats
from canthus.face.face import Face

# These lengths are in distances between the eyes, as they would be if the face were frontal.
HEAD_WIDTH, HEAD_HEIGHT = 3.0, 4.0


def head_middle(face: Face) -> Floats:
    """(2,), from the top left corner of the photo's first pixel."""
    (x, _, width, _), scale = face.box, face.camera.scale
    behind = 0.55 * scale * np.sin(np.radians(face.pose.yaw))  # so a turned head keeps its ear
    return np.array([x + width / 2 - behind + 0.5, face.eyes[:, 1].mean() + 0.15 * scale + 0.5])
