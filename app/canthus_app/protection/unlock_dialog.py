"""Asking for the passphrase of a protected file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from canthus.errors import InputError
from canthus.storage.keys import Protection
from canthus.storage.snapshot import protection_of
from canthus_app.protection.fields import PassphraseEdit
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label
from canthus_app.widgets.working_prompt import WorkingPrompt


class UnlockDialog(WorkingPrompt):
    """Its `outcome` is the file's `Protection`, which opens it."""

    def __init__(self, parent: QWidget, path: Path) -> None:
        super().__init__(parent, f"{path.name} is protected", "Open")
        self._path = path
        self.passphrase = PassphraseEdit("Passphrase")
        self.body.addWidget(Label("Type your passphrase, or the recovery key.", wrap=True))
        self.body.addLayout(form(("&Passphrase", self.passphrase)))
        self.passphrase.setFocus()
        self.job.failed.connect(self.passphrase.selectAll)

    def work(self) -> Callable[[], Protection | None]:
        if not self.passphrase.text():
            raise InputError("Type the passphrase first.")
        return partial(protection_of, self._path, self.passphrase.text())
