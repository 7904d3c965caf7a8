"""How much a face in a photo has to offer."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Pixels
from canthus.face import imaging, landmarks
from canthus.face.causes import Cause, causes_of
from canthus.face.detail import MOST
from canthus.face.face import Face
from canthus.face.measures import Measures, measure
from canthus.face.shape import PROFILE, Pose
from canthus.face.style import shipped_style

LEAST_EYE_DISTANCE = 9.5  # pixels, so that a face of 10 is never refused for a rounding
LEAST_FOR_DETAIL = 18
SMALL_EYE_DISTANCE = 24
TURNED = 40  # degrees of yaw
NODDING = 25  # degrees of pitch
# The least `Measures.strength` of each grade. Under the last, hardly any face is ranked first.
RECOGNISABLE = {"good": 65, "fair": 48, "poor": 30}
LEAST_DETAIL = {"good": 10, "fair": 6, "poor": 4.1}  # since heavy blur leaves the strength high
FACELESS = 40  # a strength under which a place that no landmarker takes for a face is none
# The squared length of an unexplained style that few photos reach: of any fitted kind, and clean.
UNUSUAL, UNUSUAL_IF_CLEAN = 2.2, 1.5
ASPECT_BIAS = 1.08  # the estimate reads this much too high
# The pixels that recorders are known to save, each with a weight for how common it is.
ASPECTS = {1 / 2: 2.0, 2 / 3: 1.0, 3 / 4: 1.0, 4 / 3: 1.0, 3 / 2: 1.0, 2.0: 1.5}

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
_CAUSE_WARNINGS: dict[Cause, str] = {
    "noise": "The picture is noisy. Smoothing may help.",
    "dither": "The picture is made of dots, as a fax or a newspaper is. Smooth it first.",
    "bulge": "The face looks distorted, as by a wide lens held close.",
    "drawing": "This looks like a drawing. The matcher was made for photos.",
    "child": "This may be a young child. The matcher tells children apart less well than adults.",
}
_EYES = ("left eye", "right eye")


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
    score: float  # from 0 to 1: how well it can be recognised. It is no probability.
    recognisable: str  # the same in a word: good, fair, poor or too poor
    causes: tuple[Cause, ...]
    aspect: float | None  # for a squashed face, the likely width of a pixel over its height
    unusual: bool  # unlike every kind of photo that anything was fitted on
    certainty: float  # the descriptor's own, which falls also for handicaps that nothing names

    @property
    def handicaps(self) -> tuple[str, ...]:
        """All that apply. A ratio or an error rate is quoted only for photos with just these."""
        pose, blurred = self.pose, "blur" in self.causes
        nodding = "mouth" not in self.covered and abs(pose.pitch) > NODDING
        applies = {
            "masked": self.condition == "masked",
            "eyes-only": self.condition == "eyes",
            "eyes-hidden": set(_EYES) <= set(self.covered),
            "small": self.detail < SMALL_EYE_DISTANCE and not blurred,
            "blurred": blurred,
            "turned": (abs(pose.yaw) > TURNED or nodding) and abs(pose.yaw) <= PROFILE,
            "profile": abs(pose.yaw) > PROFILE,
            "badly exposed": self.exposure in ("dark", "washed out"),
            "noisy": "noise" in self.causes,
            "dithered": "dither" in self.causes,
            "distorted": "stretch" in self.causes or "bulge" in self.causes,
            "drawn": "drawing" in self.causes,
            "young": "child" in self.causes,
            "unusual": self.unusual,
        }
        named = tuple(name for name, holds in applies.items() if holds)
        return named or (() if self.recognisable in ("good", "fair") else ("poor",))

    @property
    def facts(self) -> tuple[tuple[str, str], ...]:
        """Each measure's name and its value in words."""
        worth = f", detail of about {self.detail:.0f}" if self.detail < self.eye_distance else ""
        angles = (f"{round(angle)}°".replace("-", "−") for angle in astuple(self.pose))
        return (
            ("Recognisable", self.recognisable.capitalize()),
            ("Between the eyes", f"{self.eye_distance:,.0f} px{worth}"),
            ("Sharpness", self.sharpness.capitalize()),
            ("Exposure", self.exposure.capitalize()),
            ("Compression", self.compression.capitalize()),
            ("Yaw, pitch, roll", ",  ".join(angles)),
            ("Covered", ", ".join(self.covered).capitalize() or "Nothing"),
        )


def assess(pixels: Pixels, face: Face) -> Quality:
    return judge(face, measure(pixels, face))


