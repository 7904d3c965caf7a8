"""The two questions that opening and creating files bring. Their dialogs load when first needed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

if TYPE_CHECKING:
    from canthus.storage.keys import Protection

FROM_PROTECTED = "This work draws on a protected gallery, so its case is protected too."


def ask_for_passphrase(parent: QWidget, path: Path, then: Callable[["Protection"], object]) -> None:
    from canthus_app.protection.unlock_dialog import UnlockDialog

    dialog = UnlockDialog(parent, path)
    dialog.accepted.connect(lambda: then(dialog.outcome))
    dialog.open()


def ask_for_protection(
    parent: QWidget,
    path: Path,
    then: Callable[["Protection | None"], object],
    inherited: "Protection | None" = None,
    required: bool = False,
) -> None:
    """For a new file. It returns after `then`, which is not called if the analyst cancels."""
    from canthus_app.protection.first_keys_dialog import FirstKeysDialog

    if path.exists():  # creating it will be refused, which should not wait for a passphrase
        then(inherited)
        return
    dialog = FirstKeysDialog(parent, path.name, "Create", inherited, FROM_PROTECTED * required)
    if dialog.exec():
        then(dialog.outcome)
