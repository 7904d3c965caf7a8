"""What a player shows: a video's frames, or a file's pages. They read files, so use a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from canthus.arrays import Pixels
from canthus.media.photo import Photo, frame_photo, read_photo
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.media.video import Video, clock


@dataclass(frozen=True, eq=False)
class Still:
    pixels: Pixels
    position: int
    until: int  # the next picture's position
    caption: str
    notes: tuple[str, ...]


class Reel(Protocol):
    last: int  # the greatest position
    stride: int  # about one picture, in positions
    plays: bool

    def still(self, position: int, steps: int = 0) -> Still: ...

    def photo(self, position: int) -> Photo: ...


class FrameReel:
    """Positions are milliseconds."""

    plays = True

    def __init__(self, path: Path, camera: int, preparation: Preparation = UNPREPARED) -> None:
        self._video, self._preparation = Video(path, camera), preparation
        self.playback = self._video.playback
        self.last = round(1000 * self._video.duration)
        self.stride = max(round(1000 / self._video.rate), 1)

    def still(self, position: int, steps: int = 0) -> Still:
        video, preparation = self._video, self._preparation
        frame = video.step(position / 1000, steps)
        return Still(
            preparation.apply(frame.recorded, video.path.name),
            round(1000 * frame.time),
            round(1000 * frame.until),
            f"{clock(frame.time)} of {clock(video.duration)}",
            (*frame.file_notes, *preparation.remaining_notes(frame.recorded)),
        )

    def photo(self, position: int) -> Photo:
        return frame_photo(self._video, position / 1000, self._preparation)


class PageReel:
    stride, plays = 1, False

    def __init__(self, pages: Sequence[Path], preparation: Preparation = UNPREPARED) -> None:
        self._pages, self._preparation = pages, preparation
        self.last = len(pages) - 1

    def still(self, position: int, steps: int = 0) -> Still:
        index = min(max(position + steps, 0), self.last)
        photo, caption = self.photo(index), f"Page {index + 1} of {self.last + 1}"
        return Still(photo.pixels, index, index + 1, caption, photo.notes)

    def photo(self, position: int) -> Photo:
        return read_photo(self._pages[position], self._preparation)
