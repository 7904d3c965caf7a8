"""How much a face in a photo has to offer."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Pixels
from canthus.face import imaging, landmarks
from canthus.face.detail import MOST, detail
from canthus.face.face import Face
from canthus.face.shape import Pose

LEAST_EYE_DISTANCE = 9.5  # pixels, so that a face of 10 is never refused for a rounding
LEAST_DETAIL = 8.5  # lower, since it is an estimate
LEAST_FOR_DETAIL = 18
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

Sharpness: TypeAlias = Literal["sharp", "soft", "blurred or enlarged", "too small to judge"]
Condition: TypeAlias = Literal["clean", "turned", "small", "masked", "eyes"]
CONDITIONS: tuple[Condition, ...] = ("clean", "turned", "small", "masked", "eyes")  # best first


_EXPOSURE_WARNINGS = {
    "dark": "The face is underexposed.",
    "washed out": "The face is overexposed.",
    "flat": "The face has little contrast.",
}


@dataclass(frozen=True)
class Quality:
    eye_distance: float  # in pixels, were the face frontal
    detail: float  # the same, or for an enlarged or blurred face the smaller size that it is worth
    sharpness: Sharpness
    exposure: imaging.Exposure
    compression: imaging.Compression
    pose: Pose
    covered: tuple[str, ...]  # the parts that are hidden or outside the photo
    condition: Condition  # the worst that applies, which decides the weights and the threshold
    warnings: tuple[str, ...]
    unsuitable: str | None  # why it cannot support a search, with advice
    score: float  # from 0 to 1, for sorting photos. It is no probability.

    @property
    def facts(self) -> tuple[tuple[str, str], ...]:
        """Each measure's name and its value in words."""
        worth = f", detail of about {self.detail:.0f}" if self.detail < self.eye_distance else ""
        angles = (f"{round(angle)}°".replace("-", "−") for angle in astuple(self.pose))
        return (
            ("Between the eyes", f"{self.eye_distance:,.0f} px{worth}"),
            ("Sharpness", self.sharpness.capitalize()),
            ("Exposure", self.exposure.capitalize()),
            ("Compression", self.compression.capitalize()),
            ("Yaw, pitch, roll", ",  ".join(angles)),
            ("Covered", ", ".join(self.covered).capitalize() or "Nothing"),
        )


def assess(pixels: Pixels, face: Face) -> Quality:
    distance, pose, patch = face.camera.scale, face.pose, imaging.face_patch(pixels, face)
    estimate = detail(pixels, face)
    # The estimate is rough, so it counts only where it is far below the measured size.
    lost = distance >= LEAST_FOR_DETAIL and estimate < min(distance / 2, SMALL_EYE_DISTANCE)
    worth = estimate if lost else distance
    covered = tuple(part for part, points in PARTS.items() if face.visible[points].mean() < 0.5)
    frontal = max(np.cos(np.radians(pose.yaw)) * np.cos(np.radians(pose.pitch)), 0)
    measured = Quality(
        eye_distance=distance,
        detail=worth,
        sharpness="blurred or enlarged" if lost else _sharpness(distance, estimate),
        exposure=imaging.exposure(patch),
        compression=imaging.compression(patch),
        pose=pose,
        covered=covered,
        condition=_condition(worth, pose, covered),
        warnings=(),
        unsuitable=None,
        score=float(min(worth / 48, 1) * frontal * face.visible.mean()),
    )
    return replace(measured, warnings=tuple(_warnings(measured)), unsuitable=_unsuitable(measured))


def _sharpness(distance: float, estimate: float) -> Sharpness:
    if distance < LEAST_FOR_DETAIL:
        return "too small to judge"
    return "soft" if estimate < 0.6 * min(distance, MOST) else "sharp"


def _condition(worth: float, pose: Pose, covered: tuple[str, ...]) -> Condition:
    if "mouth" in covered:
        return "eyes" if "forehead" in covered else "masked"
    if worth < SMALL_EYE_DISTANCE:
        return "small"
    return "turned" if abs(pose.yaw) > TURNED else "clean"


def _warnings(quality: Quality) -> Iterator[str]:
    yaw, pitch = quality.pose.yaw, quality.pose.pitch
    if abs(yaw) > TURNED:
        yield f"The face is turned by about {abs(yaw):.0f} degrees."
    if abs(pitch) > NODDING and "mouth" not in quality.covered:
        yield f"The face looks {'up' if pitch > 0 else 'down'} by about {abs(pitch):.0f} degrees."
    if quality.detail < quality.eye_distance:
        yield f"The face has the detail of about {quality.detail:.0f} pixels between the eyes."
    elif quality.detail < SMALL_EYE_DISTANCE:
        yield f"The face is small, with {quality.detail:.0f} pixels between the eyes."
    if quality.exposure in _EXPOSURE_WARNINGS:
        yield _EXPOSURE_WARNINGS[quality.exposure]
    if quality.compression == "heavy":
        yield "The photo is heavily compressed."
    if set(quality.covered) - {"forehead", "chin"}:
        yield f"Covered or outside the photo: {', '.join(quality.covered)}."


def _unsuitable(quality: Quality) -> str | None:
    nearer = "Ask for the original recording, or a frame where the face is nearer."
    if quality.exposure == "blank":
        return (
            "Nothing can be seen where the face is placed. Check its place, or use another photo."
        )
    if quality.eye_distance < LEAST_EYE_DISTANCE:
        found = f"There are only {quality.eye_distance:.0f} pixels between the eyes"
        return f"{found}, and a search needs about 10. {nearer}"
    if quality.detail < LEAST_DETAIL:
        found = (
            f"The face has the detail of only about {quality.detail:.0f} pixels between the eyes"
        )
        return f"{found}, and a search needs about 10. Enlarging adds none. {nearer}"
    if {"left eye", "right eye", "mouth"} <= set(quality.covered):
        return "Both eyes and the mouth are covered. Look for a frame that shows the eyes."
    return None
