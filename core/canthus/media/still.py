"""Image files to upright 8-bit sRGB pixels. The format is told by the bytes, never the name."""

import io
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import lru_cache

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, UnidentifiedImageError

from canthus.arrays import Floats, Integers, Pixels
from canthus.errors import InputError

MAX_PIXELS = 256_000_000
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "HEIF", "TIFF", "WEBP", "JPEG2000", "AVIF")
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
_IMAGE_SIGNATURES = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF8", b"\0\0\0\x0cjP")

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# Blocks this large come zeroed from the system. Smaller ones are cleared while holding the GIL.
Image.core.set_block_size(64 << 20)  # type: ignore[attr-defined]
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or a size refused below


@contextmanager
def open_still(data: bytes, name: str) -> Iterator[ImageFile.ImageFile]:
    """Read the header. A failure here or while decoding becomes an `InputError`."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            check_pixels(image.width, image.height, name)
            yield image
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(f"{name} {_what_else(data)}.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name} is too large: the limit is 256 megapixels.") from None
    except MemoryError:
        raise InputError(f"{name} is too large for this computer's free memory.") from None
    except Exception as error:  # decoders raise many kinds on damaged bytes
        raise InputError(f"{name} is damaged or cut short: {str(error).strip()}.") from None


def check_pixels(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{name} is too large: {width:,} x {height:,} pixels, and the limit is 256 megapixels."
        )


def page_frames(image: ImageFile.ImageFile) -> list[int]:
    """The frames that are pages. A camera's or scanner's previews of a page are not."""
    count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    frames = list(range(count))
    if image.format != "TIFF" or count == 1:
        return frames
    return [frame for frame in frames if not _is_preview(image, frame)] or frames


def page_pixels(image: ImageFile.ImageFile, frame: int, data: bytes, name: str) -> Pixels:
    image.seek(frame)
    check_pixels(image.width, image.height, name)
    if image.mode == "RGB" and any(";16" in str(tile.args) for tile in image.tile):
        return _deep_colour(data, frame)
    image.load()
    return _upright_srgb(image)


def working_memory(data: bytes, name: str) -> int:
    """About how many bytes it takes to decode the file and find a face in it."""
    with open_still(data, name) as image:
        return len(data) + 10 * image.width * image.height


def capture_date(image: Image.Image) -> date | None:
    """When the camera says that it took the photo."""
    if image.format == "PNG" and "exif" not in image.info:
        return None  # Pillow would decode every pixel to look for metadata after them
    try:
        stamp = _exif(image).get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        return date.fromisoformat(str(stamp)[:10].replace(":", "-"))
    except (KeyError, ValueError):
        return None


def _exif(image: Image.Image) -> Image.Exif:
    try:
        return image.getexif()
    except (SyntaxError, struct.error):  # the metadata is damaged, but the picture may be whole
        return Image.Exif()


def _is_preview(image: ImageFile.ImageFile, frame: int) -> bool:
    image.seek(frame)
    return bool(image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1)


def _bands(width: int, height: int) -> list[slice]:
    """Runs of rows that stay in the cache, and that no step holds the GIL over for long."""
    step = max(1, BAND // width)
    return [slice(top, min(top + step, height)) for top in range(0, height, step)]


def _cut(image: Image.Image, rows: slice) -> Image.Image:
    whole = rows.stop - rows.start == image.height
    return image if whole else image.crop((0, rows.start, image.width, rows.stop))


def _upright_srgb(image: Image.Image) -> Pixels:
    orientation = _exif(image).get(ExifTags.Base.Orientation, 1)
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


def _deep_colour(data: bytes, frame: int) -> Pixels:
    """Pillow keeps only the high byte of 16-bit colour, which is nearly black for a 12-bit scan."""
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH
    read, pages = cv2.imdecodemulti(np.frombuffer(data, np.uint8), flags, range=(frame, frame + 1))
    if not read:
        raise ValueError("its 16-bit pixels cannot be decoded")
    samples = np.asarray(pages[0], np.uint16)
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


def _what_else(data: bytes) -> str:
    if data.startswith(_IMAGE_SIGNATURES) or data[4:8] == b"ftyp" or data[8:12] == b"WEBP":
        return "is damaged or cut short: its header cannot be read"
    if data.startswith(b"%PDF"):
        return "is a PDF document, not an image: export the photo from it first"
    if data.startswith(b"PK\3\4"):
        return "is a ZIP archive or an office document, not an image"
    if any(tag in data[:1000].lower() for tag in (b"<html", b"<!doctype html")):
        return "is a web page, not an image"
    return "is not an image in a format that Canthus reads"
