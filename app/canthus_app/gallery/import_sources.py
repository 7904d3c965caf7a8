"""Choosing what to import: photos, a folder, a manifest, transactions or a video's frame."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from canthus.gallery.records import Subject
from canthus.media import nist, table, video
from canthus.media.address import with_time
from canthus.media.photo import SUFFIXES
from canthus_app.gallery.import_dialog import ImportDialog, ImportPlan
from canthus_app.state import AppState
from canthus_app.widgets.controls import action
from canthus_app.widgets.frame_dialog import FrameDialog


class ImportSources(QObject):
    planned = Signal(ImportPlan)

    def __init__(self, over: QWidget, state: AppState) -> None:
        super().__init__(over)
        self._over, self._state = over, state
        self.choices = [
            action(self, "&Photos…", self.ask_for_photos, "Ctrl+I"),
            action(self, "&Folder…", self._ask_for_folder, "Ctrl+Shift+I"),
            action(self, "&Manifest…", lambda: self._ask("Manifests", table.SUFFIXES)),
            action(self, "&ANSI/NIST…", lambda: self._ask("Transactions", nist.SUFFIXES)),
            action(self, "&Video frame…", lambda: self._ask("Videos", video.SUFFIXES)),
        ]

    def ask_for_photos(self, subject: Subject | None = None) -> None:
        self._ask("Photos, transactions and videos", SUFFIXES, subject)

    def offer(self, paths: Sequence[Path], subject: Subject | None = None) -> None:
        """Have a frame chosen from each video, then show what is about to be imported."""
        film = next((path for path in paths if path.suffix.lower() in video.SUFFIXES), None)
        if film is None:
            dialog = ImportDialog(self._over, paths, subject)
            dialog.planned.connect(self.planned)
            dialog.open()
            return
        chooser = FrameDialog(self._over, film, self._state)

        def go_on() -> None:
            assert chooser.photo and chooser.photo.time is not None
            frame = with_time(film, chooser.photo.time, chooser.photo.camera)
            self.offer([frame if path == film else path for path in paths], subject)

        chooser.accepted.connect(go_on)
        chooser.finished.connect(chooser.deleteLater)
        chooser.open()

    def _ask(self, kind: str, suffixes: Sequence[str], subject: Subject | None = None) -> None:
        kinds = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(self._over, "Import", "", kinds)
        if names:
            self.offer([Path(name) for name in names], subject)

    def _ask_for_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._over, "Import a folder"):
            self.offer([Path(name)])


def forget_visited_folders() -> None:
    """Qt's own file dialog keeps them, in memory and on disk, and a folder can name a subject."""
    settings = QSettings(QSettings.Scope.UserScope, "QtProject")
    settings.beginGroup("FileDialog")
    kept = {key: settings.value(key) for key in {*settings.allKeys()} - {"history", "lastVisited"}}
    QFileDialog(directory=str(Path.home())).setDirectory(str(Path.home()))
    settings.remove("")  # that dialog saved its layout too, and never had one
    for key, value in kept.items():
        settings.setValue(key, value)
