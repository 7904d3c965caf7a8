"""What the workspaces share: the engine, the open gallery and case, and the user's settings."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from canthus.progress import Progress, Workflow
from canthus.storage.passphrases import PassphraseError
from canthus_app.case_state import CaseState
from canthus_app.jobs import Job, drain
from canthus_app.others_changes import OthersChanges
from canthus_app.recent import Recent

if TYPE_CHECKING:  # the window must appear before these have loaded
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.gallery.records import Summary
    from canthus.storage.keys import Protection
    from canthus.workflows.demo import Demo
    from canthus.workflows.rebuild import Rebuilt

WATCH_INTERVAL = 2000  # ms

Opened = tuple["Gallery", "Demo | None"]


def _new_engine() -> "Engine":
    from canthus.engine import Engine

    return Engine()


def _settings_file() -> Path:
    """For its owner only, since the names of recent cases can name people. Qt keeps its mode."""
    file = user_config_path("canthus", appauthor=False) / "window.ini"
    with suppress(OSError):  # the window works without its settings
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(0o600)
        file.chmod(0o600)
    return file


class AppState(QObject):
    """Read `gallery` on the window's thread, but call it, and `engine`, only inside a job."""

    gallery_opened = Signal()  # another gallery, or none
    gallery_changed = Signal()  # its contents. Whoever writes emits this; everyone drops caches
    summary_changed = Signal()
    engine_changed = Signal()
    calibrations_changed = Signal()  # one was adopted or withdrawn
    warned = Signal(str)  # about the gallery or the models, for the whole window
    # The window turns to the workspace that takes it.
    triage_wanted = Signal(list)  # paths
    together_wanted = Signal(list)  # a photo and a face for each image of one person
    pair_wanted = Signal(list)  # the questioned photo and its face, and perhaps the known ones
    locked = Signal(Path, object)  # a protected gallery, and what to call with its `Protection`

    def __init__(self, engine: "Engine | None" = None) -> None:
        super().__init__()
        self.settings = QSettings(str(_settings_file()), QSettings.Format.IniFormat)
        self.recent = Recent(self.settings, "galleries")
        self.case_state = CaseState(self, self.settings, self.gallery_protection)
        self.gallery: Gallery | None = None
        self.summary: Summary | None = None
        self.demo: Demo | None = None  # while the open gallery is the demo's
        self.opening, self.rebuilding, self.counting = Job(self), Job(self), Job(self)
        self._make_engine: Callable[[], Engine]
        self._make_engine = (lambda: engine) if engine else cache(_new_engine)
        self._engine_lock = threading.Lock()
        self._handles: list[Gallery] = []  # all that are open, also by a job that was cancelled
        self.opening.ended.connect(self._release)
        self.gallery_changed.connect(self.count)
        for signal in (self.gallery_changed, self.gallery_opened):
            signal.connect(lambda: self.gallery and self.case_state.forget_erased(self.gallery))
        self.watch = OthersChanges(self)
        self.watch.changed.connect(self.gallery_changed)
        self.watch.grown.connect(self._set_summary)
        self.watch.locked_out.connect(self._lock_out)
        self._watch = QTimer(self, interval=WATCH_INTERVAL)
        self._watch.timeout.connect(self._look_for_changes)
        self._watch.start()

    def engine(self) -> "Engine":
        with self._engine_lock:
            return self._make_engine()

    def reload_engine(self) -> None:
        """Take up the models that are installed now."""
        self._make_engine = cache(_new_engine)
        self.rebuild()
        self.engine_changed.emit()

    def gallery_protection(self) -> "Protection | None":
        return self.gallery.protection if self.gallery else None

    def open_gallery(self, path: Path, protection: "Protection | None" = None) -> None:
        """The open gallery's key is tried first, since it also opens its backups."""

        def done(opened: Opened | None) -> None:
            if opened:
                self._adopt(opened)
            else:
                self.locked.emit(path, partial(self.open_gallery, path))

        keys = protection or self.gallery_protection()
        if not (self.gallery and self.gallery.path.resolve() == path.resolve()):
            self.opening.start(lambda: self._open_unless_locked(path, keys), done)

    def create_gallery(self, path: Path, protection: "Protection | None" = None) -> None:
        self.opening.start(lambda: self._open(path, protection, create=True), self._adopt)

    def open_demo(self) -> None:
        if not self.demo:
            self.opening.start(self._open_demo, self._adopt)

    def close_gallery(self) -> None:
        self.opening.cancel()
        self._adopt(None)
        self._release()

    def rebuild(self) -> None:
        """Make whatever templates the gallery lacks for the present models."""
        self.rebuilding.cancel()
        if gallery := self.gallery:
            self.rebuilding.start(lambda: self._rebuild(gallery), self._rebuilt)

    def shut_down(self) -> None:
        """Stop every job, and only then close the files under them."""
        self._watch.stop()
        self.gallery = None
        drain()
        self.case_state.shut_down()
        self._close_unused()
        self.settings.sync()

    def _open_unless_locked(self, path: Path, keys: "Protection | None") -> Workflow[Opened | None]:
        try:
            return (yield from self._open(path, keys))
        except PassphraseError:
            return None

    def _open(
        self, path: Path, keys: "Protection | None" = None, create: bool = False
    ) -> Workflow[Opened]:
        yield Progress(f"Opening {path.name}")
        self.engine()  # the heavy libraries load once, in one thread
        from canthus.gallery.gallery import Gallery

        self._close_unused()
        self._handles.append(
            Gallery.create(path, keys) if create else Gallery.open(path, False, keys)
        )
        return self._handles[-1], None

    def _open_demo(self) -> Workflow[Opened]:
        yield Progress("Preparing the demo")
        engine = self.engine()
        from canthus.workflows.demo import open_demo

        self._close_unused()
        demo = yield from open_demo(engine)
        gallery, _ = yield from self._open(demo.gallery)
        return gallery, demo

    def _rebuild(self, gallery: "Gallery") -> Workflow["Rebuilt | None"]:
        engine = self.engine()
        from canthus.workflows.rebuild import needs_rebuild, rebuild

        if gallery.read_only or not needs_rebuild(engine, gallery):
            return None
        return (yield from rebuild(engine, gallery))

    def _rebuilt(self, rebuilt: "Rebuilt | None") -> None:
        if rebuilt:
            self.gallery_changed.emit()
            if rebuilt.problems:
                count, first = len(rebuilt.problems), rebuilt.problems[0]
                self.warned.emit(f"{count:,} of the photos got no new template. {first}")

    def _adopt(self, opened: Opened | None) -> None:
        self.gallery, self.demo = opened or (None, None)
        self.watch.reset()
        self._set_summary(None)
        self.count()
        self.rebuild()
        self.gallery_opened.emit()

    def count(self) -> None:
        self.counting.cancel()
        self.watch.job.cancel()  # what it found may be older than this count
        if self.gallery:
            self.counting.start(self.gallery.summary, self._set_summary)

    def _look_for_changes(self) -> None:
        if self.gallery and self.summary and not self.counting.busy:
            self.watch.look(self.gallery, self.summary)
        self.case_state.look_for_changes()

    def _lock_out(self, why: str) -> None:
        self.close_gallery()
        self.warned.emit(why)

    def _set_summary(self, summary: "Summary | None") -> None:
        self.summary = summary
        self.summary_changed.emit()

    def _release(self) -> None:
        if not self.opening.busy and any(each is not self.gallery for each in self._handles):
            self.opening.start(self._close_unused)

    def _close_unused(self) -> None:
        for gallery in [each for each in self._handles if each is not self.gallery]:
            self._handles.remove(gallery)
            gallery.close()
