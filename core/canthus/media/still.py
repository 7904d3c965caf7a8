"""An image file's pages, date and pixels. The format is told by the bytes, never the name."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media.srgb import from_16_bits, upright_srgb

MAX_PIXELS = 256_000_000
FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "HEIF", "TIFF", "WEBP", "JPEG2000", "AVIF")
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
    return upright_srgb(image, _exif(image).get(ExifTags.Base.Orientation, 1))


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


def _deep_colour(data: bytes, frame: int) -> Pixels:
    """Pillow keeps only the high byte of 16-bit colour, which is nearly black for a 12-bit scan."""
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH
    read, pages = cv2.imdecodemulti(np.frombuffer(data, np.uint8), flags, range=(frame, frame + 1))
    if not read:
        raise ValueError("its 16-bit pixels cannot be decoded")
    return from_16_bits(np.asarray(pages[0], np.uint16))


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
