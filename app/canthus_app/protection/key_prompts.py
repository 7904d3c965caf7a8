"""The small dialogs that ask for one new passphrase or show one new recovery key."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.errors import InputError
from canthus.storage.keys import LONGEST_NAME
from canthus_app.protection.fields import NewPassphrase, RecoveryKeyView
from canthus_app.widgets.prompt import form
from canthus_app.widgets.working_prompt import WorkingPrompt


class PassphraseDialog(WorkingPrompt):
    """For the person of that name, or for a new one. Its `outcome` is a name and a passphrase."""

    def __init__(self, parent: QWidget, name: str = "") -> None:
        title = f"A new passphrase for {name}" if name else "Add a person"
        super().__init__(parent, title, "Change" if name else "Add")
        self.name, self.passphrase = QLineEdit(name, maxLength=LONGEST_NAME), NewPassphrase()
        self.body.addLayout(form(*[("&Name", self.name)] * (not name), *self.passphrase.lines))
        (self.passphrase.first if name else self.name).setFocus()

    def work(self) -> Callable[[], tuple[str, str]]:
        if not self.name.text().strip():
            raise InputError("Give the person's name.")
        typed = self.name.text(), self.passphrase.value()
        return lambda: typed


class RecoveryKeyDialog(WorkingPrompt):
    """Its `outcome` is the key."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "A new recovery key, in place of any earlier one", "Use this key")
        self.setMinimumWidth(560)
        self.view = RecoveryKeyView()
        self.body.addWidget(self.view)

    def work(self) -> Callable[[], str]:
        key = self.view.value()
        return lambda: key
