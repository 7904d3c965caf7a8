"""Text that is saved in the case when the typing pauses."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QTimer

from canthus_app.case_state import CaseState

PAUSE = 1000  # ms; each save is an entry in the case's log


class DelayedSave(QTimer):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__(case_state, singleShot=True, interval=PAUSE)
        self._waiting: dict[Hashable, Callable[[], object]] = {}
        self.timeout.connect(self.collect)
        case_state.collecting.connect(self.collect)

    def hold(self, key: Hashable, save: Callable[[], object]) -> None:
        """In place of whatever waits under that key."""
        self._waiting[key] = save
        self.start()

    def collect(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for save in waiting.values():
            save()
