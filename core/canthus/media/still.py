"""An image file's pages, date and pixels. The format is told by the bytes, never the name."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import cv2
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageFile, TiffImagePlugin, UnidentifiedImageError

from canthus.arrays import Integers, Pixels
from canthus.errors import InputError
from canthus.media import excerpt, formats, jpeg, srgb
from canthus.media.aspect import stated_aspect
from canthus.media.display import RecordedPicture
from canthus.media.limits import MAX_PAGES, MAX_PIXELS, check_area, check_size

FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "HEIF", "TIFF", "WEBP", "JPEG2000", "AVIF")

# A reading is a set of rules from a file's bytes to pixels. Landmarks and scores hold only for the
# pixels that they were made on, so galleries and cases keep each photo's reading. The first one
# ignores a stated aspect and some colour profiles, and refuses fewer files.
FIRST_READING, READING = 1, 2

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# Blocks this large come zeroed from the system. Smaller ones are cleared while holding the GIL.
Image.core.set_block_size(64 << 20)  # type: ignore[attr-defined]
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, or a size refused below
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)  # failures are put in plain words


@contextmanager
def open_still(data: bytes, name: str) -> Iterator[ImageFile.ImageFile]:
    """Read the header. A failure here or while decoding becomes an `InputError`."""
    try:
        with Image.open(io.BytesIO(jpeg.with_end_marker(data)), formats=FORMATS) as image:
            check_area(image.width, image.height, name)
            yield image
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(f"{name} {formats.why_unreadable(data)}.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name} is too large: the limit is 256 megapixels.") from None
    except MemoryError:
        raise InputError(f"{name} is too large for this computer's free memory.") from None
    except Exception as error:  # decoders raise many kinds on damaged bytes
        cause = str(error).strip().rstrip(".")
        if cause.lower().startswith("unsupported") or "no decoding plugin" in cause.lower():
            raise InputError(f"{name} {formats.unsupported(cause)}.") from None
        raise InputError(f"{name} is damaged or cut short: {cause}.") from None


def page_frames(image: ImageFile.ImageFile, most: int = MAX_PAGES + 1) -> list[int]:
    """The first frames that are pages. A camera's or scanner's previews of a page are not."""
    if not isinstance(image, TiffImagePlugin.TiffImageFile):
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        return list(range(min(count, most)))
    pages: list[int] = []
    previews: list[int] = []
    for frame in range(8 * MAX_PAGES):  # each page may have a pyramid of previews
        try:
            image.seek(frame)
        except EOFError:
            return (pages or previews)[:most]
        reduced = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & 1
        (previews if reduced else pages).append(frame)
        if len(pages) == most:
            return pages
    raise ValueError("it holds thousands of previews")


def read_page(
    image: ImageFile.ImageFile, frame: int, data: bytes, name: str, reading: int = READING
) -> RecordedPicture:
    image.seek(frame)
    profile = image.info.get("icc_profile")
    if reading == FIRST_READING:
        check_area(image.width, image.height, name)
        deep = _is_deep_colour(image)
        transform = None if deep else srgb.first_transform(profile, image.mode)
        return RecordedPicture(*_pixels(image, frame, data, transform))
    check_size(image.width, image.height, name)
    if image.format in ("JPEG", "MPO"):
        jpeg.check_whole(data, bool(image.info.get("progressive")))
    notes: tuple[str, ...] = ()
    try:
        transform = srgb.profile_transform(profile, image.mode)
    except ImageCms.PyCMSError:
        transform, notes = None, ("The file's colour profile is unusable, and was ignored.",)
    recorded = RecordedPicture(*_pixels(image, frame, data, transform), notes=notes)
    return excerpt.with_lines(recorded.stating(stated_aspect(image, _exif(image), data)), image)


def _pixels(
    image: ImageFile.ImageFile, frame: int, data: bytes, transform: srgb.Transform | None
) -> tuple[Pixels, int]:
    """Upright, and the orientation that they were stored in."""
    if _is_deep_colour(image):  # OpenCV turns it
        return srgb.from_16_bits(_deep_colour(data, frame), transform), _orientation(image)
    if image.format == "TIFF":  # Pillow turns it as it loads, and then drops the tag
        stored = _orientation(image)
        image.load()
        return srgb.upright_srgb(image, _orientation(image), transform), stored
    image.load()
    return srgb.upright_srgb(image, _orientation(image), transform), _orientation(image)


def working_memory(data: bytes, name: str, aspect: float | None = None) -> int:
    """About how many bytes it takes to decode the file and find a face in it."""
    stretch = max(aspect, 1 / aspect) if aspect else 1
    with open_still(data, name) as image:
        return len(data) + round(10 * image.width * image.height * stretch)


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


def _orientation(image: Image.Image) -> int:
    stated = _exif(image).get(ExifTags.Base.Orientation)
    return stated if isinstance(stated, int) and 1 <= stated <= 8 else 1


def _is_deep_colour(image: ImageFile.ImageFile) -> bool:
    return image.mode == "RGB" and any(";16" in str(tile.args) for tile in image.tile)


def _deep_colour(data: bytes, frame: int) -> Integers:
    """Pillow keeps only the high byte of 16-bit colour, which is nearly black for a 12-bit scan."""
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_ANYDEPTH
    read, pages = cv2.imdecodemulti(np.frombuffer(data, np.uint8), flags, range=(frame, frame + 1))
    if not read:
        raise ValueError("its 16-bit pixels cannot be decoded")
    return np.asarray(pages[0], np.uint16)
