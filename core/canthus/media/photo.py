"""A photo, from whatever file holds it."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path

from PIL import Image, PngImagePlugin

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media import nist, still, video
from canthus.media.address import Address, with_page, with_time
from canthus.media.files import check_bytes, read_file

# For file dialogs. Reading goes by a file's bytes.
IMAGE_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".heif", ".j2k", ".jfif", ".jp2", ".jpeg", ".jpg"),
    *(".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"),
)
SUFFIXES = (*IMAGE_SUFFIXES, *nist.SUFFIXES, *video.SUFFIXES)


@dataclass(frozen=True, eq=False)
class Photo:
    """`decode_photo(photo.data, photo.name)` always gives `pixels` again.

    `data` is the original file, or a transaction's image as it was embedded. One page of several,
    or a video frame, is kept as a lossless PNG that records its file's hash and its place there:
    the rest of that file may show other people.
    """

    name: str
    data: bytes = field(repr=False)
    pixels: Pixels = field(repr=False)  # upright
    captured: date | None = None
    page: int | None = None  # from 1, where the file holds several photos
    time: float | None = None  # seconds into a video
    fields: Mapping[str, str] = field(default_factory=dict)  # a transaction's, by tag

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def read_photo(path: Path | str) -> Photo:
    """The photo in a file, at `FILE#page=N`, or at `VIDEO#t=TIME`.

    Raises:
        InputError: names the file and the cause, also where it holds several and none is named.
    """
    address = Address.parse(Path(path))
    name = address.file.name
    if not video.is_video(address.file):
        if address.time is not None:
            raise InputError(f"{name} is not a video, so it has no frame at a time.")
        return decode_photo(read_file(address.file), name, address.page)
    with video.Video(address.file) as film:
        if address.time is None:
            raise InputError(f"{name} is a video. Choose a frame, as in {name}#t=1:02.5.")
        if film.ends_before(address.time):
            end = video.clock(film.frame(address.time).time)
            raise InputError(
                f"{name} has no frame at {video.clock(address.time)}: it ends at {end}."
            )
        return frame_photo(film, address.time)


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


def page_count(data: bytes, name: str) -> int:
    if nist.is_transaction(data):
        return len(nist.parse_transaction(data, name).faces)
    with still.open_still(data, name) as image:
        return len(still.page_frames(image))


def decode_photo(data: bytes, name: str, page: int | None = None) -> Photo:
    """The photo in an image file's or a transaction's bytes."""
    check_bytes(len(data), name)
    if not nist.is_transaction(data):
        return _decode_image(data, name, page)
    transaction = nist.parse_transaction(data, name)
    record = transaction.faces[_page_index(len(transaction.faces), page, name)]
    page = page if len(transaction.faces) > 1 else None
    photo = _decode_image(record.image, str(with_page(Path(name), page)) if page else name, None)
    captured = record.captured or photo.captured
    return replace(photo, captured=captured, page=page, fields=transaction.fields)


def frame_photo(film: video.Video, seconds: float) -> Photo:
    """The frame on screen at that time. The first call hashes the whole video."""
    frame = film.frame(seconds)
    data = _excerpt(frame.pixels, film.sha256, f"t={frame.time:.3f}")
    name = with_time(Path(film.path.name), frame.time).name
    return Photo(name, data, frame.pixels, time=round(frame.time, 3))


def _decode_image(data: bytes, name: str, page: int | None) -> Photo:
    with still.open_still(data, name) as image:
        frames = still.page_frames(image)
        index = _page_index(len(frames), page, name)
        pixels = still.page_pixels(image, frames[index], data, name)
        captured = still.capture_date(image)
    if len(frames) == 1:
        return Photo(name, data, pixels, captured)
    excerpt = _excerpt(pixels, hashlib.sha256(data).hexdigest(), f"page={page}")
    return Photo(str(with_page(Path(name), index + 1)), excerpt, pixels, captured, page)


def _page_index(count: int, page: int | None, name: str) -> int:
    if page is None and count > 1:
        raise InputError(f"{name} holds {count} pages. Choose one, as in {name}#page=2.")
    if page is not None and not 1 <= page <= count:
        raise InputError(f"{name} has no page {page}: it holds {count}.")
    return (page or 1) - 1


def _excerpt(pixels: Pixels, source_sha256: str, place: str) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Source", f"sha256:{source_sha256}#{place}")
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", pnginfo=notes, compress_level=3)
    return file.getvalue()
