"""The menu items that protect and share the open gallery and case."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from canthus_app.jobs import Job
from canthus_app.protection.asking import ask_for_passphrase
from canthus_app.state import AppState
from canthus_app.widgets.controls import action
from canthus_app.widgets.notice import Notice

if TYPE_CHECKING:
    from canthus.storage.file import JournalledFile


class ProtectionCommands(QObject):
    def __init__(self, window: QWidget, state: AppState, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._state, self._notice = window, state, notice
        self._looking = Job(self)
        self._looking.failed.connect(notice.error)
        self.for_gallery = [
            action(self, "Pro&tect the gallery…", lambda: self._protect(self._gallery())),
            action(self, "S&hare the gallery…", lambda: self._share(self._gallery())),
        ]
        self.for_case = [
            action(self, "Pro&tect the case…", lambda: self._protect(self._case())),
            action(self, "S&hare the case…", lambda: self._share(self._case())),
        ]
        for locked in (self._state.locked, self._state.case_state.locked):
            locked.connect(partial(ask_for_passphrase, window))
        for signal in (self._state.summary_changed, self._state.case_state.changed):
            signal.connect(self._allow)
        self._allow()

    def _gallery(self) -> "JournalledFile[Any]":
        assert self._state.gallery
        return self._state.gallery.file

    def _case(self) -> "JournalledFile[Any]":
        self._state.case_state.settle()
        return self._state.case_state.case.file

    def _protect(self, file: "JournalledFile[Any]") -> None:
        from canthus_app.protection.keys_dialog import KeysDialog

        dialog = KeysDialog(self._window, file, self._state.gallery_protection())
        dialog.changed.connect(self._state.count)
        dialog.changed.connect(self._state.case_state.look_for_changes)
        dialog.open()

    def _share(self, file: "JournalledFile[Any]") -> None:
        from canthus.storage.sharing import shared_with
        from canthus_app.protection.share_dialog import ShareDialog

        def ask(current: str | None) -> None:
            dialog = ShareDialog(self._window, file, current)
            dialog.accepted.connect(lambda: self._notice.info(dialog.outcome))
            dialog.open()

        look: Callable[[], str | None] = partial(shared_with, file.path)
        self._looking.start(look, ask)

    def _allow(self) -> None:
        state, case_state = self._state, self._state.case_state
        for each in self.for_gallery:  # the demo stays plain and private
            each.setEnabled(state.gallery is not None and not state.demo)
        for each in self.for_case:
            each.setEnabled(case_state.path is not None)
        keys, protect = "&Keys of the {}…", "Pro&tect the {}…"
        self.for_gallery[0].setText(
            (keys if state.gallery_protection() else protect).format("gallery")
        )
        protected = case_state.path and case_state.case.protection
        self.for_case[0].setText((keys if protected else protect).format("case"))
