"""The part of the main window that its menus and commands act on."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QChildEvent, Qt, QTimer
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QMainWindow, QWidget

from canthus_app.header import WindowHeader
from canthus_app.state import AppState
from canthus_app.tabs import WORKSPACES, Tab
from canthus_app.theme import theme
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import confirm


class WindowFrame(QMainWindow):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        theme().choose(self.scheme())
        theme().dress(self)
        self._restyling = QTimer(self, singleShot=True, interval=5)
        self._restyling.timeout.connect(self._restyle_one)
        theme().changed.connect(self._restyling.start)
        self.setWindowTitle("Canthus")
        self.setAcceptDrops(True)
        self.undo_group = QUndoGroup(self)
        self.header, self.notice = WindowHeader(state), Notice()
        self.tabs = [Tab(state, title) for title in WORKSPACES]
        self.top = QWidget()  # for the header and the banners

    def childEvent(self, event: QChildEvent) -> None:
        """A new dialog inherits the scheme that the window started in, which may have changed."""
        child = event.child() if event.polished() and self._overriding_sheet() else None
        if isinstance(child, QWidget) and child.isWindow():
            child.setStyleSheet(self._overriding_sheet())

    def scheme(self) -> str:
        return str(self.state.settings.value("appearance", "system"))

    def set_scheme(self, scheme: str) -> None:
        self.state.settings.setValue("appearance", scheme)
        theme().choose(scheme)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def show_workspace(self, title: str, then: Callable[[Any], object] = lambda _: None) -> None:
        """`then` gets the workspace, as soon as there is one."""
        index = list(WORKSPACES).index(title)
        self.header.tabs.setCurrentIndex(index)
        self.tabs[index].use(then)

    def ask_for_probe(self) -> None:
        self.show_workspace("Search", lambda search: search.probe_panel.ask_for_probe())

    def show_models(self) -> None:
        from canthus_app.models.dialog import ModelsDialog

        dialog = ModelsDialog(self.state, self)
        dialog.exec()
        dialog.deleteLater()

    def leaving(self, change: Callable[[], None]) -> Callable[[], object]:
        """`change`, which ends the use of this gallery, once the user agrees to what it stops."""
        return lambda: change() if self._may_leave() else None

    def _overriding_sheet(self) -> str:
        """The window keeps its first sheet, since another would restyle every widget at once."""
        return "" if theme().sheet == self.styleSheet() else theme().sheet

    def _restyle_one(self) -> None:
        """One part at a time, with a pause for painting and input. Those in sight come first."""
        dialogs = [x for x in self.children() if isinstance(x, QWidget) and x.isWindow()]
        parts, sheet = (self.menuBar(), self.top, *self.tabs, *dialogs), self._overriding_sheet()
        if outdated := [each for each in parts if each.styleSheet() != sheet]:
            max(outdated, key=QWidget.isVisible).setStyleSheet(sheet)
            self._restyling.start()

    def _may_leave(self) -> bool:
        for tab in self.tabs:
            if tab.workspace and (work := tab.workspace.unfinished_work()):
                detail = "What it has already saved is kept."
                return confirm(self, f"{work} is still running. Stop it?", detail, "Stop")
        return True
