"""Protecting the open gallery or case, and managing who can open it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QPushButton, QWidget

from canthus.progress import Workflow
from canthus.storage import protecting
from canthus.storage.file import JournalledFile
from canthus.storage.keys import RECOVERY, KeyHolder, Protection
from canthus_app.jobs import Job
from canthus_app.protection.first_keys_dialog import DECLINED, FirstKeysDialog
from canthus_app.protection.key_prompts import PassphraseDialog, RecoveryKeyDialog
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.text import Label, confirm
from canthus_app.widgets.working_prompt import WorkingPrompt


class KeysDialog(Prompt):
    """Args:
    inherited: the open gallery's keys, which a case can share.
    """

    changed = Signal()

    def __init__(
        self, parent: QWidget, file: JournalledFile[Any], inherited: Protection | None = None
    ) -> None:
        super().__init__(parent, f"Protection of {file.path.name}", "Protect…")
        self.setMinimumWidth(580)
        self._file, self._inherited = file, inherited
        self._holders: tuple[KeyHolder, ...] = ()
        self.job = Job(self)
        self.status, self.people = Label(wrap=True), QListWidget()
        self.people.setAccessibleName("Who can open it")
        self.add = _button("&Add a person…", self._add)
        self.change = _button("C&hange passphrase…", self._change)
        self.revoke = _button("&Revoke…", self._revoke)
        self.recover = _button("&New recovery key…", self._recover)
        self.unprotect = _button("Remove &protection…", self._unprotect)
        actions = column(self.add, self.change, self.revoke, self.recover, None, self.unprotect)
        self._keys = holder(row(self.people, actions))
        self.body.addWidget(self.status)
        self.body.addWidget(self._keys, 1)
        self.body.addWidget(JobProgress(self.job))
        self.cancel.setText("Close")
        self.people.currentRowChanged.connect(self._allow)
        self.job.busy_changed.connect(self._allow)
        self.job.failed.connect(self.notice.error)
        self.job.cancelled.connect(lambda: self.notice.warning("It was stopped."))
        self.job.ended.connect(self._fill)
        self.job.ended.connect(self.changed)
        self._fill()

    def go_on(self) -> None:
        name, why = self._file.path.name, "Everything in it is kept."
        self._ask(
            FirstKeysDialog(self, name, "Protect", self._inherited, why),
            lambda protection: protecting.protect(self._file, protection),
        )

    def reject(self) -> None:
        if not self.job.busy:
            super().reject()

    def _add(self) -> None:
        self._ask(PassphraseDialog(self), lambda typed: protecting.add_person(self._file, *typed))

    def _change(self) -> None:
        dialog = PassphraseDialog(self, self._holders[self.people.currentRow()].name)
        self._ask(dialog, lambda typed: protecting.change_passphrase(self._file, *typed))

    def _recover(self) -> None:
        self._ask(RecoveryKeyDialog(self), lambda key: protecting.set_recovery_key(self._file, key))

    def _revoke(self) -> None:
        name = self._holders[self.people.currentRow()].name
        detail = "It will no longer open the file, which gets a new key."
        if confirm(self, f"Revoke “{name}”?", detail, "Revoke"):
            self._start(lambda: protecting.revoke(self._file, name))

    def _unprotect(self) -> None:
        if confirm(self, "Remove the protection?", DECLINED, "Remove"):
            self._start(lambda: protecting.unprotect(self._file))

    def _ask(self, dialog: WorkingPrompt, work: Callable[[Any], Workflow[str]]) -> None:
        dialog.accepted.connect(lambda: self._start(lambda: work(dialog.outcome)))
        dialog.open()

    def _start(self, work: Callable[[], Workflow[str]]) -> None:
        self.notice.clear()
        self.job.start(work, self.notice.info)

    def _fill(self) -> None:
        protection, why = self._file.protection, self._file.read_only
        self._holders = protection.holders if protection else ()
        self.people.clear()
        if protection:
            own = protection.own
            self.people.addItems([h.name + "  (in use here)" * (h == own) for h in self._holders])
            self.people.setCurrentRow(self._holders.index(own))
            status = "It is encrypted. Whoever holds one of these keys can open it and change them."
            status += "" if protection.named(RECOVERY) else " It has no recovery key."
        else:
            status = f"It is not protected. {DECLINED}"
        self.status.setText(status + (f" It is read-only, because {why}." if why else ""))
        self._keys.setVisible(protection is not None)
        self.proceed.setVisible(protection is None)
        self._allow()

    def _allow(self) -> None:
        protection, index = self._file.protection, self.people.currentRow()
        chosen = self._holders[index] if 0 <= index < len(self._holders) else None
        free = not (self.job.busy or self._file.read_only)
        for each in (self.add, self.recover, self.unprotect, self.proceed):
            each.setEnabled(free)
        self.change.setEnabled(bool(free and chosen and chosen.name != RECOVERY))
        self.revoke.setEnabled(bool(free and chosen and protection and chosen != protection.own))
        self.cancel.setEnabled(not self.job.busy)


def _button(text: str, pressed: Callable[[], None]) -> QPushButton:
    result = button(text, pressed)
    result.setAutoDefault(False)
    return result
