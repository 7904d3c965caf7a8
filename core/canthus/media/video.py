"""One camera of a video file: its frames, each with the one time that names it."""

import threading
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Self

from canthus.errors import InputError
from canthus.media.container import SUFFIXES, is_video
from canthus.media.files import file_sha256
from canthus.media.frame import Frame, clock
from canthus.media.playback import Playback

__all__ = ["SUFFIXES", "Frame", "Video", "clock", "is_video"]


class Video:
    """An open video. Opening it reads the whole file once. Any thread may call it.

    Attributes:
        camera: the one that is read, counted from 1, of `cameras`.
        duration: seconds.
        rate: the usual frames a second. Recorders skip frames when nothing moves.
        notes: what holds for how every frame was read.
    """

    def __init__(self, path: Path, camera: int = 1) -> None:
        self.path, self.camera = path, camera
        self.playback = playback = Playback(path, camera)
        self.cameras, self.notes = playback.cameras, playback.notes
        self.duration, self.rate = playback.duration, playback.rate
        self._lock = threading.RLock()
        self._playing: Generator[Frame, None, None] | None = None
        self._current: Frame | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._playing:
                self._playing.close()
            self._playing = self._current = None

    @cached_property
    def sha256(self) -> str:
        return file_sha256(self.path)

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """Every frame in order, from the one that is on screen at `start`.

        Each call has its own decoder, so several threads can play different parts at once.
        """
        return self.playback.frames(start)

    def frame(self, seconds: float) -> Frame:
        """The frame that is on screen at that time; the last one for any time past the end."""
        with self._lock:
            playing, frame = self._playing, (current := self._current)
            self._playing = self._current = None  # in case decoding fails
            if playing and frame and self.playback.is_quicker_to_play(frame, seconds):
                while self.playback.has_left(frame, seconds):
                    frame = next(playing)
            else:
                playing = self.frames(seconds)
                frame = next(playing)
            if frame.damaged and frame is not current:
                # The pixels that cover up damage depend on all that the decoder has seen. Starting
                # from the frame's own time makes them the same however it was reached.
                playing = self.frames(frame.time)
                frame = next(playing)
            self._playing, self._current = playing, frame
            return frame

    def step(self, seconds: float, frames: int) -> Frame:
        """The frame so many after the one at that time, or before it if `frames` is negative."""
        with self._lock:
            frame = self.frame(seconds)
            for _ in range(abs(frames)):
                frame = self.frame(frame.until if frames > 0 else frame.time - 0.001)
            return frame

    def named_frame(self, seconds: float) -> Frame:
        """As `frame`, but a time past the end, or in a gap that damage has left, is refused."""
        frame, refusal = self.frame(seconds), f"{self.path.name} has no frame at {clock(seconds)}"
        if frame.lost_from is not None and frame.lost_from <= round(seconds, 3) < frame.until:
            lost = f"from {clock(frame.lost_from)} to {clock(frame.until)}"
            raise InputError(f"{refusal}: it is damaged, and has a gap {lost}.")
        if seconds > self.duration + 1 / self.rate:
            raise InputError(f"{refusal}: its last is at {clock(frame.time)}.")
        return frame
