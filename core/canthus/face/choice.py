"""Picking one of a photo's faces, only ever as the analyst asked."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.face.face import Face

# A number counts from 1, in the finder's order.
FaceChoice: TypeAlias = Literal["largest", "centre"] | int | None


def require_choice(choice: object) -> None:
    if not (choice in (None, "largest", "centre") or (type(choice) is int and choice > 0)):
        raise InputError(f'A face is chosen by "largest", "centre" or its number, not {choice!r}.')


def choose_face(faces: Sequence[Face], choice: FaceChoice, pixels: Pixels) -> Face | None:
    """None where there is no face, no such face, or several faces and no choice."""
    if isinstance(choice, int):
        return faces[choice - 1] if 1 <= choice <= len(faces) else None
    if not faces or (choice is None and len(faces) > 1):
        return None
    if choice == "centre":
        return min(faces, key=lambda face: off_centre(face, pixels))
    return max(faces, key=lambda face: face.camera.scale)


def off_centre(face: Face, pixels: Pixels) -> float:
    return float(np.linalg.norm(face.points.mean(0) - np.array(pixels.shape[1::-1]) / 2))
