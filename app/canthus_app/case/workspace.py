"""Lays out the panels of the case."""

from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from canthus_app.case.details_panel import DetailsPanel
from canthus_app.case.record_panel import RecordPanel
from canthus_app.case.work_panel import WorkPanel
from canthus_app.widgets.controls import row
from canthus_app.workspace import Workspace


class CaseWorkspace(Workspace):
    def build(self) -> Iterator[None]:
        case_state = self.state.case_state
        self.details = DetailsPanel(self.state)
        yield
        self.work, self.record = WorkPanel(case_state), RecordPanel(case_state)
        yield
        parts = (self.details, 30), (self.work, 37), (self.record, 33)
        self.setLayout(row(self.splitter("case", Qt.Orientation.Horizontal, *parts)))
        self.work.selected.connect(lambda: self.record.display(self.work.record()))
        self.work.activated.connect(self.record.open)
        case_state.changed.connect(lambda: self.work.refresh() if self.isVisible() else None)
        case_state.replaced.connect(self._lead_focus)

    def showEvent(self, event: QShowEvent) -> None:
        self.work.refresh()
        if not event.spontaneous():
            QTimer.singleShot(0, self, self._lead_focus)  # once Qt has given the focus

    def hideEvent(self, event: QHideEvent) -> None:
        self.state.case_state.collecting.emit()
        self.work.clear()  # it is not kept up out of sight, and an erased name must not linger

    def _lead_focus(self) -> None:
        """A new case is ready for its reference. In any other, a stray key must not replace it."""
        case_state = self.state.case_state
        contents = case_state.case.contents
        new = case_state.path and not (contents.details.reference or contents.probes)
        if self.isVisible() and new:
            self.details.fields["reference"].setFocus()
        elif self.window().focusWidget() in self.details.fields.values():
            self.work.tabs.setFocus()
