"""What an analyst does to a probe before it is analysed. The original's bytes stay as they are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import get_args

import cv2
import numpy as np

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media.display import MAX_ASPECT, Field, RecordedPicture, stretch_words
from canthus.media.limits import check_size
from canthus.media.srgb import BACKGROUND
from canthus.media.tone import Tone

MAX_SMOOTHING = 20  # pixels


@dataclass(frozen=True)
class Preparation:
    """The steps are taken in the order of these fields, starting from the upright picture.

    Attributes:
        field: the field of an interlaced frame to take, in place of what the file states.
        aspect: a pixel's width over its height, in place of what the file states.
        rotation: degrees clockwise. The picture grows to hold its corners.
        mirror: whether left and right are swapped.
        crop: x, y, width and height, in the pixels that the steps before it give.
        smoothing: the standard deviation of a Gaussian blur, in those pixels.
        levels: last, since a dithered picture has no greys to adjust until it is smoothed.

    Raises:
        InputError: for a value that is out of range.
    """

    field: Field | None = None
    aspect: float | None = None
    rotation: float = 0.0
    mirror: bool = False
    crop: tuple[int, int, int, int] | None = None
    smoothing: float = 0.0
    levels: Tone = Tone()  # noqa: RUF009  (it is frozen)

    def __post_init__(self) -> None:
        if problem := next(self._problems(), None):
            raise InputError(problem)

    def __bool__(self) -> bool:
        return bool(self.steps())

    def steps(self) -> tuple[str, ...]:
        """A sentence for each step, in order, with every value that it takes to repeat it."""
        return tuple(self._sentences())

    def apply(self, recorded: RecordedPicture, name: str) -> Pixels:
        stated = replace(
            recorded, field=self.field or recorded.field, aspect=self.aspect or recorded.aspect
        )
        pixels = _rotated(stated.shown(name), self.rotation % 360, name)
        if self.mirror:
            pixels = pixels[:, ::-1]
        if self.crop:
            pixels = _cropped(pixels, self.crop, name)
        pixels = np.ascontiguousarray(pixels)
        if self.smoothing:
            pixels = np.asarray(cv2.GaussianBlur(pixels, (0, 0), self.smoothing))
        return self.levels.apply(pixels)

    def remaining_notes(self, recorded: RecordedPicture) -> tuple[str, ...]:
        """The reader's notes, without those on a field or an aspect that was set here instead."""
        field, aspect = "both" if self.field else recorded.field, recorded.aspect
        return replace(recorded, field=field, aspect=1 if self.aspect else aspect).shown_notes()

    def _problems(self) -> Iterator[str]:
        if self.field not in (None, *get_args(Field)):
            yield f"The field must be top, bottom or both, not {self.field}."
        if self.aspect is not None and not 1 / MAX_ASPECT <= self.aspect <= MAX_ASPECT:
            yield (
                f"The aspect is a pixel's width over its height, from {1 / MAX_ASPECT:g} to"
                f" {MAX_ASPECT}, not {self.aspect:g}."
            )
        if not -360 <= self.rotation <= 360:
            yield f"The rotation must be from -360 to 360 degrees, not {self.rotation:g}."
        if self.crop is not None and not _is_box(self.crop):
            yield (
                "The crop must be four whole numbers: x and y from 0, then a width and a height"
                f" from 1, not {', '.join(map(str, self.crop))}."
            )
        if not 0 <= self.smoothing <= MAX_SMOOTHING:
            yield f"The smoothing must be from 0 to {MAX_SMOOTHING} pixels, not {self.smoothing:g}."
        yield from self.levels.problems()

    def _sentences(self) -> Iterator[str]:
        if self.field == "both":
            yield "Both fields were kept."
        elif self.field:
            yield f"Only the {self.field} field was taken."
        if self.aspect:
            stretch = stretch_words(self.aspect)
            yield f"The pixel aspect was set to {self.aspect:g}, so the picture was {stretch}."
        if self.rotation % 360:
            way = "clockwise" if self.rotation > 0 else "anticlockwise"
            yield f"The picture was rotated {abs(self.rotation):g}° {way}."
        if self.mirror:
            yield "The picture was mirrored, left for right."
        if self.crop:
            x, y, width, height = self.crop
            yield f"The picture was cropped to {width} x {height} pixels, from x = {x}, y = {y}."
        if self.smoothing:
            yield f"The picture was smoothed by a Gaussian blur with sigma {self.smoothing:g} px."
        yield from self.levels.steps()


def parse_aspect(text: str) -> float:
    """As it is typed in an option or a cell. `Preparation` checks the range."""
    try:
        return float(Fraction(text)) if "/" in text else float(text.replace(",", "."))
    except (ValueError, ArithmeticError):
        raise InputError(
            f"The aspect is a pixel's width over its height, such as 2, 0.5 or 12/11, not"
            f" “{text[:40]}”."
        ) from None


def _is_box(crop: tuple[int, ...]) -> bool:
    whole = len(crop) == 4 and all(isinstance(number, int) for number in crop)
    return whole and min(crop[:2]) >= 0 and min(crop[2:]) >= 1


def _rotated(pixels: Pixels, degrees: float, name: str) -> Pixels:
    if degrees % 90 == 0:
        return np.rot90(pixels, -round(degrees / 90))
    height, width = pixels.shape[:2]
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), -degrees, 1)
    across, down = map(math.ceil, np.abs(matrix[:, :2]) @ (width, height))
    check_size(across, down, name)
    shifted = matrix + np.array([[0, 0, across - width], [0, 0, down - height]]) / 2
    turned = cv2.warpAffine(
        pixels, shifted, (across, down), flags=cv2.INTER_CUBIC, borderValue=BACKGROUND
    )
    return np.asarray(turned)


def _cropped(pixels: Pixels, crop: tuple[int, int, int, int], name: str) -> Pixels:
    x, y, width, height = crop
    if x + width > pixels.shape[1] or y + height > pixels.shape[0]:
        raise InputError(
            f"The crop reaches x = {x + width}, y = {y + height}, but {name} is"
            f" {pixels.shape[1]} x {pixels.shape[0]} pixels at that step."
        )
    return pixels[y : y + height, x : x + width]


UNPREPARED = Preparation()
