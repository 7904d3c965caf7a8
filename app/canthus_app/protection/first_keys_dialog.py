"""Choosing how a new or a plain file is to be protected."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QWidget

from canthus.storage.keys import LONGEST_NAME, Protection
from canthus.storage.lock_holders import account
from canthus.storage.passphrases import NO_WAY_BACK
from canthus_app.protection.fields import NewPassphrase, RecoveryKeyView
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import column, holder
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label
from canthus_app.widgets.working_prompt import WorkingPrompt

DECLINED = "Anyone who gets the file can read its names and photos."
TAKES_NO_SEARCH = "Such a case cannot record a search of the open gallery, which is protected."


class FirstKeysDialog(WorkingPrompt):
    """Its `outcome` is a `Protection`, or None if the analyst declines.

    Args:
        inherited: the open gallery's keys, which a case can share.
        required: why the analyst cannot decline, if they cannot.
    """

    def __init__(
        self,
        parent: QWidget,
        name: str,
        verb: str,
        inherited: Protection | None = None,
        required: str = "",
    ) -> None:
        super().__init__(parent, f"Protect {name}", verb)
        self.setMinimumWidth(580)
        self._inherited = inherited
        self.same = QRadioButton("With the &gallery's passphrases and recovery key")
        self.own = QRadioButton("With a &new passphrase")
        self.decline = QRadioButton("&Do not protect it")
        self.name = QLineEdit(account(), maxLength=LONGEST_NAME)
        self.passphrase, self.recovery_key = NewPassphrase(), RecoveryKeyView()
        self.recover = QCheckBox("Also make a &recovery key")
        self.recover.setChecked(True)
        self.recover.toggled.connect(self.recovery_key.setVisible)
        lines = form(("&Your name", self.name), *self.passphrase.lines)
        self._new_keys = holder(column(lines, self.recover, self.recovery_key, spacing=MARGIN))
        self._new_keys.setContentsMargins(2 * MARGIN, 0, 0, 0)
        self._consequence = Label(role="warning", wrap=True)
        about = f"A protected file is encrypted, so whoever steals it cannot read it. {required}"
        self.body.addWidget(Label(about.strip(), wrap=True))
        for widget in (self.same, self.own, self._new_keys, self.decline, self._consequence):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        self.same.setVisible(inherited is not None)
        self.decline.setVisible(not required)
        (self.same if inherited else self.own).setChecked(True)
        for choice in (self.same, self.own, self.decline, self.recover):
            choice.toggled.connect(self._follow)
        self._follow()
        (self.same if inherited else self.passphrase.first).setFocus()

    def work(self) -> Callable[[], Protection | None]:
        if not self.own.isChecked():
            chosen = self._inherited if self.same.isChecked() else None
            return lambda: chosen
        name, passphrase = self.name.text(), self.passphrase.value()
        recovery_key = self.recovery_key.value() if self.recover.isChecked() else None

        def derive() -> Protection:
            protection = Protection.new(passphrase, name)
            return protection.with_recovery_key(recovery_key) if recovery_key else protection

        return derive

    def _follow(self) -> None:
        self._new_keys.setVisible(self.own.isChecked())
        declined = f"{DECLINED} {TAKES_NO_SEARCH}" if self._inherited else DECLINED
        self._consequence.setText(declined if self.decline.isChecked() else NO_WAY_BACK)
        self.notice.clear()
        self.fit()
