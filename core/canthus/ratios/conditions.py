"""What a calibration must share with a pair of photos to say anything about it."""

from canthus.face.quality import NODDING, SMALL_EYE_DISTANCE, TURNED, Quality

CLEAN = "clean"


def face_conditions(quality: Quality) -> str:
    """Every handicap, as "masked, small": unlike a search, a ratio cannot go by the worst alone."""
    pose, lower_face = quality.pose, "mouth" not in quality.covered
    handicaps = {
        "masked": quality.condition == "masked",
        "eyes-only": quality.condition == "eyes",
        "eyes-hidden": {"left eye", "right eye"} <= set(quality.covered),
        "small": quality.detail < SMALL_EYE_DISTANCE,
        "turned": abs(pose.yaw) > TURNED or (lower_face and abs(pose.pitch) > NODDING),
        "badly exposed": quality.exposure in ("dark", "washed out"),
    }
    return ", ".join(name for name, applies in handicaps.items() if applies) or CLEAN


def pair_conditions(one: str, other: str) -> str:
    """As "masked against clean", in whichever order the two faces come."""
    return " against ".join(sorted((one, other), key=lambda each: (each == CLEAN, each)))
