"""The case that the workspaces share. Until it is given a file, it is a quick search."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal

from canthus.errors import InputError
from canthus.storage.passphrases import PassphraseError
from canthus_app.recent import Recent
from canthus_app.serial_queue import QueuedCall, SerialQueue

if TYPE_CHECKING:  # the window must appear before these have loaded
    from canthus.casework.case import Case
    from canthus.casework.contents import Contents
    from canthus.casework.questioned_photos import QuestionedPhoto
    from canthus.casework.records import Digest
    from canthus.gallery.gallery import Gallery
    from canthus.storage.keys import Protection

Result = TypeVar("Result")


def _ignore(_: object) -> None:
    pass


class CaseState(QObject):
    """Read `case.contents` anywhere, but change the case only through `write`."""

    changed = Signal()  # its contents, or it got a file
    replaced = Signal()  # by another case
    collecting = Signal()  # whoever holds back what is being typed writes it now
    refused = Signal(str)
    trouble_changed = Signal()
    locked = Signal(Path, object)  # a protected case, and what to call with its `Protection`
    file_wanted = Signal()  # the window asks where to save a quick search
    triage_file_wanted = Signal(set)  # the same, for a triage of the files with those hashes
    # The window turns to the workspace that shows it.
    probe_wanted = Signal(int)
    candidate_wanted = Signal(int, int)  # search, rank
    review_wanted = Signal(int)  # search
    examination_wanted = Signal(int)

    def __init__(
        self,
        parent: QObject,
        settings: QSettings,
        gallery_protection: Callable[[], "Protection | None"],
    ) -> None:
        super().__init__(parent)
        self._gallery_protection = gallery_protection
        self._unreadable = ""  # why the file could not be looked at, which is said once
        self._settings = settings
        self.recent = Recent(settings, "cases")
        self.queue = SerialQueue(self)
        self.trouble = ""  # why some changes are not in the case
        self.at_hand = ""  # the hash of the questioned photo that was last brought on screen
        self._case: Case | None = None
        self._told: Contents | None = None
        self._unwritten: list[Callable[[], None]] = []
        self.queue.stepped.connect(self.refresh)

    @property
    def case(self) -> "Case":
        """For workspaces, whose loading has imported all that this needs."""
        if self._case is None:
            from canthus.casework.case import Case

            self._case = Case()
        return self._case

    @property
    def path(self) -> Path | None:
        return self._case.path if self._case else None

    @property
    def read_only(self) -> str | None:
        return self._case.read_only if self._case else None

    @property
    def begun(self) -> bool:
        return self._case is not None and len(self._case.contents.steps) > 1

    @property
    def blind(self) -> bool:
        """Whether a list that nobody has seen stays hidden until it is reviewed."""
        return bool(self._settings.value("blind", False, bool))

    def set_blind(self, blind: bool) -> None:
        self._settings.setValue("blind", blind)

    def write(
        self, change: Callable[[], Result], done: Callable[[Result], object] = _ignore
    ) -> None:
        """Make a change in a worker, after all earlier ones. One that fails is kept for `retry`."""
        if not self.read_only:
            self.ask(change, done)

    def ask(self, change: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """As `write`, but it also asks a read-only case, which may allow a reveal or refuse it."""

        def attempt() -> Result | InputError:
            try:
                return change()
            except InputError as error:  # which would only be refused again
                return error

        def finish(outcome: Result | InputError) -> None:
            self.refused.emit(str(outcome)) if isinstance(outcome, InputError) else done(outcome)

        def keep(problem: str) -> None:
            self._unwritten.append(partial(self.write, change, done))
            self._set_trouble(problem)

        self.queue.add(QueuedCall(attempt, finish, keep))

    def retry(self) -> None:
        unwritten, self._unwritten = self._unwritten, []
        self._set_trouble("")
        for write in unwritten:
            write()

    def settle(self) -> None:
        """Return once all that is on screen has been written, or has failed to be."""
        self.collecting.emit()
        self.queue.wait()

    def refresh(self) -> None:
        if self._case and self._case.contents is not self._told:
            self._told = self._case.contents
            self.changed.emit()

    def questioned_photos(self) -> "dict[Digest, QuestionedPhoto]":
        from canthus.casework.questioned_photos import questioned_photos

        return questioned_photos(self.case.contents)

    def holds_unsaved_work(self) -> bool:
        """Whether a quick search has something that searching again would not bring back."""
        if not self._case or self.path:
            return False
        contents = self._case.contents
        described = len(contents.versions(contents.details)) > 1
        return described or any(each.judged for each in self.questioned_photos().values())

    def open(
        self, path: Path, protection: "Protection | None" = None, *, create: bool = False
    ) -> None:
        """The open gallery's key is tried first, since it also opens the cases made from it."""
        keys = protection or self._gallery_protection()

        def work() -> "Case | None":
            from canthus.casework.case import Case

            try:
                return Case.create(path, protection) if create else Case.open(path, False, keys)
            except PassphraseError:
                return None

        def done(case: "Case | None") -> None:
            self._adopt(case) if case else self.locked.emit(path, partial(self.open, path))

        self.queue.add(QueuedCall(work, done, self.refused.emit))

    def look_for_changes(self) -> None:
        """Take in what other windows and commands have added."""

        def note(problem: str | None) -> None:
            if problem and problem != self._unreadable:
                self.refused.emit(problem)
            self._unreadable = problem or ""

        if self.path and not self.queue.busy:
            self.queue.add(QueuedCall(self.case.refresh, note, note))

    def save_as(
        self, path: Path, photos: "Collection[Digest]", protection: "Protection | None" = None
    ) -> None:
        """Save the work on those questioned photos, and discard any other."""
        self.collecting.emit()
        if self.questioned_photos().keys() <= set(photos):
            whole = partial(self.case.save_as, path, protection)
            self.queue.add(
                QueuedCall(whole, lambda _: self.recent.remember(path), self.refused.emit)
            )
        else:
            part = partial(self.case.save_part_as, path, photos, protection)
            self.queue.add(QueuedCall(part, self._adopt, self.refused.emit))

    def close(self) -> None:
        self._adopt(None)

    def shut_down(self) -> None:
        """After the jobs have ended."""
        if self._case:
            self._case.close()

    def forget_erased(self, gallery: "Gallery") -> None:
        if self.begun and not self.path:
            self.collecting.emit()
            self.queue.add(
                QueuedCall(partial(self.case.forget_erased, gallery), _ignore, self.refused.emit)
            )

    def _adopt(self, case: "Case | None") -> None:
        self.collecting.emit()
        if self._case:
            self.queue.add(QueuedCall(self._case.close, _ignore, self.refused.emit))
        self._case, self._unwritten = case, []
        self._set_trouble("")
        if self.path:
            self.recent.remember(self.path)
        self.replaced.emit()
        self.changed.emit()

    def _set_trouble(self, trouble: str) -> None:
        self.trouble = trouble
        self.trouble_changed.emit()
