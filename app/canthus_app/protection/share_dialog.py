"""Choosing the group of the operating system with which the open gallery or case is shared."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from canthus.storage.file import JournalledFile
from canthus.storage.sharing import own_groups, share
from canthus_app.widgets.controls import combo
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label
from canthus_app.widgets.working_prompt import WorkingPrompt

ABOUT = (
    "The group's members can then work in it at the same time, from their own accounts."
    " They also get its folder, which must hold nothing else or be the group's already."
)


class ShareDialog(WorkingPrompt):
    """Its `outcome` is what the owner should know."""

    def __init__(self, parent: QWidget, file: JournalledFile[Any], current: str | None) -> None:
        super().__init__(parent, f"Share {file.path.name}", "Apply")
        self._file, groups = file, own_groups()
        choices: dict[str | None, tuple[str, str]] = {None: ("No one: keep it private", "")}
        choices |= {name: (f"The group {name}", "") for name in (*groups, current) if name}
        self.group = combo("Share with", choices, current)
        self.body.addWidget(Label(ABOUT, wrap=True))
        self.body.addLayout(form(("&Share with", self.group)))

    def work(self) -> Callable[[], str]:
        return partial(share, self._file, self.group.currentData())
