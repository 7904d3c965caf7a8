"""A dialog that makes one change to the gallery."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from canthus.errors import InputError
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.prompt import Prompt


class ChangeDialog(Prompt):
    """It stays open, with what was typed, until the change is on disk."""

    made = Signal(object)  # what the change returned

    def __init__(
        self, state: AppState, parent: QWidget, title: str, verb: str, *, lasting: bool = False
    ) -> None:
        super().__init__(parent, title, verb, lasting=lasting)
        assert state.gallery is not None
        self.state, self.gallery = state, state.gallery
        self._focus: QWidget | None = None
        self._job = Job(self)
        self._job.busy_changed.connect(self._freeze)
        self._job.failed.connect(self.notice.error)

    def change(self) -> Callable[[], object]:
        """Read the inputs, and return the work for a worker. Raise `InputError` to refuse them."""
        raise NotImplementedError

    def go_on(self) -> None:
        self.notice.clear()
        self._focus = self.focusWidget()
        try:
            self._job.start(self.change(), self._finish)
        except InputError as error:
            self.notice.error(str(error))

    def reject(self) -> None:
        if not self._job.busy:
            super().reject()

    def _freeze(self, busy: bool) -> None:
        self.inputs.setDisabled(busy)
        self.buttons.setDisabled(busy)
        if self._focus and not busy:
            self._focus.setFocus()

    def _finish(self, outcome: object) -> None:
        self.accept()
        self.made.emit(outcome)
        self.state.gallery_changed.emit()
