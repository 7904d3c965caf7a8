"""A frame of a video, with its time and what is known of how it was read."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from av.sidedata.sidedata import Type
from av.video.frame import VideoFrame

from canthus.arrays import Pixels
from canthus.media.decoding import Decoded
from canthus.media.display import RecordedPicture, turned_upright
from canthus.media.limits import check_size


@dataclass(frozen=True, eq=False)
class Frame:
    """Its pixels are converted on first use, so passing over a frame costs only its decoding."""

    time: float  # seconds from the first frame, to the millisecond
    until: float  # the next frame's time, or the video's end
    lost_from: float | None  # where damage has taken the frames from then to `until`
    file_notes: tuple[str, ...]
    decoded: Decoded = field(repr=False)
    _orientation: int = field(repr=False)
    _name: str = field(repr=False)

    @property
    def damaged(self) -> bool:
        """Whether it was decoded from damaged data, and so may hold parts of other frames."""
        return self.decoded.damaged

    @cached_property
    def recorded(self) -> RecordedPicture:
        frame = self.decoded.frame
        check_size(frame.width, frame.height, self._name)
        lines = np.asarray(frame.to_ndarray(format="rgb24", threads=1), np.uint8)
        plain = self._orientation == 1 and lines.flags.c_contiguous
        upright = lines if plain else turned_upright(lines, self._orientation)
        recorded = RecordedPicture(
            upright, self._orientation, field="top" if frame.interlaced_frame else "both"
        )
        return recorded.stating(self.decoded.aspect)

    @cached_property
    def pixels(self) -> Pixels:
        """Upright, with square pixels, and one field if it is interlaced."""
        return self.recorded.shown(self._name)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.file_notes, *self.recorded.shown_notes())


def clock(seconds: float) -> str:
    """`1:02.500`, or `1:01:02.500` from an hour on."""
    minutes, thousandths = divmod(round(seconds * 1000), 60_000)
    start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
    return f"{start}:{thousandths / 1000:06.3f}"


def display_orientation(frame: VideoFrame) -> int:
    """The EXIF orientation nearest to the display matrix, which can mirror as well as turn."""
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return 1
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(a) >= abs(b):
        return {(False, False): 1, (True, False): 2, (True, True): 3, (False, True): 4}[
            a < 0, d < 0
        ]
    return {(False, False): 5, (False, True): 6, (True, True): 7, (True, False): 8}[b < 0, c < 0]
