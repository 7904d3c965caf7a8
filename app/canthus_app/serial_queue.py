"""Background work that must all be done, and in order."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QEventLoop, QObject, Signal

from canthus_app.jobs import Job


@dataclass(frozen=True)
class QueuedCall:
    work: Callable[[], Any]  # a plain function, which a job never interrupts
    done: Callable[[Any], object]
    failed: Callable[[str], object]


class SerialQueue(QObject):
    """A `Job` drops work that a later start replaces. This runs every call, in order."""

    stepped = Signal()  # a task was added or has ended

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: deque[QueuedCall] = deque()
        self._job = Job(self)
        self._job.failed.connect(lambda problem: self._tasks[0].failed(problem))
        self._job.ended.connect(self._advance)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def add(self, task: QueuedCall) -> None:
        self._tasks.append(task)
        if len(self._tasks) == 1:
            self._job.start(task.work, task.done)
        self.stepped.emit()

    def wait(self) -> None:
        """Until all is done. Meanwhile the window is drawn, but takes no input."""
        loop = QEventLoop()
        self.stepped.connect(loop.quit)
        while self.busy:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self.stepped.disconnect(loop.quit)

    def _advance(self) -> None:
        self._tasks.popleft()
        if self._tasks:
            self._job.start(self._tasks[0].work, self._tasks[0].done)
        self.stepped.emit()