def judge(face: Face, measures: Measures) -> Quality:
    distance, pose, found = face.camera.scale, face.pose, causes_of(face, measures)
    causes = found.named
    if face.confidence < 0.5 and measures.strength < FACELESS and "no face" not in causes:
        causes = (*causes, "no face")
    hidden = _EYES if "covered eyes" in causes else ()
    covered = tuple(
        part
        for part, points in PARTS.items()
        if part in hidden or face.visible[points].mean() < 0.5
    )
    # The gauge of detail reads both eyes, so it is wrong for a face that does not show them.
    estimate = MOST if hidden or abs(pose.yaw) > PROFILE else measures.detail
    # It is also rough, so it counts only where it is far below the measured size.
    lost = distance >= LEAST_FOR_DETAIL and estimate < min(distance / 2, SMALL_EYE_DISTANCE)
    worth, blurred = estimate if lost else distance, lost or "blur" in causes
    grades = (
        word
        for word, least in RECOGNISABLE.items()
        if measures.strength >= least and worth >= LEAST_DETAIL[word]
    )
    oddness = float(np.sum(shipped_style().unexplained(found.style) ** 2))
    measured = Quality(
        eye_distance=distance,
        detail=worth,
        sharpness="blurred or enlarged" if blurred else _sharpness(distance, estimate),
        exposure="good" if "dither" in causes else measures.exposure,  # dots have only two tones
        compression=measures.compression,
        pose=pose,
        covered=covered,
        condition=_condition(worth < SMALL_EYE_DISTANCE or blurred, pose, covered),
        warnings=(),
        unsuitable=None,
        score=float(np.clip((measures.strength - 20) / 80, 0, 1) * min(worth / 16, 1)),
        recognisable=next(grades, "too poor"),
        causes=causes,
        aspect=_likely_aspect(found.aspect) if "stretch" in causes else None,
        unusual=oddness > UNUSUAL,
        certainty=measures.certainty,
    )
    if not measured.handicaps and oddness > UNUSUAL_IF_CLEAN:
        measured = replace(measured, unusual=True)
    return replace(measured, warnings=tuple(_warnings(measured)), unsuitable=_unsuitable(measured))


def _likely_aspect(estimate: float) -> float:
    return min(ASPECTS, key=lambda x: abs(np.log(ASPECT_BIAS * x / estimate)) / ASPECTS[x])


def _sharpness(distance: float, estimate: float) -> Sharpness:
    if distance < LEAST_FOR_DETAIL:
        return "too small to judge"
    return "soft" if estimate < 0.6 * min(distance, MOST) else "sharp"


def _condition(small: bool, pose: Pose, covered: tuple[str, ...]) -> Condition:
    if "mouth" in covered:
        return "eyes" if "forehead" in covered else "masked"
    if small:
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
    elif "blur" in quality.causes:
        yield "The face is blurred."
    if aspect := quality.aspect:
        shape = "narrow" if aspect > 1 else "flat"
        yield f"The face looks squashed: too {shape}. Try a pixel aspect of {aspect:.3g}."
    yield from (_CAUSE_WARNINGS[cause] for cause in quality.causes if cause in _CAUSE_WARNINGS)
    if quality.exposure in _EXPOSURE_WARNINGS:
        yield _EXPOSURE_WARNINGS[quality.exposure]
    if quality.compression == "heavy":
        yield "The photo is heavily compressed."
    if "covered eyes" in quality.causes:
        yield "The eyes are covered, as by dark glasses."
    told = {"forehead", "chin", *(_EYES if "covered eyes" in quality.causes else ())}
    if set(quality.covered) - told:
        yield f"Covered or outside the photo: {', '.join(quality.covered)}."
    if quality.handicaps == ("unusual",):
        yield "The picture is unlike any kind that Canthus was measured on."


def _unsuitable(quality: Quality) -> str | None:
    nearer = "Ask for the original recording, or a frame where the face is nearer."
    if quality.exposure == "blank":
        return (
            "Nothing can be seen where the face is placed. Check its place, or use another photo."
        )
    if quality.eye_distance < LEAST_EYE_DISTANCE:
        found = f"There are only {quality.eye_distance:.0f} pixels between the eyes"
        return f"{found}, and a search needs about 10. {nearer}"
    if {*_EYES, "mouth"} <= set(quality.covered):
        return "Both eyes and the mouth are covered. Look for a frame that shows the eyes."
    if "no face" in quality.causes:
        return "No face can be made out where the landmarks lie. Check their place."
    if quality.recognisable != "too poor":
        return None
    if {"dither", "noise"} & set(quality.causes):
        return "Dots or noise hide too much of the face. Smooth the picture, and try again."
    if quality.detail < quality.eye_distance:
        return f"The face has too little detail to be recognised. Enlarging adds none. {nearer}"
    return "Too little of the face can be recognised. Check its landmarks, or use another photo."
