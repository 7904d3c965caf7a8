"""The files of one kind that were open last."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from canthus_app.widgets.controls import action
from canthus_app.widgets.text import plain_caption

KEPT = 8


@dataclass(frozen=True)
class Recent:
    settings: QSettings
    kind: str

    def paths(self) -> list[Path]:
        names = self.settings.value(f"recent/{self.kind}", [], list)
        assert isinstance(names, list)
        return [Path(name) for name in names]

    def folder(self) -> Path:
        return next((path.parent for path in self.paths()), Path.home())

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.paths()])
        self.settings.setValue(f"recent/{self.kind}", [str(each) for each in paths][:KEPT])

    def forget(self) -> None:
        self.settings.remove(f"recent/{self.kind}")

    def add_menu(self, parent: QMenu, reopen: Callable[[Path], object]) -> None:
        menu = parent.addMenu(f"&Recent {self.kind}")
        parent.aboutToShow.connect(lambda: self._fill(menu, reopen))

    def _fill(self, menu: QMenu, reopen: Callable[[Path], object]) -> None:
        menu.clear()
        menu.setEnabled(bool(self.paths()))
        for path in self.paths():
            menu.addAction(action(menu, plain_caption(str(path)), partial(reopen, path)))
        menu.addSeparator()
        menu.addAction(action(menu, "&Clear the list", self.forget))
