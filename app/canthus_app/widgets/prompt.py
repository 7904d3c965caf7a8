"""The frame of a dialog: a heading, a body, a place for errors, and two buttons."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QPushButton, QWidget

from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.controls import column, holder
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label


class Prompt(QDialog):
    """Fill `body`, then `open`. It is deleted once closed, with whatever it showed."""

    def __init__(self, parent: QWidget, title: str, verb: str, *, lasting: bool = False) -> None:
        """`lasting`: going on cannot be taken back, so Enter and Space cancel."""
        super().__init__(parent)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.body = column(spacing=MARGIN)
        self.inputs, self.notice = holder(self.body), Notice(closable=False)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.proceed = QPushButton(verb)
        self.proceed.setProperty("lasting", lasting)  # first, since the box styles what it is given
        self.buttons.addButton(self.proceed, QDialogButtonBox.ButtonRole.AcceptRole)
        self.cancel = self.buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.proceed.setAutoDefault(not lasting)
        self.cancel.setAutoDefault(lasting)
        self.buttons.accepted.connect(self.go_on)
        self.buttons.rejected.connect(self.reject)
        layout = column(Label(title, "heading"), self.inputs, self.notice, self.buttons)
        layout.setSpacing(MARGIN)
        layout.setStretch(1, 1)
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        (self.cancel if lasting else self.proceed).setDefault(True)
        if lasting:
            self.cancel.setFocus()

    def go_on(self) -> None:
        raise NotImplementedError

    def fit(self) -> None:
        """Wrapped text needs its height at this width, which a dialog does not ask for itself."""
        layout = self.layout()
        assert layout
        self.body.activate()
        layout.activate()
        self.resize(self.width(), max(self.heightForWidth(self.width()), 0) or self.height())
        room = self.screen().availableGeometry()
        if self.isVisible() and (beyond := self.frameGeometry().bottom() - room.bottom()) > 0:
            self.move(self.x(), max(self.y() - beyond, room.top()))

    def event(self, event: QEvent) -> bool:
        """It grows for whatever appears in it, such as a message or a progress bar."""
        handled = super().event(event)
        changed = event.type() == QEvent.Type.LayoutRequest and self.isVisible()
        if changed and self.heightForWidth(self.width()) > self.height():
            self.fit()
        return handled


def form(*lines: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=MARGIN, verticalSpacing=GAP)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, control in lines:
        layout.addRow(caption, control)
    return layout
