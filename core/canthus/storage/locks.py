"""Locks between instances. The system releases them when their process dies.

One writer at a time holds `FILE-lock`, for one change. Readers share a lock on the file itself,
which a writer takes from them only while it writes its pages.
"""

import logging
import os
import sys
import time
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Self

import portalocker

from canthus.errors import GalleryError
from canthus.storage.access import opener_like
from canthus.storage.drafts import beside
from canthus.storage.lock_holders import HolderNote, holders

PATIENCE = 30.0  # seconds before a wait is given up
NOTICED = 1.0  # seconds before a wait is announced
PRECEDENCE = 1.0  # seconds for which new readers stand back for a writer who waits
PAUSE = 0.003
CANNOT_LOCK = "its file system cannot lock files"

# A warning says for whom a wait is, and an empty note that it is over.
WAITING = logging.getLogger("canthus.waiting")


class BusyError(GalleryError):
    """Someone else held the lock for longer than anyone should wait."""


class _Wait:
    def __init__(
        self, path: Path, patience: float | None = None, own: HolderNote | None = None
    ) -> None:
        self._path, self._own = path, own
        self._patience = PATIENCE if patience is None else patience
        self._start = time.monotonic()
        self._announced = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._announced:
            WAITING.info("")

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    def pause(self) -> None:
        if self.seconds >= self._patience:
            raise BusyError(
                f"{self._path} is busy: it is held by {self._who()}. Try again when that is done."
            )
        if self.seconds >= NOTICED and not self._announced:
            self._announced = True
            WAITING.warning("Waiting for %s, which is held by %s.", self._path.name, self._who())
        time.sleep(PAUSE)

    def _who(self) -> str:
        return ", and by ".join(holders(self._path, self._own)) or "another window or command"


def open_to_read(path: Path) -> FileIO:
    """With a lock that readers share. Where nothing can be locked, there are no writers either."""
    with _Wait(path) as wait:
        while wait.seconds < PRECEDENCE and _writer_waits(path):
            time.sleep(PAUSE)
        while not (file := _try_file(path, exclusive=False)):
            wait.pause()
    return file


def _try_file(path: Path, exclusive: bool) -> FileIO | None:
    file = FileIO(path, "r+" if exclusive else "r")
    try:
        if _take(file, path, portalocker.LOCK_EX if exclusive else portalocker.LOCK_SH):
            return file
    except portalocker.LockException as error:
        if not exclusive:
            return file
        file.close()
        raise OSError(0, CANNOT_LOCK) from error
    file.close()
    return None


def _writer_waits(path: Path) -> bool:
    """Readers who overlap could otherwise keep a writer out for ever."""
    lock = beside(path, "lock")
    with suppress(OSError, portalocker.LockException):
        if lock.stat().st_size:
            with FileIO(lock) as file:
                return not _take(file, lock, portalocker.LOCK_SH)
    return False


class WriterLock:
    """The right to change or replace a file, which one instance has at a time."""

    def __init__(self, path: Path, doing: str, patience: float | None = None) -> None:
        """Raises a `BusyError`, or an OSError whose `strerror` says why it cannot be had at all."""
        self._guarded, self._path = path, beside(path, "lock")
        with _Wait(path, patience) as wait:
            while not (file := self._try(wait)):
                wait.pause()
        self._file = file
        self._note = HolderNote(path, doing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._note.close()
        self._release(self._file)

    def open_alone(self) -> FileIO:
        """The file, once its readers have left. A byte in `FILE-lock` asks new ones to wait."""
        with _Wait(self._guarded, own=self._note) as wait:
            try:
                while not (file := _try_file(self._guarded, exclusive=True)):
                    self._ask_for_precedence(wait.seconds < PRECEDENCE)
                    wait.pause()
            finally:
                self._ask_for_precedence(False)
        return file

    def replace_by(self, new: Path) -> None:
        """Windows refuses while any program has the file open, as a reader who waits may."""
        with _Wait(self._guarded, own=self._note) as wait:
            while True:
                try:
                    new.replace(self._guarded)
                    return
                except PermissionError:
                    if sys.platform != "win32":
                        raise
                wait.pause()

    def _ask_for_precedence(self, asking: bool) -> None:
        with suppress(OSError):
            self._file.truncate(int(asking))

    def _try(self, wait: _Wait) -> FileIO | None:
        try:
            file = FileIO(self._path, "x", opener=opener_like(self._guarded))
        except FileExistsError:
            try:
                file = FileIO(self._path, "r+", opener=_not_through_links)
            except FileNotFoundError:
                return None
            except PermissionError:
                # Its maker is about to open it to the group, or was killed before doing so.
                if wait.seconds > NOTICED and not holders(self._guarded):
                    self._path.unlink(missing_ok=True)
                return None
        except OSError as error:
            why = f"its folder cannot be written to ({error.strerror})"
            raise OSError(error.errno, why) from error
        try:
            if _take(file, self._path, portalocker.LOCK_EX):
                return file
        except portalocker.LockException as error:
            self._release(file)
            raise OSError(0, CANNOT_LOCK) from error
        file.close()
        return None

    def _release(self, file: FileIO) -> None:
        # Remove the file while it is still ours. Windows only removes one that no one has open.
        if sys.platform == "win32":
            file.close()
        with suppress(OSError):
            self._path.unlink()
        file.close()


def _not_through_links(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))


def _take(file: FileIO, path: Path, mode: portalocker.LockFlags) -> bool:
    """A lock is worthless on a file that was removed or replaced while we were getting it."""
    try:
        portalocker.lock(file, mode | portalocker.LOCK_NB)
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except (portalocker.AlreadyLocked, FileNotFoundError):
        return False
