"""A job's progress, with a way to stop it."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from canthus.progress import Progress
from canthus_app.jobs import Job
from canthus_app.widgets.controls import action, column, row, tool_button
from canthus_app.widgets.text import ElidedLabel

PATIENCE = 250  # ms; a quicker job shows nothing, so that nothing flickers
STEPS = 1000


class JobProgress(QWidget):
    """Appears by itself while `job` runs. `waiting` stands until the job first reports."""

    def __init__(self, job: Job, waiting: str = "Working…") -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._job, self._waiting = job, waiting
        self._first = (0.0, Progress(""))  # the time and report that began the present stage
        self._label = ElidedLabel(role="caption")
        self._bar = QProgressBar(textVisible=False)
        self.cancel_button = tool_button(action(self, "Cancel", self._cancel, icon="close"))
        self.setLayout(row(column(self._label, self._bar, spacing=3), self.cancel_button))
        self._timer = QTimer(self, singleShot=True, interval=PATIENCE)
        self._timer.timeout.connect(self.show)
        job.busy_changed.connect(self._follow)
        job.progressed.connect(self._report)
        self._follow(job.busy)

    def _follow(self, busy: bool) -> None:
        if busy:
            self._report(Progress(self._waiting))
            self._timer.start()
        else:
            self._timer.stop()
            self.hide()

    def _cancel(self) -> None:
        self._job.cancel()
        self._report(Progress("Stopping…"))

    def _report(self, progress: Progress) -> None:
        began, first = self._first
        if progress.total != first.total or progress.done < first.done:
            began, first = self._first = time.monotonic(), progress
        text = progress.message
        if progress.total:
            text += f"  ·  {progress.done:,} of {progress.total:,}"
            elapsed, made = time.monotonic() - began, progress.done - first.done
            if elapsed > 3 and made:
                text += f"  ·  {_time_left(elapsed / made * (progress.total - progress.done))}"
            self._bar.setValue(STEPS * progress.done // progress.total)
        self._bar.setMaximum(STEPS if progress.total else 0)
        self._label.setText(text)


def _time_left(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(5, 5 * round(seconds / 5))} s left"
    if seconds < 5400:
        return f"about {round(seconds / 60)} min left"
    return f"about {seconds / 3600:.1f} h left"
