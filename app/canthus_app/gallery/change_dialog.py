"""A dialog that makes one change to the gallery."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from canthus.errors import InputError
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.controls import column, holder
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=MARGIN, verticalSpacing=GAP)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, control in lines:
        layout.addRow(caption, control)
    return layout


class ChangeDialog(QDialog):
    """It stays open, with what was typed, until the change is on disk. Fill `body`, then `open`."""

    made = Signal(object)  # what the change returned

    def __init__(
        self, state: AppState, parent: QWidget, title: str, verb: str, *, lasting: bool = False
    ) -> None:
        """`lasting`: the change cannot be taken back, so the Enter key does not make it."""
        super().__init__(parent)
        assert state.gallery is not None
        self.state, self.gallery = state, state.gallery
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.body = column(spacing=MARGIN)
        self._inputs = holder(self.body)
        self.notice = Notice(closable=False)
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.proceed = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = self._buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.proceed.setProperty("lasting", lasting)
        self.proceed.setAutoDefault(not lasting)
        self.cancel.setAutoDefault(lasting)
        (self.cancel if lasting else self.proceed).setDefault(True)
        self._buttons.accepted.connect(self._start)
        self._buttons.rejected.connect(self.reject)
        layout = column(
            Label(title, "heading"), self._inputs, self.notice, self._buttons, spacing=MARGIN
        )
        layout.setStretch(1, 1)
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        self._job = Job(self)
        self._job.busy_changed.connect(self._inputs.setDisabled)
        self._job.busy_changed.connect(self._buttons.setDisabled)
        self._job.failed.connect(self.notice.error)

    def change(self) -> Callable[[], object]:
        """Read the inputs, and return the work for a worker. Raise `InputError` to refuse them."""
        raise NotImplementedError

    def reject(self) -> None:
        if not self._job.busy:
            super().reject()

    def _start(self) -> None:
        self.notice.clear()
        try:
            self._job.start(self.change(), self._finish)
        except InputError as error:
            self.notice.error(str(error))

    def _finish(self, outcome: object) -> None:
        self.accept()
        self.made.emit(outcome)
        self.state.gallery_changed.emit()
