"""Locks between instances. The system releases them when their process dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

import portalocker

from canthus.errors import GalleryError
from canthus.storage.drafts import beside, private

PATIENCE = 30.0  # seconds
PAUSE = 0.003


@contextmanager
def locked(path: Path, *, exclusive: bool) -> Iterator[FileIO]:
    """The open file, shared among readers or one writer's alone.

    Where nothing can be locked there are no writers, so a reader goes on without.
    """
    mode = portalocker.LOCK_EX if exclusive else portalocker.LOCK_SH
    deadline = time.monotonic() + PATIENCE
    while True:
        with FileIO(path, "r+" if exclusive else "r") as file:
            try:
                portalocker.lock(file, mode | portalocker.LOCK_NB)
            except portalocker.AlreadyLocked:
                pass
            except portalocker.LockException as error:
                if exclusive:
                    raise OSError(0, "its file system cannot lock files") from error
                yield file
                return
            else:
                if _still_named(file, path):
                    yield file
                    return
        if time.monotonic() > deadline:
            raise GalleryError(f"{path} is busy in another program. Try again when that is done.")
        time.sleep(PAUSE)


class WriterLock:
    """The right to change a file, which one instance has at a time."""

    def __init__(self, path: Path) -> None:
        """Raises an OSError whose `strerror` says why this instance cannot have it."""
        self._path = beside(path, "lock")
        while True:
            try:
                self._file = FileIO(self._path, "a", opener=private)
            except OSError as error:
                why = f"its folder cannot be written to ({error.strerror})"
                raise OSError(error.errno, why) from error
            try:
                portalocker.lock(self._file, portalocker.LOCK_EX | portalocker.LOCK_NB)
            except portalocker.AlreadyLocked as error:
                self._file.close()
                raise OSError(0, "it is open in another Canthus window or command") from error
            except portalocker.LockException as error:
                self.release()
                raise OSError(0, "its file system cannot lock files") from error
            if _still_named(self._file, self._path):
                return
            self._file.close()

    def release(self) -> None:
        # Remove the file while it is still ours. Windows only removes one that no one has open.
        if sys.platform == "win32":
            self._file.close()
        with suppress(OSError):
            self._path.unlink()
        self._file.close()


def _still_named(file: FileIO, path: Path) -> bool:
    """A lock is worthless on a file that was removed or replaced while we were getting it."""
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False
