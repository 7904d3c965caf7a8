"""A photo, from whatever file holds it. Every failure is an `InputError` with file and cause."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media import nist, still, video
from canthus.media.address import Address, with_page
from canthus.media.files import read_file
from canthus.media.original import Original, frame_original, page_count, read_original, unwrap

# For file dialogs. Reading goes by a file's bytes.
IMAGE_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".j2k", ".jfif", ".jp2", ".jpeg", ".jpg"),
    *(".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"),
)
SUFFIXES = (*IMAGE_SUFFIXES, *nist.SUFFIXES, *video.SUFFIXES)


@dataclass(frozen=True, eq=False)
class Photo(Original):
    """`decode_photo(photo.data, photo.name)` always gives `pixels` again."""

    pixels: Pixels = field(repr=False)  # upright


def read_photo(path: Path | str) -> Photo:
    """The photo in a file, at `FILE#page=N`, or at `VIDEO#t=TIME`.

    A file that holds several is refused unless one is named.
    """
    return decode(read_original(Path(path)))


def decode_photo(data: bytes, name: str) -> Photo:
    """The photo in an image file's or a transaction's bytes."""
    return decode(unwrap(data, name))


def frame_photo(film: video.Video, seconds: float) -> Photo:
    """The frame on screen at that time. The first call hashes the whole video."""
    return decode(frame_original(film, seconds))


def decode(original: Original) -> Photo:
    with still.open_still(original.data, original.name) as image:
        pixels = still.page_pixels(image, still.page_frames(image)[0], original.data, original.name)
    known = {part.name: getattr(original, part.name) for part in fields(Original)}
    return Photo(**known, pixels=pixels)


def photo_paths(path: Path | str) -> list[Path]:
    """What `read_photo` takes for each page or face record of a file; for most, the path itself.

    It never fails: a file that cannot be read is left for `read_photo` to explain.
    """
    path = Path(path)
    try:
        if Address.parse(path).file != path or video.is_video(path):
            return [path]
        count = page_count(read_file(path), path.name)
    except InputError:
        return [path]
    return [path] if count == 1 else [with_page(path, page) for page in range(1, count + 1)]
