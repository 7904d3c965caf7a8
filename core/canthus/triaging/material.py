"""What was found in the files. The analyst's edits never change any of it."""

from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Floats
from canthus.face.face import Face
from canthus.face.quality import Quality
from canthus.matchers.sample import Sample
from canthus.media.address import Address
from canthus.media.preparation import Preparation

Box: TypeAlias = tuple[float, float, float, float]  # x, y, width and height

LOOK_INTERVAL = 0.2  # seconds between the frames that are looked at
_HIDDEN = 0.5  # seconds without a sighting, in which someone else may have been there


@dataclass(frozen=True)
class Source:
    """A still, a page, or one camera of a video; or a file that could not be read as any."""

    file: Path  # it may lie in an archive
    page: int | None = None
    camera: int | None = None  # where the video holds several
    status: Literal["reading", "read", "unreadable", "skipped"] = "reading"
    message: str = ""  # why it, or a part of it, was not read
    sha256: str = ""  # of the whole file
    duration: float | None = None  # seconds
    captured: date | None = None
    notes: tuple[str, ...] = ()
    size: int = 0  # bytes

    @property
    def path(self) -> Path:
        return Address(self.file, self.page, camera=self.camera).path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_video(self) -> bool:
        return self.duration is not None


@dataclass(frozen=True, eq=False)
class FaceView:
    """One face in one photo or frame, with all that it takes to match it and to show it small."""

    time: float | None  # None in a still
    face: Face = field(repr=False)
    sample: Sample = field(repr=False)
    thumbnail: bytes = field(repr=False)  # a JPEG
    point: tuple[int, int] | None  # on the face, in recorded pixels, if the picture shows others
    overlapped: bool = False  # another face is in front of it, or just behind
    source: int = 0  # a place in `Material.sources`

    @property
    def quality(self) -> Quality:
        assert self.sample.quality
        return self.sample.quality


@dataclass(frozen=True, eq=False)
class Track:
    """One face through the frames of a video, or in one still."""

    times: Floats = field(repr=False)  # (n,) seconds; empty for a still
    boxes: Floats = field(repr=False)  # (n, 4), each a `Box`; one for a still
    views: tuple[FaceView, ...]  # best first
    number: int = 0

    @property
    def source(self) -> int:
        return self.views[0].source

    @property
    def start(self) -> float | None:
        return float(self.times[0]) if len(self.times) else None

    @property
    def end(self) -> float | None:
        return float(self.times[-1]) if len(self.times) else None

    def box_at(self, seconds: float) -> Box | None:
        """It moves evenly between the frames that were looked at. A still's is always there."""
        times, row = self.times, self.boxes[0]
        if len(times):
            after = int(np.searchsorted(times, seconds))
            near = slice(max(after - 1, 0), after + 1)
            between = 0 < after < len(times) and np.ptp(times[near]) < _HIDDEN
            if not between and np.abs(times[near] - seconds).min() > LOOK_INTERVAL / 2:
                return None
            row = np.array([np.interp(seconds, times[near], side) for side in self.boxes[near].T])
        x, y, width, height = row.tolist()
        return x, y, width, height

    def in_source(self, source: int) -> "Track":
        return replace(self, views=tuple(replace(view, source=source) for view in self.views))


@dataclass(frozen=True, eq=False)
class Material:
    paths: tuple[Path, ...]  # as they were given
    aspect: float | None  # in place of what the files state
    sources: tuple[Source, ...] = field(repr=False)
    tracks: tuple[Track, ...] = field(repr=False)
    key: str = ""  # a digest of the files' contents and of all that reading them depends on

    @property
    def preparation(self) -> Preparation:
        """Boxes and faces lie in the pixels that it gives."""
        return Preparation(aspect=self.aspect)
