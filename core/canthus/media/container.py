"""Opening a video file with FFmpeg, which is given that file's bytes and can open no other.

Telling a video from a photo does not load FFmpeg, which is slow to import.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from canthus.errors import InputError
from canthus.media.file_blocks import FileBlocks
from canthus.media.files import open_file
from canthus.media.formats import is_still
from canthus.media.limits import MAX_PIXELS, check_size

if TYPE_CHECKING:
    import av
    from av.container import InputContainer
    from av.video.stream import VideoStream

Packet: TypeAlias = "av.Packet[VideoStream]"

SUFFIXES = (
    *(".264", ".265", ".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".hevc", ".m2ts"),
    *(".m2v", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf"),
    *(".ogv", ".ts", ".vob", ".webm", ".wmv"),
)
_VIDEO = re.compile(
    rb"\x1aE\xdf\xa3|\x30\x26\xb2\x75|FLV\x01|DHAV|IMKH|\x06\x0e\x2b\x34|RIFF....AVI "
    rb"|OggS.{25}theora|....(ftyp(?!M4[ABP] )|moov|mdat|wide)"
    rb"|(....)?(G.{187}|G.{191}){4}"  # the packets of a transport stream
    rb"|\0{2,3}\x01[\x06\x09\x27\x40\x46\x47\x67\xb0\xb3\xba]",  # a bare stream's first header
    re.DOTALL,
)
_PLAYLIST = re.compile(rb"(\xef\xbb\xbf)?\s*(ffconcat|#EXTM3U|\[playlist\]|<.*<MPD)", re.DOTALL)
_HEAD = 1000  # bytes
_OPTIONS = {
    "protocol_whitelist": "none",
    # Otherwise a clock that restarts is taken to have run on for 26 hours.
    "correct_ts_overflow": "0",
    # Joined transport streams may number the same camera differently.
    "merge_pmt_versions": "1",
    "max_pixels": str(MAX_PIXELS),
}
_MOST_FAILED_READS = 100  # in a row


def is_video(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return True
    with open_file(path) as file:
        head = file.read(_HEAD)
    return bool(_VIDEO.match(head) or _PLAYLIST.match(head)) and not is_still(head)


@contextmanager
def open_container(path: Path | FileBlocks) -> Iterator["InputContainer"]:
    import av

    with path.open() if isinstance(path, FileBlocks) else open_file(path) as file:
        head = file.read(_HEAD)
        if _PLAYLIST.match(head):
            raise InputError(
                f"{path.name} is a playlist, which only names other files. Give the video itself."
            )
        file.seek(0)
        try:
            container = av.open(file, "r", options=_OPTIONS)
        except (av.FFmpegError, OSError):  # the latter for a seek to a damaged offset
            raise InputError(f"{path.name} {_why_unreadable(head)}.") from None
        with container:
            yield container


def _why_unreadable(head: bytes) -> str:
    if not head:
        return "is empty (0 bytes)"
    if _VIDEO.match(head):
        return "is damaged or cut short: its header or its index cannot be read"
    return (
        "is in an unsupported format, or has lost its beginning. If it is a recorder's own format,"
        " export it from the recorder's player"
    )


def cameras(container: "InputContainer") -> list["VideoStream"]:
    """Its video streams, in the file's order. Cover art is none."""
    from av.stream import Disposition

    return [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]


def count_cameras(path: Path) -> int:
    with open_container(path) as container:
        return len(cameras(container))


def camera_stream(container: "InputContainer", camera: int, name: str) -> "VideoStream":
    """That camera, counted from 1, with its decoder set up."""
    streams = cameras(container)
    if not streams:
        raise InputError(f"{name} holds no pictures.")
    if not 1 <= camera <= len(streams):
        raise InputError(f"{name} has no camera {camera}: it holds {len(streams)}.")
    stream = streams[camera - 1]
    decoder = stream.codec_context
    if decoder is None or decoder.name == "ansi":  # FFmpeg would draw a text file
        raise InputError(
            f"{name} is in an unsupported video codec. Export it from the recorder's player."
        )
    check_size(decoder.width, decoder.height, name)
    decoder.thread_count = 1  # with more, the pixels that cover up damage differ from run to run
    decoder.options = {"max_pixels": str(MAX_PIXELS)}
    return stream


def read_packets(container: "InputContainer", *streams: "av.stream.Stream") -> Iterator[Packet]:
    """From where the container stands to its end, reading on after damage."""
    import av

    failures, furthest = 0, dict[int, int]()
    in_order = container.format.name == "mpegts"
    while failures < _MOST_FAILED_READS:
        with suppress(av.FFmpegError):
            for packet in container.demux(*streams):
                if in_order and packet.pos is not None:
                    # Where a camera's number changes, its last frame turns up at the file's end.
                    if packet.pos < furthest.get(packet.stream_index, 0):
                        continue
                    furthest[packet.stream_index] = packet.pos
                if packet.size:
                    failures = 0
                    yield packet  # type: ignore[misc]
            return
        failures += 1
