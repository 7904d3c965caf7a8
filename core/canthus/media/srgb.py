"""Decoded pixels of any depth, colour space and orientation to upright 8-bit sRGB."""

import io
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PIL import Image, ImageCms

from canthus.arrays import Floats, Integers, Pixels

BACKGROUND = (128, 128, 128)  # under transparent pixels; the matchers take flat grey as "missing"
BAND = 250_000  # pixels

# For each EXIF orientation: its cure, and whether the file's first rows then come last.
_TO_UPRIGHT = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, False),
    3: (Image.Transpose.ROTATE_180, True),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, True),
    5: (Image.Transpose.TRANSPOSE, False),
    6: (Image.Transpose.ROTATE_270, True),
    7: (Image.Transpose.TRANSVERSE, True),
    8: (Image.Transpose.ROTATE_90, False),
}
_SIDEWAYS = (5, 6, 7, 8)


def _bands(width: int, height: int) -> list[slice]:
    """Runs of rows that stay in the cache, and that no step holds the GIL over for long."""
    step = max(1, BAND // width)
    return [slice(top, min(top + step, height)) for top in range(0, height, step)]


def _cut(image: Image.Image, rows: slice) -> Image.Image:
    whole = rows.stop - rows.start == image.height
    return image if whole else image.crop((0, rows.start, image.width, rows.stop))


def upright_srgb(image: Image.Image, orientation: int) -> Pixels:
    turn, backwards = _TO_UPRIGHT.get(orientation, (None, False))
    width, height = image.size
    bands, gain = _bands(width, height), None
    if image.mode == "F" or image.mode.startswith("I"):
        gain = _gain(np.asarray(_cut(image, rows)) for rows in bands)
    sideways = orientation in _SIDEWAYS
    pixels = np.empty((width, height, 3) if sideways else (height, width, 3), np.uint8)
    for rows in bands:
        band = _cut(image, rows)
        if gain:
            band = Image.fromarray(_to_8_bits(np.asarray(band), gain))
        band = _to_srgb(band)
        place = slice(height - rows.stop, height - rows.start) if backwards else rows
        target = pixels[:, place] if sideways else pixels[place]
        target[:] = np.asarray(band if turn is None else band.transpose(turn))
    return pixels


def _to_srgb(image: Image.Image) -> Image.Image:
    if image.has_transparency_data:
        layer = image.convert("RGBA")
        flat = Image.new("RGB", image.size, BACKGROUND)
        flat.paste(layer, mask=layer)
    else:
        flat = image if image.mode in ("RGB", "CMYK") else image.convert("RGB")
    profile = image.info.get("icc_profile")
    if profile and (transform := _profile_transform(profile, flat.mode)):
        return transform.apply(flat)
    return flat if flat.mode == "RGB" else flat.convert("RGB")


@lru_cache(maxsize=16)
def _profile_transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a profile that is damaged or describes other channels."""
    try:
        source = ImageCms.getOpenProfile(io.BytesIO(profile))
        if ImageCms.getProfileDescription(source).startswith("sRGB"):
            return None
        shared = ImageCms.Flags.NOCACHE  # makes one transform safe in several threads
        target = ImageCms.createProfile("sRGB")
        return ImageCms.buildTransform(source, target, mode, "RGB", flags=shared)
    except ImageCms.PyCMSError:
        return None


def from_16_bits(samples: Integers) -> Pixels:
    bands = _bands(samples.shape[1], len(samples))
    pixels, gain = np.empty(samples.shape, np.uint8), _gain(samples[rows] for rows in bands)
    for rows in bands:
        pixels[rows] = _to_8_bits(samples[rows], gain)
    return pixels


def _gain(bands: Iterable[Floats | Integers]) -> float:
    """Scale by the bits in use, since 10-, 12- and 14-bit sensors are saved in 16 unscaled."""
    top, kind = max((float(_levels(band).max()), band.dtype.kind) for band in bands)
    unit_range = kind == "f" and top < 2
    return 255 / (1 if unit_range else (1 << max(8, int(top).bit_length())) - 1)


def _levels(samples: Floats | Integers) -> Floats:
    levels = samples.astype(np.float32)
    return np.nan_to_num(levels, posinf=0, copy=False) if samples.dtype.kind == "f" else levels


def _to_8_bits(samples: Floats | Integers, gain: float) -> Pixels:
    levels = _levels(samples)
    levels *= gain
    return levels.round(out=levels).clip(0, 255, out=levels).astype(np.uint8)
