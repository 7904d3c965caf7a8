"""From the pixels that a file records to the picture that it means: one field, square pixels."""

import dataclasses
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

import cv2
import numpy as np

from canthus.arrays import Pixels
from canthus.media.limits import check_size

# An interlaced frame weaves two moments together. Its top field is lines 1, 3, 5 and so on.
Field: TypeAlias = Literal["top", "bottom", "both"]

MAX_ASPECT = 4  # and its inverse. Recorders reach about 2.9; files also state nonsense such as 72.
SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations whose recorded lines stand upright
_SQUARE_ENOUGH = 0.01  # scanners state resolutions that differ by a rounding


@dataclass(frozen=True, eq=False)
class RecordedPicture:
    """A picture in upright sRGB, with every recorded pixel and no other."""

    pixels: Pixels = dataclasses.field(repr=False)
    orientation: int = 1  # as EXIF numbers it: how the recorded lines were turned to be upright
    aspect: float = 1.0  # an upright pixel's width over its height
    field: Field = "both"
    notes: tuple[str, ...] = ()

    def stating(self, aspect: float) -> "RecordedPicture":
        """With the aspect that a file states for a pixel as it is stored, if that is believable."""
        if not 1 / MAX_ASPECT <= aspect <= MAX_ASPECT:
            note = f"The file states a pixel aspect of {aspect:.3g}, which was not believed."
            return dataclasses.replace(self, notes=(*self.notes, note))
        if abs(aspect - 1) < _SQUARE_ENOUGH:
            return self
        upright = 1 / aspect if self.orientation in SIDEWAYS else aspect
        return dataclasses.replace(self, aspect=float(as_fraction(upright)))

    def shown(self, name: str) -> Pixels:
        pixels = self.pixels
        if self.field != "both":
            pixels = pixels.copy()
            _keep_field(recorded_lines(pixels, self.orientation), self.field)
        return _with_square_pixels(pixels, self.aspect, name)

    def shown_notes(self) -> tuple[str, ...]:
        """`notes`, and what `shown` does."""
        notes = list(self.notes)
        if self.field != "both":
            notes.append(f"The frame is interlaced, so only its {self.field} field was taken.")
        if self.aspect != 1:
            notes.append(
                f"The file states a pixel aspect of {self.aspect:.3g}, so the picture was"
                f" {stretch_words(self.aspect)}."
            )
        return tuple(notes)


def as_fraction(aspect: float) -> Fraction:
    """Files state an aspect as two integers. This form is the same after saving and reading."""
    return Fraction(aspect).limit_denominator(1000)


def stretch_words(aspect: float) -> str:
    if aspect == 1:
        return "not stretched"
    factor, side = (aspect, "width") if aspect > 1 else (1 / aspect, "height")
    return f"stretched to {factor:.3g} times its {side}"


def recorded_lines(upright: Pixels, orientation: int) -> Pixels:
    """A view of an upright picture whose rows are the lines as they were recorded."""
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    view = upright[::down, ::across]
    return view.swapaxes(0, 1) if orientation in SIDEWAYS else view


def turned_upright(lines: Pixels, orientation: int) -> Pixels:
    height, width = lines.shape[1::-1] if orientation in SIDEWAYS else lines.shape[:2]
    upright = np.empty((height, width, 3), np.uint8)
    recorded_lines(upright, orientation)[:] = lines
    return upright


def _keep_field(lines: Pixels, field: Field) -> None:
    """Each line of the other field becomes the mean of its neighbours, so no point moves."""
    first = int(field == "bottom")
    if len(lines) > 1:
        kept = np.pad(lines[first::2], ((first, 1), (0, 0), (0, 0)), "edge").astype(np.uint16)
        others = lines[1 - first :: 2]
        others[:] = ((kept[:-1] + kept[1:] + 1) // 2)[: len(others)]


def _with_square_pixels(pixels: Pixels, aspect: float, name: str) -> Pixels:
    """The squashed side is stretched. Shrinking the other would discard detail."""
    if aspect == 1:
        return pixels
    height, width = pixels.shape[:2]
    size = round(width * max(aspect, 1)), round(height * max(1 / aspect, 1))
    check_size(*size, name)
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC))
