"""A job's progress, with a way to stop it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from canthus.progress import Progress
from canthus.workers.time_left import TimeLeft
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
        self._time_left = TimeLeft()
        self._label = ElidedLabel(role="caption")
        self._bar = QProgressBar(textVisible=False)
        self.cancel_button = tool_button(action(self, "Cancel", self._cancel, icon="close"))
        # Sized here, so that a panel can keep room for them before they are styled.
        self._bar.setFixedHeight(4)
        self.cancel_button.setFixedSize(29, 29)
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
        count = f"{progress.done:,} of {progress.total:,}" if progress.total else ""
        parts = progress.message, count, self._time_left(progress)
        self._label.setText("  ·  ".join(filter(None, parts)))
        self._bar.setMaximum(STEPS if progress.total else 0)
        self._bar.setValue(STEPS * progress.done // (progress.total or 1))
