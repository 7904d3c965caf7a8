"""The bytes that stand for one photo, taken out of whatever file holds it."""

import hashlib
import io
import re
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


@dataclass(frozen=True, eq=False)
class Original:
    """`data` is an image file of one page: the file itself, or a transaction's embedded image.

    One page of several, or a video frame, is kept as a lossless PNG that records its file's hash
    and its place there. The rest of that file may show other people.
    """

    name: str
    data: bytes = field(repr=False)
    captured: date | None = field(default=None, kw_only=True)
    page: int | None = field(default=None, kw_only=True)  # from 1, where the file holds several
    time: float | None = field(default=None, kw_only=True)  # seconds into a video
    fields: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # a transaction's, by tag

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def read_original(path: Path) -> Original:
    address = Address.parse(path)
    name = address.file.name
    if not video.is_video(address.file):
        if address.time is not None:
            raise InputError(f"{name} is not a video, so it has no frame at a time.")
        return unwrap(read_file(address.file), name, address.page)
    with video.Video(address.file) as film:
        if address.time is None:
            raise InputError(f"{name} is a video. Choose a frame, as in {name}#t=1:02.5.")
        if film.ends_before(address.time):
            wanted, last = video.clock(address.time), video.clock(film.frame(address.time).time)
            raise InputError(f"{name} has no frame at {wanted}: its last is at {last}.")
        return frame_original(film, address.time)


def frame_original(film: video.Video, seconds: float) -> Original:
    frame = film.frame(seconds)
    data = _excerpt(frame.pixels, film.sha256, f"t={frame.time:.3f}")
    return Original(with_time(film.path, frame.time).name, data, time=round(frame.time, 3))


def page_count(data: bytes, name: str) -> int:
    """Of an image file's pages, or a transaction's faces."""
    if nist.is_transaction(data):
        return len(nist.parse_transaction(data, name).faces)
    with still.open_still(data, name) as image:
        return len(still.page_frames(image))


def unwrap(data: bytes, name: str, page: int | None = None) -> Original:
    """From an image file's or a transaction's bytes. It decodes pixels only to cut out a page."""
    check_bytes(len(data), name)
    if not nist.is_transaction(data):
        return _unwrap_image(data, name, page)
    transaction = nist.parse_transaction(data, name)
    record = transaction.faces[_page_index(len(transaction.faces), page, name)]
    page = page if len(transaction.faces) > 1 else None
    image = _unwrap_image(record.image, with_page(Path(name), page).name if page else name, None)
    captured = record.captured or image.captured
    return replace(image, captured=captured, page=page, fields=transaction.fields)


def _unwrap_image(data: bytes, name: str, page: int | None) -> Original:
    with still.open_still(data, name) as image:
        frames = still.page_frames(image)
        index = _page_index(len(frames), page, name)
        if len(frames) == 1:
            return Original(name, data, captured=still.capture_date(image))
        pixels = still.page_pixels(image, frames[index], data, name)
        captured = still.capture_date(image)
    excerpt = _excerpt(pixels, hashlib.sha256(data).hexdigest(), f"page={page}")
    return Original(with_page(Path(name), index + 1).name, excerpt, captured=captured, page=page)


def _page_index(count: int, page: int | None, name: str) -> int:
    if page is None and count > 1:
        raise InputError(f"{name} holds {count} pages. Choose one, as in {name}#page=2.")
    if page is not None and not 1 <= page <= count:
        raise InputError(f"{name} has no page {page}: it holds {count}.")
    return (page or 1) - 1


def whole_sha256(data: bytes, name: str) -> str:
    """The hash of the file that an excerpt was cut from, as its bytes record it; else empty."""
    with still.open_still(data, name) as image:
        found = re.match(r"sha256:([0-9a-f]{64})#", str(image.info.get("Source")))
    return found[1] if found else ""


def _excerpt(pixels: Pixels, source_sha256: str, place: str) -> bytes:
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Source", f"sha256:{source_sha256}#{place}")
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", pnginfo=notes, compress_level=3)
    return file.getvalue()
