"""The Calibrations panel: those that comparisons use, in the order in which they are tried."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTreeWidgetItem

from canthus.matchers import calibration_store
from canthus.matchers.calibration_store import CalibrationStore
from canthus.ratios.calibration import Calibration, scope
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import confirm, plain_tip

MOST_ROWS = 3  # in sight at once


class CalibrationsPanel(Panel):
    def __init__(self, state: AppState) -> None:
        super().__init__("Calibrations")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._state = state
        self._listed: tuple[Calibration, ...] = ()
        self.reading, self.withdrawing = Job(self), Job(self)
        self.names, self.notice = TextTable("Calibrations in use"), Notice()
        self.withdraw_button = button("Withdraw…", self._withdraw)
        self.withdraw_button.setFlat(True)
        self.header.addWidget(self.withdraw_button)
        self.body.addWidget(self.names)
        self.body.addWidget(self.notice)
        self.names.currentItemChanged.connect(self._refresh)
        for job in (self.reading, self.withdrawing):
            job.failed.connect(self.notice.error)
        state.calibrations_changed.connect(self._read)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()  # a command may have changed them

    @property
    def _withdrawable(self) -> Calibration | None:
        place = self.names.currentIndex().row()
        return self._listed[place] if place >= 0 and self._listed[place].adopted else None

    def _read(self) -> None:
        self.reading.start(self._held, self._list)

    def _held(self) -> tuple[CalibrationStore, dict[str, str]]:
        engine = self._state.engine()
        titles = {matcher.name: matcher.title for matcher in engine.matchers}
        return calibration_store.read_calibrations(engine.models), titles

    def _list(self, held: tuple[CalibrationStore, dict[str, str]]) -> None:
        store, titles = held
        self.names.clear()
        self._listed = store.calibrations
        self.names.addTopLevelItems(items := [_item(each, titles) for each in self._listed])
        self.names.setCurrentItem(items[0])
        self.names.setMaximumHeight(min(len(items), MOST_ROWS) * self.names.sizeHintForRow(0) + 2)
        self.notice.warning(" ".join(store.problems))

    def _withdraw(self) -> None:
        detail = (
            "Comparisons will use the next calibration that fits, or give no ratio. "
            "Saved cases keep the ratios that they have."
        )
        chosen, state = self._withdrawable, self._state
        if chosen and confirm(self, f"Withdraw {chosen.name}?", detail, "Withdraw"):
            self.withdrawing.start(
                lambda: calibration_store.withdraw(state.engine().models, chosen.name),
                lambda _: state.calibrations_changed.emit(),
            )

    def _refresh(self) -> None:
        self.withdraw_button.setVisible(self._withdrawable is not None)


def _item(calibration: Calibration, titles: dict[str, str]) -> QTreeWidgetItem:
    item = QTreeWidgetItem([calibration.name, calibration.adopted[:10] or "Built in"])
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    covered = f"For {scope(calibration.fits, titles)}."
    about = "\n\n".join([calibration.name, calibration.population, covered])
    item.setToolTip(0, plain_tip(about))
    return item
