"""Work on the gallery as a whole: export, back up, restore and check."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from canthus.arrays import Integers
from canthus.gallery.backup import back_up, restore, same_gallery
from canthus.gallery.check import check
from canthus.gallery.gallery import Gallery
from canthus.progress import Workflow
from canthus.storage.damage import DamageError
from canthus.storage.keys import Protection
from canthus.storage.passphrases import PassphraseError
from canthus.workflows.export import export, export_notes
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery_files import FILTER, with_gallery_suffix
from canthus_app.jobs import Job
from canthus_app.protection.asking import ask_for_passphrase
from canthus_app.state import AppState
from canthus_app.widgets.controls import action
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import counted

PROBLEMS_SHOWN = 5


class Upkeep(QObject):
    """One such job at a time. What came of it goes to `notice`."""

    restored = Signal(Path, str)  # with what the analyst should know

    def __init__(self, state: AppState, notice: Notice) -> None:
        super().__init__(notice)
        self._state, self._notice = state, notice
        self.doing = ""
        self.job = Job(self)
        self.export = action(self, "E&xport everyone…", self.ask_to_export, icon="export")
        self.back_up = action(self, "&Back up…", self._ask_to_back_up, icon="archive")
        self.restore = action(self, "&Restore a backup…", self._ask_to_restore, icon="undo")
        self.check = action(self, "&Check the file", self._check, icon="shield")
        self.job.failed.connect(notice.error)
        self.job.cancelled.connect(lambda: notice.warning(f"{self.doing} was stopped unfinished."))
        self.job.busy_changed.connect(self.allow)

    def allow(self) -> None:
        for each in (self.export, self.back_up, self.check):
            each.setEnabled(self._state.gallery is not None and not self.job.busy)
        self.restore.setEnabled(not self.job.busy)

    def ask_to_export(self, rows: Integers | None = None) -> None:
        gallery = self._state.gallery
        if self.job.busy:
            self._notice.info(f"{self.doing} is still running. Export when it is done.")
        elif gallery and (place := QFileDialog.getExistingDirectory(self._notice, "Export into")):
            folder = Path(place) / f"{gallery.path.stem} export {datetime.now():%Y-%m-%d %H%M%S}"
            work = partial(_export, gallery, folder, rows, AuditTrail.of(self._state).purpose)
            self._start("The export", work, self._notice.info)

    def _ask_to_back_up(self) -> None:
        gallery = self._state.gallery
        assert gallery
        suggested = gallery.path.with_name(f"{gallery.path.stem} backup {date.today()}.h5")
        if self._state.demo:
            suggested = Path.home() / suggested.name
        name, _ = QFileDialog.getSaveFileName(self._notice, "Back up", str(suggested), FILTER)
        if name:
            path = with_gallery_suffix(name)
            agreed = path == Path(name)  # the file dialog has asked before replacing that one
            done = f"Backed up to {path}, and the copy was checked."
            self._start(
                "The backup",
                partial(back_up, gallery, path, agreed, AuditTrail.of(self._state).purpose),
                lambda note: self._notice.info(f"{done} {note}" if note else done),
            )

    def _ask_to_restore(self) -> None:
        """Always into a new file, so that what was enrolled since the backup is not lost."""
        folder = str(self._state.recent.folder())
        backup, _ = QFileDialog.getOpenFileName(self._notice, "Restore a backup", folder, FILTER)
        if not backup:
            return
        name, _ = QFileDialog.getSaveFileName(
            self._notice,
            "Name the restored gallery",
            str(Path(backup).with_name(f"{Path(backup).stem} restored.h5")),
            FILTER,
            options=QFileDialog.Option.DontConfirmOverwrite,
        )
        path = with_gallery_suffix(name)
        if name and path.exists():
            self._notice.error(
                f"{path.name} exists, so the backup was not restored. Give a new name."
            )
        elif name:
            self._restore(Path(backup), path, self._state.gallery_protection())

    def _restore(self, backup: Path, path: Path, protection: Protection | None) -> None:
        def done(notes: str | None) -> None:
            if notes is None:
                ask_for_passphrase(self._notice, backup, partial(self._restore, backup, path))
            else:
                self.restored.emit(path, notes)

        current = self._state.gallery
        self._start("The restore", lambda: _restore(backup, path, current, protection), done)

    def _check(self) -> None:
        if gallery := self._state.gallery:
            self._start("The check", lambda: check(gallery), self._report)

    def _report(self, problems: list[str]) -> None:
        if not problems:
            self._notice.info("The gallery is sound: every hash and cross-reference holds.")
            return
        lines = [f"The check found {counted(len(problems), 'problem')}. Restore a backup."]
        lines += problems[:PROBLEMS_SHOWN]
        if len(problems) > PROBLEMS_SHOWN:
            lines.append("The command “canthus gallery check” lists them all.")
        self._notice.error("\n".join(lines))

    def _start(
        self, doing: str, work: Callable[[], Workflow[Any]], done: Callable[[Any], object]
    ) -> None:
        self.doing = doing
        self._notice.clear()
        self.job.start(work, done)


def _export(gallery: Gallery, folder: Path, rows: Integers | None, purpose: str) -> Workflow[str]:
    count = yield from export(gallery, folder, rows, purpose)
    return "\n".join([f"Exported {counted(count, 'photo')} to {folder}", *export_notes(gallery)])


def _restore(
    backup: Path, path: Path, current: Gallery | None, protection: Protection | None
) -> Workflow[str | None]:
    """With the holds and keys of the open gallery, if it is a backup of that.

    None if the backup needs a passphrase.
    """
    try:
        source = Gallery.open(backup, True, protection)
    except PassphraseError:
        return None
    with source:
        keys = source.protection
        try:
            if current and same_gallery(source, current):
                later = current.path, current.protection
                return (yield from restore(backup, path, False, *later, keys))
        except DamageError:  # of the open gallery, or else this fails too
            notes = yield from restore(backup, path, passphrase=keys)
            return f"{notes} The damaged gallery's legal holds could not be read: place them again."
        return (yield from restore(backup, path, passphrase=keys))
