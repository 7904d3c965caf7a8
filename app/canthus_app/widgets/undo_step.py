"""A step between two immutable states, for an undo stack."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QUndoCommand

State = TypeVar("State")


class UndoStep(QUndoCommand, Generic[State]):
    def __init__(
        self, text: str, show: Callable[[State], None], before: State, after: State, run: int = -1
    ) -> None:
        """Steps that follow each other in one `run`, such as keys typed, are undone together."""
        super().__init__(text)
        self._show, self._before, self._after, self._run = show, before, after, run

    def id(self) -> int:
        return self._run

    def mergeWith(self, other: QUndoCommand) -> bool:
        assert isinstance(other, UndoStep)
        self._after = other._after
        return True

    def undo(self) -> None:
        self._show(self._before)

    def redo(self) -> None:
        self._show(self._after)
