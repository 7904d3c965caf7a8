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
    *(".3gp", ".asf", ".avi", ".dav", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"),
    *(".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".vob", ".webm", ".wmv"),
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
        with open_file(path):  # for the cause, which OpenCV does not give
            self._capture = cv2.VideoCapture(os.fsencode(path.absolute()), cv2.CAP_FFMPEG)  # type: ignore[call-overload]
        self._lock = threading.RLock()
        get = self._capture.get
        width, height = int(get(cv2.CAP_PROP_FRAME_WIDTH)), int(get(cv2.CAP_PROP_FRAME_HEIGHT))
        check_pixels(width, height, path.name)
        self._stretch = max(get(cv2.CAP_PROP_SAR_NUM), 0) / max(get(cv2.CAP_PROP_SAR_DEN), 1) or 1
        self._on_its_side = get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        self.rate: float = get(cv2.CAP_PROP_FPS)
        self._current = self._seek(0)
        self._following = self._read()
        self.duration: float = max(get(cv2.CAP_PROP_FRAME_COUNT), 1) / self.rate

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
            return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]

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
                self._advance()
            for _ in range(-frames):
                self._go_to(max(self._current.time - _ROUNDING, 0))
            return self._shown(self._current)

    def ends_before(self, seconds: float) -> bool:
        with self._lock:
            self._go_to(seconds + _ROUNDING)
            return self._following is None and seconds > self._current.time + 2 / self.rate

    def _go_to(self, seconds: float) -> None:
        if not self._current.time <= seconds <= self._current.time + _DECODE_AHEAD:
            self._current = self._seek(seconds)
            self._following = self._read()
        while self._following and self._following.time <= seconds:
            self._advance()

    def _advance(self) -> None:
        if self._following:
            self._current, self._following = self._following, self._read()

    def _seek(self, seconds: float) -> Frame:
        """A frame no later than that time. OpenCV aims by the mean rate, so it can overshoot."""
        start, margin = seconds, 0.25
        while start > 0:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * start)
            if (frame := self._read()) and frame.time <= seconds:
                return frame
            start, margin = start - margin, 2 * margin
        if self._capture.get(cv2.CAP_PROP_POS_FRAMES) > 0:
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, 0)
        if frame := self._read():
            return frame
        raise InputError(f"{self.path.name} is damaged, or no video that Canthus can play.")

    def _read(self) -> Frame | None:
        read, pixels = self._capture.read()
        return Frame(pixels, self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000) if read else None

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
