"""What the window asks of each of its workspaces."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QImage, QUndoStack
from PySide6.QtWidgets import QSplitter, QWidget

from canthus_app.state import AppState
from canthus_app.theme import GAP


class Workspace(QWidget):
    """One tab of the window. It is made when first shown, so it starts from `state` as it is."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setContentsMargins(GAP, GAP, GAP, GAP)
        self.state = state
        self.undo_stack: QUndoStack | None = None  # what Edit > Undo acts on

    def build(self) -> Iterator[None]:
        """Make the panels. The window handles its events at each yield, so yield every 10 ms.

        The gallery or the case can change at a yield, so each panel starts from the state as it is.
        """
        raise NotImplementedError

    def menu_actions(self) -> list[QAction | None]:
        """The menu that bears the workspace's name while it is shown. None is a separator."""
        return []

    def receive_files(self, paths: list[Path], onto: QWidget | None = None) -> bool:
        """Take files that were pasted, or dropped `onto` a widget. False leaves them to Search."""
        return False

    def receive_picture(self, image: QImage, onto: QWidget | None = None) -> bool:
        """The same for a picture that has no file."""
        return False

    def unfinished_work(self) -> str | None:
        """What closing the gallery or the window would stop, such as "An import", to ask first."""
        return None

    def unrecorded_work(self) -> str | None:
        """A sentence on what leaving the case or the window would lose, to ask first."""
        return None

    def work_in_no_case(self) -> str | None:
        """The same for work that stays on screen when a part of the quick search is saved."""
        return None

    def splitter(
        self, name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]
    ) -> QSplitter:
        """A splitter of (widget, share of the space) whose position is remembered by name."""
        splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=GAP)
        for index, (widget, _) in enumerate(parts):
            splitter.addWidget(widget)
            splitter.setStretchFactor(index, 1)
        total = sum(share for _, share in parts)
        splitter.setSizes([10_000 * share // total for _, share in parts])
        settings, key = self.state.settings, f"layout/{name}"
        if saved := settings.value(key):
            splitter.restoreState(saved)
        splitter.splitterMoved.connect(lambda: settings.setValue(key, splitter.saveState()))
        return splitter
