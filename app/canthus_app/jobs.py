"""The one way to do work off the window's thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar, overload

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal, Slot

from canthus.errors import CanthusError
from canthus.progress import Progress, Workflow
from canthus_app.log import explain

Result = TypeVar("Result")

PROGRESS_INTERVAL = 0.05  # seconds
SWITCH_INTERVAL = 0.0001  # seconds for which each call to Qt can wait for a busy worker
TURN = 0.005  # seconds of handing over results, before the window may paint and take input again


@dataclass(eq=False)
class _Run:
    work: Callable[[], Any]
    done: Callable[[Any], object] | None
    unwanted: threading.Event = field(default_factory=threading.Event)


class _Relay(QObject):
    """Carries calls to the window's thread. It outlives every job, so workers can always post."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[Job, threading.Thread] = {}
        self.starter = ThreadPoolExecutor(1)  # starting a thread waits until that has had a turn
        self.due: deque[Callable[[], None]] = deque()
        self.posted.connect(self._queue, Qt.ConnectionType.QueuedConnection)
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._call)

    @Slot(object)
    def _queue(self, call: Callable[[], None]) -> None:
        self.due.append(call)
        self._turn.start()

    def _call(self) -> None:
        end = time.perf_counter() + TURN
        while self.due:
            self._turn.start()  # first, since a call may raise, or wait in a dialog
            self.due.popleft()()
            if time.perf_counter() >= end:
                return


@cache
def _relay() -> _Relay:
    return _Relay()


class _Lifetime:
    """Learns that a job's owner was deleted, which the job itself can no longer be asked."""

    def __init__(self) -> None:
        self.over = False

    def end(self) -> None:
        self.over = True


class Job(QObject):
    """A place for one piece of background work at a time. Starting again replaces the last.

    Work that was replaced or cancelled, or whose job was deleted, stops at its next yield, and
    neither its result nor its error arrives. Signals and `done` run on the window's thread.
    """

    busy_changed = Signal(bool)
    progressed = Signal(Progress)  # plain reports are thinned out; subclasses all arrive
    failed = Signal(str)  # in plain words
    cancelled = Signal()  # once the work has really stopped
    ended = Signal()  # after every run, however it went

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._current: _Run | None = None
        self._next: _Run | None = None
        self._lifetime = _Lifetime()
        self.destroyed.connect(partial(_Lifetime.end, self._lifetime))

    @property
    def busy(self) -> bool:
        return self._current is not None

    @overload
    def start(
        self, work: Callable[[], Workflow[Result]], done: Callable[[Result], object] | None = None
    ) -> None: ...

    @overload
    def start(
        self, work: Callable[[], Result], done: Callable[[Result], object] | None = None
    ) -> None: ...

    def start(self, work: Callable[[], Any], done: Callable[[Any], object] | None = None) -> None:
        """Call `work` in a worker thread and, if it returns a workflow, run that to its end."""
        run = _Run(work, done)
        if self._current:
            self._current.unwanted.set()
            self._next = run
        else:
            self._launch(run)
            self.busy_changed.emit(True)

    def cancel(self) -> None:
        self._next = None
        if self._current:
            self._current.unwanted.set()

    def _launch(self, run: _Run) -> None:
        self._current = run
        thread = threading.Thread(target=self._work, args=(run, _relay()), name="job")
        _relay().running[self] = thread
        _relay().starter.submit(thread.start)

    def _work(self, run: _Run, relay: _Relay) -> None:
        result, problem = None, None
        try:
            result = run.work()
            if isinstance(result, Generator):
                result = self._follow(result, run, relay)
        except CanthusError as error:
            problem = str(error)
        except Exception as error:
            problem = explain(error)
        relay.posted.emit(partial(self._finish, run, result, problem))

    def _follow(self, workflow: Workflow[Any], run: _Run, relay: _Relay) -> Any:
        due, message = 0.0, ""
        while self._wanted(run):
            try:
                progress = next(workflow)
            except StopIteration as stop:
                return stop.value
            routine = type(progress) is Progress and progress.message == message
            if not routine or time.monotonic() >= due:
                due, message = time.monotonic() + PROGRESS_INTERVAL, progress.message
                relay.posted.emit(partial(self._report, run, progress))
        workflow.close()
        return None

    def _wanted(self, run: _Run) -> bool:
        return not (run.unwanted.is_set() or self._lifetime.over)

    def _report(self, run: _Run, progress: Progress) -> None:
        if self._wanted(run):
            self.progressed.emit(progress)

    def _finish(self, run: _Run, result: Any, problem: str | None) -> None:
        del _relay().running[self]
        following, self._current, self._next = self._next, None, None
        if self._lifetime.over:
            return
        if following:
            self._launch(following)
        else:
            self.busy_changed.emit(False)
            if run.unwanted.is_set():
                self.cancelled.emit()
            elif problem is not None:
                self.failed.emit(problem)
            elif run.done:
                run.done(result)
        if not self._lifetime.over:
            self.ended.emit()


def drain() -> None:
    """Cancel every job and wait until all have stopped, with any that their ending starts."""
    relay = _relay()
    while running := dict(relay.running):
        for job in running:
            job.cancel()
        relay.starter.submit(lambda: None).result()
        for thread in running.values():
            thread.join()
        QCoreApplication.sendPostedEvents(relay, QEvent.Type.MetaCall)
        while relay.due:
            relay.due.popleft()()
