"""The Matchers panel: the laboratory's own matchers, and the way to make or withdraw one."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QSizePolicy

from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_file import read_matcher
from canthus.matchers.matcher_store import withdraw_matcher
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.validate.fit_dialog import FitDialog
from canthus_app.widgets.controls import action, button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import confirm

MOST_ROWS = 2  # in sight at once


class MatchersPanel(Panel):
    def __init__(self, state: AppState, photos: Callable[[], Path | None]) -> None:
        """`photos` gives the folder to suggest for a fit."""
        super().__init__("Matchers")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._state, self._photos = state, photos
        self._listed: Sequence[Matcher] = ()
        self.dialog: FitDialog | None = None
        self.reading, self.changing = Job(self), Job(self)
        self.names, self.notice = TextTable("Matchers in use"), Notice()
        self.fit_action = action(self, "Fit a &matcher…", self._fit)
        self.adopt_action = action(self, "Adopt a matcher from a f&ile…", self._adopt_file)
        self.withdraw_button, self.fit_button = (
            button("Withdraw…", self._withdraw),
            button("Fit…", self._fit),
        )
        for each in (self.withdraw_button, self.fit_button):
            each.setFlat(True)
            self.header.addWidget(each)
        self.body.addWidget(self.names)
        self.body.addWidget(self.notice)
        self.names.currentItemChanged.connect(self._refresh)
        for job in (self.reading, self.changing):
            job.failed.connect(self.notice.error)
        state.engine_changed.connect(self._read)
        self._refresh()

    @property
    def busy(self) -> bool:
        return bool(self.dialog and self.dialog.job.busy)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    @property
    def _withdrawable(self) -> Matcher | None:
        place = self.names.currentIndex().row()
        return self._listed[place] if place >= 0 and self._listed[place].adopted else None

    def _read(self) -> None:
        self.reading.start(self._in_use, self._list)

    def _in_use(self) -> list[Matcher]:
        engine = self._state.engine()
        return list(dict.fromkeys([engine.matcher(), *engine.adopted]))

    def _list(self, matchers: list[Matcher]) -> None:
        self.names.clear()
        self._listed = matchers
        items = [self.names.add([each.title, each.adopted[:10] or "Built in"]) for each in matchers]
        for item in items:
            item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.names.setCurrentItem(items[0])
        self.names.setMaximumHeight(min(len(items), MOST_ROWS) * self.names.sizeHintForRow(0) + 2)

    def _fit(self) -> None:
        if not self.dialog:
            self.dialog = FitDialog(self, self._state, self._photos())
            self.dialog.finished.connect(lambda: setattr(self, "dialog", None))
        self.dialog.show()
        self.dialog.raise_()

    def _adopt_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Choose a matcher", "", "Matchers (*.npz)")
        if name:
            self._change(lambda: self._state.engine().adopt(read_matcher(name)))

    def _withdraw(self) -> None:
        detail = "Searches will use the matcher before it. Saved cases keep their scores."
        chosen = self._withdrawable
        if chosen and confirm(self, f"Withdraw {chosen.title}?", detail, "Withdraw"):
            self._change(lambda: withdraw_matcher(self._state.engine().models, chosen.name))

    def _change(self, work: Callable[[], object]) -> None:
        self.notice.clear()
        self.changing.start(work, lambda _: self._state.reload_engine())

    def _refresh(self) -> None:
        self.withdraw_button.setVisible(self._withdrawable is not None)
