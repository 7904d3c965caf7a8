"""A video file's frames, each with the time that the file gives it."""

import hashlib
import os
import threading
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import cv2

from canthus.arrays import Pixels
from canthus.errors import InputError
from canthus.media.files import open_file
from canthus.media.still import check_pixels

SUFFIXES = (
    *(".264", ".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".m2ts", ".m4v", ".mkv"),
    *(".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
)
_SIGNATURES = (b"\x1aE\xdf\xa3", b"\x30\x26\xb2\x75", b"\0\0\1\xba", b"FLV\1", b"DHAV")
_BRANDS = (b"isom", b"iso2", b"mp41", b"mp42", b"qt  ", b"M4V ", b"3gp4", b"3gp5", b"avc1")
_ROUNDING = 0.0006  # seconds; times are shown, and typed back, to the millisecond
_DECODE_AHEAD = 1.0  # seconds; decoding this far on is quicker than a seek

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # failures are reported in plain words
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Pixels
    time: float  # seconds from the first frame


def is_video(path: Path) -> bool:
    if path.suffix.lower() in SUFFIXES:
        return True
    with open_file(path) as file:
        head = file.read(12)
    return head.startswith(_SIGNATURES) or head[8:] == b"AVI " or head[8:] in _BRANDS


def clock(seconds: float) -> str:
    """`1:02.500`, or `1:01:02.500` from an hour on."""
    minutes, thousandths = divmod(round(seconds * 1000), 60_000)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{start}:{thousandths / 1000:06.3f}"


class Video:
    """An open video. Any thread may call it.

    Recorders skip frames when nothing moves, so frames are found by their own timestamps and never
    by counting. `duration` and `rate` are what the header claims: enough to lay out a scrubber.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._capture = cv2.VideoCapture()
        self._rewind()
        get = self._capture.get
        self._stretch = max(get(cv2.CAP_PROP_SAR_NUM), 0) / max(get(cv2.CAP_PROP_SAR_DEN), 1) or 1
        self._on_its_side = get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        frames = get(cv2.CAP_PROP_FRAME_COUNT)
        self._indexed = frames > 0
        if not self._indexed:  # a recorder's bare stream, which can only be played through
            frames = 2 + sum(1 for _ in iter(self._capture.grab, False))
            self._rewind()
        self.duration: float = frames / self.rate

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._capture.release()

    @cached_property
    def sha256(self) -> str:
        with open_file(self.path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def frame(self, seconds: float) -> Frame:
        """The frame that is on screen at that time; the last one for any time past the end."""
        with self._lock:
            self._go_to(max(seconds, 0) + _ROUNDING)
            return self._shown(self._current)

    def step(self, seconds: float, frames: int) -> Frame:
        """The frame so many after the one at that time, or before it if `frames` is negative."""
        with self._lock:
            self._go_to(max(seconds, 0) + _ROUNDING)
            for _ in range(frames):
                if self._following:
                    self._stand_on(self._following)
            for _ in range(-frames):
                self._go_to(max(self._current.time - _ROUNDING, 0))
            return self._shown(self._current)

    def ends_before(self, seconds: float) -> bool:
        with self._lock:
            self._go_to(seconds + _ROUNDING)
            return self._following is None and seconds > self._current.time + 2 / self.rate

    def _go_to(self, seconds: float) -> None:
        ahead = seconds - self._current.time
        if ahead < 0 or (self._indexed and ahead > _DECODE_AHEAD):
            self._seek(seconds)
        while self._following and self._following.time <= seconds:
            self._stand_on(self._following)

    def _seek(self, seconds: float) -> None:
        """To a frame no later than that time. OpenCV aims by the mean rate, so it can overshoot."""
        start, margin = min(seconds, self.duration), 0.25
        while self._indexed and start > 0:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * start)
            if (frame := self._read()) and 0 < frame.time <= seconds:
                self._stand_on(frame)
                return
            start, margin = start - margin, 2 * margin
        self._rewind()

    def _rewind(self) -> None:
        """By reopening: a seek to the start skips a transport stream's first frames."""
        with open_file(self.path):  # for the cause, which OpenCV does not give
            self._capture.open(os.fsencode(self.path.absolute()), cv2.CAP_FFMPEG)  # type: ignore[call-overload]
        get = self._capture.get
        width, height = int(get(cv2.CAP_PROP_FRAME_WIDTH)), int(get(cv2.CAP_PROP_FRAME_HEIGHT))
        check_pixels(width, height, self.path.name)
        self.rate: float = get(cv2.CAP_PROP_FPS)
        self._origin = 0.0
        if self.rate <= 0 or not (first := self._read()):
            raise InputError(f"{self.path.name} is damaged, or no video that Canthus can play.")
        self._origin = first.time
        self._stand_on(Frame(first.pixels, 0.0))

    def _stand_on(self, frame: Frame) -> None:
        following = self._read()
        if following and following.time <= frame.time:  # it has no timestamp
            following = Frame(following.pixels, frame.time + 1 / self.rate)
        self._current: Frame = frame
        self._following: Frame | None = following

    def _read(self) -> Frame | None:
        read, pixels = self._capture.read()
        time = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 - self._origin
        return Frame(pixels, time) if read else None  # type: ignore[arg-type]

    def _shown(self, stored: Frame) -> Frame:
        """RGB with square pixels: analogue recorders store a face too wide or too narrow."""
        pixels = cv2.cvtColor(stored.pixels, cv2.COLOR_BGR2RGB)
        if self._stretch != 1:
            across, down = max(self._stretch, 1), max(1 / self._stretch, 1)
            if self._on_its_side:
                across, down = down, across
            height, width = pixels.shape[:2]
            size = round(width * across), round(height * down)
            check_pixels(*size, self.path.name)
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_CUBIC)
        return Frame(pixels, stored.time)  # type: ignore[arg-type]
