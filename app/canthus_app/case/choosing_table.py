"""A table of things in the case, one of which is chosen for the boxes beneath it."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent

from canthus.casework.contents import Contents
from canthus_app.case_state import CaseState
from canthus_app.widgets.table import TextTable

Rows = dict[str, list[str]]  # each row's cells, by its key


class ChoosingTable(TextTable):
    """The choice outlasts changes to the rows, and falls to the first row if its own has gone."""

    def follow(
        self, case_state: CaseState, rows: Callable[[Contents], Rows], chosen: Callable[[str], None]
    ) -> None:
        """List the case's `rows` from now on. `chosen` gets the key, or "" while there is none."""
        self._case_state, self._rows, self._tell = case_state, rows, chosen
        self._listed: Rows = {}
        self.currentItemChanged.connect(self._choose)
        case_state.replaced.connect(self._start_afresh)
        case_state.changed.connect(self._refresh)
        self._start_afresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        """It is not kept up out of sight, and an erased photo's name must not linger."""
        self._listed = {}
        with QSignalBlocker(self):
            self.clear()

    def _start_afresh(self) -> None:
        self._chosen = ""
        self._tell("")
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        listed = self._rows(self._case_state.case.contents)
        if not (listed and self._chosen and listed == self._listed):
            self._listed = listed
            with QSignalBlocker(self):
                self.clear()
                for place, (key, cells) in enumerate(listed.items()):
                    item = self.add(cells)
                    if key == self._chosen or not place:
                        self.setCurrentItem(item)
            self._choose()

    def _choose(self) -> None:
        place = self.currentIndex().row()
        if (chosen := list(self._listed)[place] if place >= 0 else "") != self._chosen:
            self._chosen = chosen
            self._tell(chosen)
