"""A dialog whose button starts a job."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from canthus.errors import CanthusError
from canthus_app.jobs import Job
from canthus_app.widgets.prompt import Prompt


class WorkingPrompt(Prompt):
    """It stays open, with what was typed, until its work has succeeded. `outcome` is the result."""

    def __init__(self, parent: QWidget, title: str, verb: str, *, lasting: bool = False) -> None:
        super().__init__(parent, title, verb, lasting=lasting)
        self.outcome: Any = None
        self._focus: QWidget | None = None
        self.job = Job(self)
        self.job.busy_changed.connect(self._freeze)
        self.job.failed.connect(self.refuse)

    def work(self) -> Callable[[], object]:
        """Read the inputs, and return the work for a worker. Raise an error to refuse them."""
        raise NotImplementedError

    def go_on(self) -> None:
        self.notice.clear()
        self._focus = self.focusWidget()
        try:
            self.job.start(self.work(), self.conclude)
        except CanthusError as error:
            self.refuse(str(error))

    def refuse(self, problem: str) -> None:
        self.notice.error(problem)
        self.fit()

    def reject(self) -> None:
        if not self.job.busy:
            super().reject()

    def _freeze(self, busy: bool) -> None:
        self.inputs.setDisabled(busy)
        self.buttons.setDisabled(busy)
        if self._focus and not busy:
            self._focus.setFocus()

    def conclude(self, outcome: object) -> None:
        self.outcome = outcome
        self.accept()
