"""How much a face in a photo has to offer."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Pixels
from canthus.face import landmarks
from canthus.face.face import Face

LEAST_EYE_DISTANCE = 9.5  # pixels, so that a face of 10 is never refused for a rounding
SMALL_EYE_DISTANCE = 24
TURNED = 40  # degrees of yaw
NODDING = 25  # degrees of pitch

PARTS = {
    "left eye": list(landmarks.LEFT_EYE),
    "right eye": list(landmarks.RIGHT_EYE),
    "brows": [*landmarks.LEFT_BROW, *landmarks.RIGHT_BROW],
    "nose": [*landmarks.NOSE_RIDGE[3:], *landmarks.LEFT_NOSE[1:], *landmarks.RIGHT_NOSE[1:]],
    "mouth": [*landmarks.LIPS, *landmarks.INNER_LIPS],
    "chin": list(landmarks.JAW[5:8]),
    "forehead": list(landmarks.FOREHEAD[1:4]),
}

Condition: TypeAlias = Literal["clean", "turned", "small", "masked", "eyes"]
CONDITIONS: tuple[Condition, ...] = ("clean", "turned", "small", "masked", "eyes")  # best first


@dataclass(frozen=True)
class Quality:
    eye_distance: float  # in pixels, were the face frontal
    covered: tuple[str, ...]  # the parts that are hidden or outside the photo
    condition: Condition  # the worst that applies, which decides how the matchers are weighed
    warnings: tuple[str, ...]
    unsuitable: str | None  # why it cannot support a search, with advice
    score: float  # from 0 to 1, for sorting photos. It is no probability.


def assess(pixels: Pixels, face: Face) -> Quality:
    distance, pose = face.camera.scale, face.pose
    covered = tuple(part for part, points in PARTS.items() if face.visible[points].mean() < 0.5)
    condition: Condition = "clean"
    warnings = []
    if abs(pose.yaw) > TURNED:
        condition = "turned"
        warnings.append(f"The face is turned by about {abs(pose.yaw):.0f} degrees.")
    if abs(pose.pitch) > NODDING and "mouth" not in covered:
        warnings.append(
            f"The face looks {'up' if pose.pitch > 0 else 'down'} by about {abs(pose.pitch):.0f} degrees."
        )
    if distance < SMALL_EYE_DISTANCE:
        condition = "small"
        warnings.append(f"The face is small, with {distance:.0f} pixels between the eyes.")
    if "mouth" in covered:
        condition = "eyes" if "forehead" in covered else "masked"
    if set(covered) - {"forehead", "chin"}:
        warnings.append(f"Covered or outside the photo: {', '.join(covered)}.")
    unsuitable = None
    if distance < LEAST_EYE_DISTANCE:
        unsuitable = (
            f"There are only {distance:.0f} pixels between the eyes, and a search needs 10."
            " Ask for the original recording, or a frame where the face is nearer."
        )
    frontal = np.cos(np.radians(pose.yaw)) * np.cos(np.radians(pose.pitch))
    score = min(distance / 48, 1) * max(frontal, 0) * face.visible.mean()
    return Quality(distance, covered, condition, tuple(warnings), unsuitable, float(score))
