"""Playing, pausing and stepping through a reel. Every picture is decoded in a worker."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QObject, Signal

from canthus.progress import Progress, Workflow
from canthus_app.jobs import Job
from canthus_app.theme import icon
from canthus_app.widgets.controls import action, combo
from canthus_app.widgets.reels import Reel, Still

SPEEDS = {speed: (f"{speed:g}×", "") for speed in (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)}
LONGEST_STEP = 0.25  # seconds of the clock between two pictures. A slower decoder plays slowly.
_NAP = 0.02  # seconds, after which a waiting worker can be stopped


@dataclass(frozen=True)
class _StillDue(Progress):
    still: Still = field(kw_only=True)
    taken: threading.Event = field(default_factory=threading.Event)


class Player(QObject):
    """Its owner shows `still`, and lays out the actions and `speed`."""

    opened = Signal()  # `reel` is another, or None
    moved = Signal()  # `position`
    shown = Signal()  # `still`
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reel: Reel | None = None
        self.still: Still | None = None
        self.position = 0  # as it was asked for, which after a seek is ahead of `still`
        self.playing = False
        self._steps: int | None = None  # from `position`, asked for during a decoding
        self.reading, self._playback = Job(self), Job(self)
        self.play = action(self, "Play", self._toggle, "K", "play")
        self.back = action(self, "Previous picture", lambda: self.step(-1), ",", "left")
        self.forward = action(self, "Next picture", lambda: self.step(1), ".", "right")
        self.speed = combo("Speed", SPEEDS, 1.0)
        self.speed.currentIndexChanged.connect(lambda: self._play() if self.playing else None)
        self.reading.ended.connect(self._catch_up)
        self._playback.progressed.connect(self._present)
        for job in (self.reading, self._playback):
            job.failed.connect(self._fail)
        self._set_reel(None)

    def open(self, make: Callable[[], Reel], position: int | None = None) -> None:
        """`make` runs in a worker. Without a position, the new reel opens where the last was."""
        self.close()
        if position is not None:
            self.seek(position)
        self.reading.start(make, self._set_reel)

    def close(self) -> None:
        """A video closes once no worker holds it."""
        self.pause()
        self.reading.cancel()
        self._set_reel(None)
        self._show(None)

    def seek(self, position: int) -> None:
        self._move(max(position, 0))
        if self.playing:
            self._play()
        else:
            self._steps = 0
            self._catch_up()

    def step(self, steps: int) -> None:
        self.pause()
        self._steps = (self._steps or 0) + steps
        self._catch_up()

    def pause(self) -> None:
        if self.playing:
            self._playback.cancel()
            self._set_playing(False)
            if not (self.still and self.still.position == self.position):
                self.seek(self.position)

    def _toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self.reel:
            if self.still and self.still.until >= self.reel.last:
                self._move(0)
            self._play()

    def _play(self) -> None:
        assert self.reel
        self.reading.cancel()
        self._steps = None
        self._set_playing(True)
        work = partial(_timed_stills, self.reel, self.position, self.speed.currentData())
        self._playback.start(work, lambda _: self.pause())

    def _present(self, progress: Progress) -> None:
        if isinstance(progress, _StillDue):
            progress.taken.set()
            self._move(progress.still.position)
            self._show(progress.still)

    def _catch_up(self) -> None:
        if (reel := self.reel) and self._steps is not None and not self.reading.busy:
            start, steps, self._steps = self.position, self._steps, None
            self.reading.start(lambda: reel.still(start, steps), partial(self._land, start, steps))

    def _land(self, start: int, stepped: int, still: Still) -> None:
        if stepped and self.position == start:
            self._move(still.position)
        self._show(still)

    def _fail(self, message: str) -> None:
        self._set_playing(False)
        self._show(None)
        self.failed.emit(message)

    def _set_reel(self, reel: Reel | None) -> None:
        self.reel = reel
        for control in (self.play, self.speed):
            control.setEnabled(bool(reel and reel.plays))
        for each in (self.back, self.forward):
            each.setEnabled(bool(reel and reel.last))
        self.opened.emit()
        if reel:
            self.seek(min(self.position, reel.last))

    def _set_playing(self, playing: bool) -> None:
        self.playing, word = playing, "Pause" if playing else "Play"
        self.play.setText(word)
        self.play.setToolTip(f"{word} (K)")
        self.play.setIcon(icon(word.lower()))

    def _move(self, position: int) -> None:
        self.position = position
        self.moved.emit()

    def _show(self, still: Still | None) -> None:
        self.still = still
        self.shown.emit()


def _timed_stills(reel: Reel, position: int, speed: float) -> Workflow[None]:
    """Each when it is due. Those whose time has passed are skipped, and none is ever queued."""
    pace, due = 1000 * speed, time.monotonic()  # positions a second, and when `position` is due
    while True:
        shown = _StillDue("Playing", still=reel.still(position))
        while (early := due - time.monotonic()) > 0:
            time.sleep(min(early, _NAP))
            yield Progress("Playing")
        yield shown
        while not shown.taken.wait(_NAP):
            yield Progress("Playing")
        if shown.still.until >= reel.last:
            return
        late = time.monotonic() - due
        following = max(shown.still.until, position + round(pace * min(late, LONGEST_STEP)))
        due += (following - position) / pace + max(late - LONGEST_STEP, 0)
        position = following
