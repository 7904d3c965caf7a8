"""A dialog that makes one change to the gallery."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from canthus.gallery.conflicts import EditConflict
from canthus_app.state import AppState
from canthus_app.widgets.working_prompt import WorkingPrompt

LOOK_AGAIN = "Close this, and look at it again."


class ChangeDialog(WorkingPrompt):
    """It stays open, with what was typed, until the change is on disk."""

    made = Signal(object)  # what the change returned
    after_conflict = (
        "The form now holds their changes, and yours where you made any. Check it, and save again."
    )

    def __init__(
        self, state: AppState, parent: QWidget, title: str, verb: str, *, lasting: bool = False
    ) -> None:
        super().__init__(parent, title, verb, lasting=lasting)
        assert state.gallery is not None
        self.state, self.gallery = state, state.gallery

    def change(self) -> Callable[[], object]:
        """Read the inputs, and return the work for a worker. Raise `InputError` to refuse them."""
        raise NotImplementedError

    def take_up(self, current: Any) -> bool:
        """After someone else's change to the record: whether the analyst can go on from it."""
        return False

    def finish(self, outcome: Any) -> None:
        self.accept()
        self.made.emit(outcome)
        self.state.gallery_changed.emit()

    def work(self) -> Callable[[], object]:
        return partial(_attempt, self.change())

    def conclude(self, outcome: object) -> None:
        if not isinstance(outcome, EditConflict):
            self.finish(outcome)
            return
        can_go_on = self.take_up(outcome.current)
        self.proceed.setEnabled(can_go_on)
        self.notice.warning(f"{outcome} {self.after_conflict if can_go_on else LOOK_AGAIN}")
        self.state.gallery_changed.emit()


def _attempt(change: Callable[[], object]) -> object:
    try:
        return change()
    except EditConflict as conflict:
        return conflict
