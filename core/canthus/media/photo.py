"""A photo, from whatever file holds it. Every failure is an `InputError` with file and cause."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media import container, nist, still
from canthus.media.address import Address, with_page
from canthus.media.files import read_file
from canthus.media.original import Original, frame_original, page_count, read_original, unwrap
from canthus.media.preparation import UNPREPARED, Preparation

if TYPE_CHECKING:
    from canthus.media.video import Video

# For file dialogs. Reading goes by a file's bytes.
IMAGE_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".j2k", ".jfif", ".jp2", ".jpeg", ".jpg"),
    *(".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"),
)
SUFFIXES = (*IMAGE_SUFFIXES, *nist.SUFFIXES, *container.SUFFIXES)


@dataclass(frozen=True, eq=False)
class Photo(Original):
    """`decode(photo, photo.preparation)` always gives `pixels` again."""

    pixels: Pixels = field(repr=False)  # upright, square and prepared
    # Sentences on how the file was read, for whoever relies on the picture. `file_notes` are first.
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    preparation: Preparation = field(default=UNPREPARED, kw_only=True)
    aspect: float = field(default=1.0, kw_only=True)  # as it was applied, whether stated or set
    recorded_size: tuple[int, int] = field(kw_only=True)  # width and height, before any stretch


def read_photo(path: Path | str, preparation: Preparation = UNPREPARED) -> Photo:
    """The photo in a file, at `FILE#page=N`, at `VIDEO#t=TIME` or at `VIDEO#camera=N&t=TIME`.

    A file that holds several is refused unless one is named.
    """
    return decode(read_original(Path(path)), preparation)


def decode_photo(
    data: bytes, name: str, preparation: Preparation = UNPREPARED, reading: int | None = None
) -> Photo:
    """The photo in an image file's or a transaction's bytes.

    Args:
        reading: for an original that a gallery or a case keeps, the reading kept with it.
    """
    original = unwrap(data, name) if reading is None else Original(name, data, reading=reading)
    return decode(original, preparation)


def frame_photo(film: "Video", seconds: float, preparation: Preparation = UNPREPARED) -> Photo:
    """The frame on screen at that time. The first call hashes the whole video."""
    return decode(frame_original(film, film.frame(seconds)), preparation)


def decode(original: Original, preparation: Preparation = UNPREPARED) -> Photo:
    """Given a `Photo`, it starts again from the bytes, so preparations never add up."""
    data, name = original.data, original.name
    with still.open_still(data, name) as image:
        recorded = still.read_page(image, still.page_frames(image)[0], data, name, original.reading)
    return Photo(
        **{part.name: getattr(original, part.name) for part in fields(Original)},
        pixels=preparation.apply(recorded, name),
        notes=(*original.file_notes, *preparation.remaining_notes(recorded)),
        preparation=preparation,
        aspect=preparation.aspect or recorded.aspect,
        recorded_size=(recorded.pixels.shape[1], recorded.pixels.shape[0]),
    )


def photo_paths(path: Path | str) -> list[Path]:
    """What `read_photo` takes for each page or face record of a file; for most, the path itself.

    It never fails: a file that cannot be read is left for `read_photo` to explain.
    """
    path = Path(path)
    try:
        if Address.parse(path).file != path or container.is_video(path):
            return [path]
        count = page_count(read_file(path), path.name)
    except InputError:
        return [path]
    return [path] if count == 1 else [with_page(path, page) for page in range(1, count + 1)]
