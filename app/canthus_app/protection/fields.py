"""The inputs that the protection dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QWidget

from canthus.errors import InputError
from canthus.storage import passphrases
from canthus_app import theme
from canthus_app.widgets.controls import action, button, column, row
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
