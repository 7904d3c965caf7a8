"""Playing one camera of a video file from any time, and saying what was found on the way."""

from bisect import bisect_right
from collections.abc import Container, Generator, Iterator
from contextlib import closing
from copy import copy
from itertools import chain, pairwise, takewhile
from pathlib import Path

import numpy as np

from canthus.arrays import Floats
from canthus.errors import InputError
from canthus.media.container import camera_stream, cameras, open_container
from canthus.media.decoding import Decoded, blocks_of, decode_from
from canthus.media.file_blocks import BLOCK, FileBlocks
from canthus.media.frame import Frame, clock, display_orientation
from canthus.media.timeline import ASSUMED_RATE, read_timeline

_PAUSE = 2.0  # seconds; a frame that stays longer than this, and than several others, gets a note


class Playback:
    """It never changes once it is made, and holds no file open."""

    def __init__(self, path: Path, camera: int) -> None:
        self.path, self.camera = path, camera
        self.blocks: FileBlocks | None = None  # which are read in place of the file
        with open_container(path) as container:
            self.cameras = len(cameras(container))
            timeline = read_timeline(container, camera_stream(container, camera, path.name))
        with closing(decode_from(path, camera, timeline, 0)) as decoded:
            first = next(decoded, None)
        if first is None:
            raise InputError(f"{path.name} is damaged: none of its frames can be decoded.")
        self._timeline, self._first = timeline, first.number
        self._orientation = display_orientation(first.frame)
        # Addresses are written to the millisecond, so no two frames may share one.
        seconds = timeline.seconds[first.number : max(timeline.shown.stop, first.number + 1)]
        exact = _milliseconds(seconds - seconds[0])
        count = np.arange(len(exact))
        self._times = (np.maximum.accumulate(exact - count) + count) / 1000
        self.rate = 1 / timeline.interval
        self.duration = round(float(self._times[-1]) + max(timeline.interval, 0.001), 3)
        self.notes = tuple(self._stream_notes())

    def frames(
        self, start: float, needed: Container[int] | None = None
    ) -> Generator[Frame, None, None]:
        wanted, groups_back = self._number_at(start), 0
        key = bisect_right(self._timeline.keys, wanted) - 1
        while True:
            packet = self._timeline.keys[key - groups_back] if key > groups_back else 0
            source = self.blocks or self.path
            decoding = decode_from(source, self.camera, self._timeline, packet, needed)
            with closing(decoding) as decoded:
                first = next(decoded, None)
                if first and first.number <= wanted:
                    timed = self._timed(chain([first], decoded))
                    frame = next(each for each in timed if not self.has_left(each, start))
                    # Around damage, the decoder also draws on the group before the key frame.
                    harmed = frame.damaged or frame.lost_from is not None
                    if not (
                        harmed and packet and frame.decoded.packet in self._timeline.group(packet)
                    ):
                        yield frame
                        yield from timed
                        return
            if packet == 0:
                raise InputError(f"{self.path.name} has changed since it was opened.")
            groups_back = 2 * groups_back or 1

    def glimpses(self, start: float, end: float, interval: float) -> Generator[Frame, None, None]:
        """The first frame of each interval from `start` until `end`, and any with a new note.

        It is quicker than playing, since most other frames need not be decoded.
        """
        first, stop = np.searchsorted(self._times, (start, end))
        slots = (self._times[first:stop] - start + 0.002) // interval
        needed = self._first + first + np.unique(slots, return_index=True)[1]
        slot, notes = -1.0, self.notes
        with closing(self.frames(start, set(needed.tolist()))) as frames:
            for frame in takewhile(lambda each: each.time < end, frames):
                before, slot = slot, (frame.time - start + 0.002) // interval
                if frame.time >= start and (slot > before or frame.file_notes != notes):
                    yield frame
                notes = frame.file_notes

    def stretches(self, least: float) -> list[tuple[float, float]]:
        """The whole length, cut at key frames into parts of about `least` seconds or more."""
        timeline, starts = self._timeline, [0.0]
        keys = timeline.keys if timeline.frames is None else timeline.frames[timeline.keys].tolist()
        for time in map(self._time, keys):
            if starts[-1] + least <= time + 0.001 < self.duration - least / 4:
                starts.append(time)
        return list(pairwise([*starts, self.duration]))

    def portable(self, start: float, end: float) -> "Playback":
        """A copy that holds the bytes of that stretch, for a computer that cannot see the file.

        Around damage, or in a file that allows no seeking, it can fall short: see `blocks.lacked`.
        """
        first = self._timeline.group(self._number_at(start)).start
        if self._timeline.frames is None:  # frames that are counted may need the group before
            first = self._timeline.group(max(first - 1, 0)).start
        packets = range(first, self._number_at(end))
        portable = copy(self)
        portable.blocks = blocks_of(self.path, self.camera, self._timeline, packets)
        return portable

    @property
    def memory(self) -> int:
        """About how many bytes a copy of it takes."""
        return 48 * len(self._times) + (BLOCK * len(self.blocks.blocks) if self.blocks else 0)

    def _number_at(self, seconds: float) -> int:
        later = np.searchsorted(self._times, _milliseconds(np.float64(seconds)) / 1000, "right")
        return self._first + max(int(later) - 1, 0)

    def _time(self, number: int) -> float:
        index = max(number - self._first, 0)
        return float(self._times[index]) if index < len(self._times) else self.duration

    def has_left(self, frame: Frame, seconds: float) -> bool:
        """Whether a frame has left the screen by that time. The last one never does."""
        return frame.until <= self._time(self._number_at(seconds))

    def is_quicker_to_play(self, current: Frame, seconds: float) -> bool:
        """Whether playing on from that frame reaches that time sooner than a seek would."""
        here, wanted = current.decoded.number, self._number_at(seconds)
        near = self._timeline.group(wanted).start <= self._timeline.group(here).stop
        return here <= wanted and (near or not self.has_left(current, seconds))

    def _timed(self, decoded: Iterator[Decoded]) -> Iterator[Frame]:
        gap: str | None = None  # the latest, for as long as frames are damaged after it
        for this, following in pairwise(chain(decoded, [None])):
            assert this
            time = self._time(this.number)
            until = self._time(following.number) if following else self.duration
            lost_from = self._lost_from(this, following)
            if lost_from is not None:
                gap = f"Damage has left a gap from {clock(lost_from)} to {clock(until)}."
            elif not this.damaged:
                gap = None
            notes = (*self.notes, *self._frame_notes(this, until, gap))
            yield Frame(time, until, lost_from, notes, this, self._orientation, self.path.name)

    def _lost_from(self, this: Decoded, following: Decoded | None) -> float | None:
        """Where frames are missing after this one, and damage rather than a pause explains it."""
        timeline, time = self._timeline, self._time(this.number)
        packets = 1 + this.frame.interlaced_frame  # each field may have its own
        if following is None:
            lost = timeline.shown.stop - this.number > packets
        else:
            late = self._time(following.number) - time > (packets + 0.5) * timeline.interval
            broken = following.after_fault or following.packet in timeline.after_loss
            lost = late and (this.damaged or broken)
        return round(time + packets * timeline.interval, 3) if lost else None

    def _stream_notes(self) -> Iterator[str]:
        if self.cameras > 1:
            yield f"The file holds {self.cameras} cameras, and this is camera {self.camera}."
        if not self._timeline.rate_is_stated:
            yield (
                f"The stream states no frame rate, so its times assume {ASSUMED_RATE} frames a"
                " second and may be far from the true ones."
            )
        if self._first > self._timeline.shown.start:
            yield "The file's first frames cannot be decoded. Times count from the first that can."

    def _frame_notes(self, decoded: Decoded, until: float, gap: str | None) -> Iterator[str]:
        restarts, time = self._timeline.restarts, self._time(decoded.number)
        if passed := bisect_right(restarts, decoded.packet):
            yield (
                f"The recording's clock restarts at {clock(self._time(restarts[passed - 1]))}, as"
                " where files were joined. Times count on across that point."
            )
        if gap:
            yield gap
        elif until - time > max(_PAUSE, 3 * self._timeline.interval):
            yield f"The file holds no frame between {clock(time)} and {clock(until)}."
        if decoded.damaged:
            yield "This frame was decoded from damaged data, and may show parts of other frames."


def _milliseconds(seconds: Floats | np.float64) -> Floats:
    return np.asarray(np.floor(seconds * 1000 + 0.500001))
