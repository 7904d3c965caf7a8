"""The inputs that the protection dialogs share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from canthus.errors import CanthusError, InputError
from canthus.storage import passphrases
from canthus_app import theme
from canthus_app.jobs import Job
from canthus_app.widgets.controls import action, button, column, row
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.text import Label


class PassphraseEdit(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__(echoMode=QLineEdit.EchoMode.Password)
        self.setAccessibleName(name)
        reveal = action(self, "Show or hide what is typed", self._toggle, icon="eye")
        self.addAction(reveal, QLineEdit.ActionPosition.TrailingPosition)

    def _toggle(self) -> None:
        modes = QLineEdit.EchoMode
        self.setEchoMode(modes.Normal if self.echoMode() == modes.Password else modes.Password)


class NewPassphrase:
    """Typed twice, since a slip would lock its owner out."""

    def __init__(self) -> None:
        self.first, self.again = PassphraseEdit("New passphrase"), PassphraseEdit("Once more")
        self.first.setPlaceholderText("Five random words make a good one")
        self.lines = ("&Passphrase", self.first), ("&Once more", self.again)

    def value(self) -> str:
        passphrases.require_fit(text := self.first.text())
        if passphrases.normalised(text) != passphrases.normalised(self.again.text()):
            raise InputError("The two passphrases differ.")
        return text


class RecoveryKeyView(QWidget):
    """A new recovery key, which is only put to use once the analyst says that they have it."""

    def __init__(self) -> None:
        super().__init__()
        self.key = passphrases.new_recovery_key()
        shown = Label(self.key)
        shown.setFont(theme.font(1.08, strong=True))
        shown.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        copy = button("Copy", lambda: QApplication.clipboard().setText(self.key))
        copy.setAutoDefault(False)
        self.kept = QCheckBox("I have &kept this key")
        advice = Label(passphrases.RECOVERY_ADVICE, "muted", wrap=True)
        self.setLayout(column(row(shown, None, copy), advice, self.kept))

    def value(self) -> str:
        if not self.kept.isChecked():
            raise InputError("Write the recovery key down, and tick that you have kept it.")
        return self.key


class WorkingPrompt(Prompt):
    """It stays open, with what was typed, until its work has succeeded. `outcome` is the result."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent, title, verb)
        self.outcome: Any = None
        self._focus: QWidget | None = None
        self.job = Job(self)
        self.job.busy_changed.connect(self._freeze)
        self.job.failed.connect(self.refuse)

    def work(self) -> Callable[[], object]:
        """Read the inputs, and return the work for a worker. Raise an error to refuse them."""
        raise NotImplementedError

    def go_on(self) -> None:
        self.notice.clear()
        self._focus = self.focusWidget()
        try:
            self.job.start(self.work(), self._finish)
        except CanthusError as error:
            self.refuse(str(error))

    def refuse(self, problem: str) -> None:
        self.notice.error(problem)
        self.fit()

    def fit(self) -> None:
        """Wrapped text needs its height at this width, which a dialog does not ask for itself."""
        layout = self.layout()
        assert layout
        self.body.activate()
        layout.activate()
        self.resize(self.width(), max(self.heightForWidth(self.width()), 0) or self.height())

    def reject(self) -> None:
        if not self.job.busy:
            super().reject()

    def _freeze(self, busy: bool) -> None:
        self.inputs.setDisabled(busy)
        self.buttons.setDisabled(busy)
        if self._focus and not busy:
            self._focus.setFocus()

    def _finish(self, outcome: object) -> None:
        self.outcome = outcome
        self.accept()
