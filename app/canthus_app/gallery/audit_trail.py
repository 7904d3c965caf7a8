"""The window's part of the audit: why the analyst is looking, and logging without waiting."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from canthus.arrays import Integers
from canthus.casework.triage_records import TriageEntry
from canthus.gallery import audit
from canthus.gallery.browse import Query
from canthus.workflows.case_audit import log_saved_case
from canthus_app.serial_queue import QueuedCall, SerialQueue
from canthus_app.state import AppState


class AuditTrail(QObject):
    logged = Signal()
    reason_changed = Signal(str)
    not_logged = Signal(str)  # once for each gallery and cause

    @classmethod
    def of(cls, state: AppState) -> "AuditTrail":
        """The one that all workspaces share."""
        return state.findChild(cls) or cls(state)

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state, self.queue = state, SerialQueue(self)
        self.reason = ""  # as the analyst stated it
        self._told: set[str] = set()
        self._saved: tuple[Path | None, bool] | None = None
        state.gallery_opened.connect(self._start_afresh)
        state.case_state.replaced.connect(lambda: self.state_reason(""))
        state.case_state.changed.connect(self._follow_case)
        state.case_state.queue.stepped.connect(self._follow_case)
        self._follow_case()

    @property
    def case_reference(self) -> str:
        case_state = self._state.case_state
        return case_state.case.contents.details.reference if case_state.begun else ""

    @property
    def purpose(self) -> str:
        """The open case's reference, or else its file's name, with any stated reason."""
        path = self._state.case_state.path
        return audit.purpose_of(self.case_reference or (path.name if path else ""), self.reason)

    def state_reason(self, reason: str) -> None:
        """It holds until another gallery or case is opened."""
        if reason != self.reason:
            self.reason = reason
            self.reason_changed.emit(reason)

    def record(self, action: str, ids: Sequence[str]) -> None:
        if gallery := self._state.gallery:
            self._add(partial(audit.record_view, gallery, action, ids, self.purpose))

    def record_lookup(self, query: Query, rows: Integers) -> None:
        if (gallery := self._state.gallery) and audit.is_lookup(query, rows):
            self._add(partial(audit.record_lookup, gallery, query, rows, self.purpose))

    def _start_afresh(self) -> None:
        self._told, self._saved = set(), None
        self.state_reason("")
        self._follow_case()

    def _follow_case(self) -> None:
        gallery, case_state = self._state.gallery, self._state.case_state
        # A triage reaches its case only after that has been given a file.
        triages = case_state.case.contents.latest(TriageEntry).values()
        saved = case_state.path, any(each.galleries for each in triages)
        if gallery and saved != self._saved:
            self._saved = saved
            if case_state.path:
                self._add(partial(log_saved_case, gallery, case_state.case, self.reason))

    def _add(self, log: Callable[[], str | None]) -> None:
        self.queue.add(QueuedCall(log, self._report, self._report))

    def _report(self, note: str | None) -> None:
        if note is None:
            self.logged.emit()
        elif note not in self._told:
            self._told.add(note)
            self.not_logged.emit(note)


class ViewLog(QObject):
    """Logs a view of whatever a panel holds, once the panel is in sight, and once for each."""

    def __init__(self, panel: QWidget, state: AppState, action: str = "view") -> None:
        super().__init__(panel)
        self._panel, self._trail, self._action = panel, AuditTrail.of(state), action
        self._held: Sequence[str] = ()
        self._logged: Sequence[str] = ()
        panel.installEventFilter(self)

    def holds(self, ids: Sequence[str]) -> None:
        self._held = tuple(ids)
        if self._panel.isVisible() and self._held != self._logged:
            self._logged = self._held
            if ids:
                self._trail.record(self._action, ids)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.holds(self._held)
        return False
