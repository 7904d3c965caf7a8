"""The bytes that stand for one photo, taken out of whatever file holds it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from canthus.errors import InputError
from canthus.media import excerpt, formats, nist, still
from canthus.media.address import Address, frame_place, with_page, with_time
from canthus.media.container import is_video, open_container
from canthus.media.files import check_bytes, read_file
from canthus.media.limits import MAX_PAGES, check_pages, check_size

if TYPE_CHECKING:
    from canthus.media.video import Frame, Video


class SeveralPagesError(InputError):
    """The file holds several pages or faces, and none was named."""


@dataclass(frozen=True, eq=False)
class Original:
    """`data` is an image file of one page: the file itself, or a transaction's embedded image.

    One page of several, or a video frame, is kept as a lossless PNG that records its file's hash
    and its place there. The rest of that file may show other people. So is a transaction's face
    whose pixel aspect only its record states.
    """

    name: str
    data: bytes = field(repr=False)
    captured: date | None = field(default=None, kw_only=True)
    page: int | None = field(default=None, kw_only=True)  # from 1, where the file holds several
    time: float | None = field(default=None, kw_only=True)  # seconds into a video
    camera: int | None = field(default=None, kw_only=True)  # from 1, where the video holds several
    # What the reader found in the file that `data` does not hold, such as damage near a frame.
    file_notes: tuple[str, ...] = field(default=(), kw_only=True)
    reading: int = field(default=still.READING, kw_only=True)  # the rules from `data` to pixels
    fields: Mapping[str, str] = field(default_factory=dict, kw_only=True)  # a transaction's, by tag
    face_at: tuple[int, int] | None = field(default=None, kw_only=True)  # as `Address.face`

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def read_original(path: Path) -> Original:
    address = Address.parse(path)
    return replace(_read_whole_picture(address), face_at=address.face)


def _read_whole_picture(address: Address) -> Original:
    name = address.file.name
    if not is_video(address.file):
        if address.time is None and address.camera is None:
            return unwrap(read_file(address.file), name, address.page)
        raise InputError(f"{name} is not a video, so it has no frame at a time.")
    if address.time is None:
        with open_container(address.file):  # which refuses what is no video after all
            raise InputError(f"{name} is a video. Choose a frame, as in {name}#t=1:02.5.")
    from canthus.media.video import Video  # which loads FFmpeg

    with Video(address.file, address.camera or 1) as film:
        return frame_original(film, film.named_frame(address.time))


def frame_original(film: "Video", frame: "Frame") -> Original:
    camera = film.camera if film.cameras > 1 else None
    return Original(
        with_time(film.path, frame.time, camera).name,
        excerpt.encode(frame.recorded, film.sha256, frame_place(frame.time, camera)),
        time=frame.time,
        camera=camera,
        file_notes=(*frame.file_notes, *frame.recorded.notes),
    )


def page_count(data: bytes, name: str) -> int:
    """Of an image file's pages, or a transaction's faces. A file past the limit is refused."""
    if nist.is_transaction(data):
        count = len(nist.parse_transaction(data, name).faces)
    else:
        formats.refuse_raw(data, name)
        with still.open_still(data, name) as image:
            count = len(still.page_frames(image))
    check_pages(count, name)
    return count


def unwrap(data: bytes, name: str, page: int | None = None) -> Original:
    """From an image file's or a transaction's bytes. It decodes pixels only to make an excerpt."""
    check_bytes(len(data), name)
    if not nist.is_transaction(data):
        return _unwrap_image(data, name, page)
    transaction = nist.parse_transaction(data, name)
    index = _page_index(len(transaction.faces), page, name)
    record = transaction.faces[index]
    page = page if len(transaction.faces) > 1 else None
    image = _unwrap_image(record.image, with_page(Path(name), page).name if page else name, None)
    if record.aspect != 1:
        image = _with_aspect(image, record.aspect, data, index + 1)
    captured = record.captured or image.captured
    return replace(image, captured=captured, page=page, fields=transaction.fields)


def _with_aspect(face: Original, aspect: float, transaction: bytes, page: int) -> Original:
    """The image itself where the record's aspect changes nothing, and else an excerpt."""
    with still.open_still(face.data, face.name) as image:
        own = still.read_page(image, 0, face.data, face.name)
    stated = own.stating(aspect)
    if stated.aspect == own.aspect:
        return replace(face, file_notes=stated.notes[len(own.notes) :])
    data = excerpt.encode(stated, hashlib.sha256(transaction).hexdigest(), f"page={page}")
    return replace(face, data=data, file_notes=stated.notes)


def _unwrap_image(data: bytes, name: str, page: int | None) -> Original:
    formats.refuse_raw(data, name)
    with still.open_still(data, name) as image:
        frames = still.page_frames(image, min(page or MAX_PAGES, MAX_PAGES) + 1)
        frame = frames[_page_index(len(frames), page, name)]
        if len(frames) == 1:
            image.seek(frame)
            check_size(image.width, image.height, name)
            return Original(name, data, captured=still.capture_date(image))
        recorded = replace(still.read_page(image, frame, data, name), orientation=1)
        captured = still.capture_date(image)
    assert page
    return Original(
        with_page(Path(name), page).name,
        excerpt.encode(recorded, hashlib.sha256(data).hexdigest(), f"page={page}"),
        captured=captured,
        page=page,
        file_notes=recorded.notes,
    )


def _page_index(count: int, page: int | None, name: str) -> int:
    check_pages(min(count, page or count), name)
    if page is None and count > 1:
        raise SeveralPagesError(f"{name} holds {count} pages. Choose one, as in {name}#page=2.")
    if page is not None and not 1 <= page <= count:
        raise InputError(f"{name} has no page {page}: it holds {count}.")
    return (page or 1) - 1


def whole_sha256(data: bytes, name: str) -> str:
    """The hash of the file that an excerpt was cut from, as its bytes record it; else empty."""
    with still.open_still(data, name) as image:
        return excerpt.source_sha256(image)
