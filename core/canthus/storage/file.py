"""The one way in which an HDF5 file is read and changed."""

import atexit
import os
import shutil
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from io import FileIO, IOBase
from pathlib import Path
from typing import Any, Generic

import h5py

from canthus.errors import GalleryError
from canthus.progress import Progress, Workflow, finish
from canthus.storage import journal
from canthus.storage.damage import failing_to, hdf5_errors
from canthus.storage.drafts import beside, discard_draft, draft, overwrite, real_path
from canthus.storage.file_format import STRUCTURE, Contents, FileFormat, version_of
from canthus.storage.header import FileHeader
from canthus.storage.locks import WriterLock, locked
from canthus.storage.pages import Pages

COPY_STEP = 1 << 22


class JournalledFile(Generic[Contents]):
    """Any thread may use it. One that cannot be written to opens read-only, with the reason.

    Args:
        migrate: brings the file at a path to the form's version, and raises if the result is not
            sound. A file of an older version is read as it is, and a copy of it goes through this
            before its first change.
    """

    def __init__(
        self,
        path: Path,
        file_format: FileFormat[Contents],
        *,
        read_only: bool = False,
        migrate: Callable[[Path], None] | None = None,
    ) -> None:
        self.path = real_path(path)  # so that every name of it leads to one lock and one journal
        self.read_only = "it was opened for reading" if read_only else None
        self._format = file_format
        self._journal = beside(self.path, "journal")
        self._turn = threading.RLock()
        self._writer: WriterLock | None = None
        self._view: tuple[object, Pages, h5py.File, Contents] | None = None  # kept between reads
        self._in_use: Contents | None = None
        self._closed = False
        self._migrate = migrate  # until the file is known to need none
        with self.reading():
            _OPEN.add(self)
        if not read_only:
            self._become_writer()

    @contextmanager
    def reading(self) -> Iterator[Contents]:
        """The last committed state, which stays as it is for the length of the block."""
        with self._turn:
            if self._in_use is not None:
                yield self._in_use
                return
            if os.path.lexists(self._journal):  # if it is out of reach, opening will say why
                # Where that is not allowed, the journal's pages are laid over the file instead.
                with suppress(GalleryError), self._disk(exclusive=True) as disk, suppress(OSError):
                    journal.recover(disk, self._journal)
            with self._disk(exclusive=False) as disk, self._using(self._look(disk)) as contents:
                yield contents

    @contextmanager
    def writing(self) -> Iterator[Contents]:
        """One change: on the disk when the block ends, or not made at all if the block raises."""
        with self._turn:
            self.require_writable()
            if self._in_use is not None:
                raise RuntimeError("a change cannot start inside a read or another change")
            if self._migrate:
                self._bring_up_to_date(self._migrate)
                self._migrate = None
            self._forget()
            with self._disk(exclusive=True) as disk:
                with failing_to("change", self.path):
                    journal.recover(disk, self._journal)
                    pages = journal.last_committed(disk, self._journal)
                with (
                    self._format.editing(self.path, pages) as root,
                    self._using(self._format.contents(root)) as contents,
                ):
                    untouched = deepcopy((pages.changed, pages.tail))
                    yield contents
                    contents.flush()
                    with hdf5_errors(STRUCTURE):
                        root.flush()
                    if (pages.changed, pages.tail) == untouched:  # though closing shuffles bytes
                        return
                with failing_to("change", self.path):
                    journal.commit(pages, self._journal)

    def try_change(self) -> None:
        """Make a change in memory alone, to find damage in what only a change has to read."""
        with self.reading(), self._disk(exclusive=False) as disk:
            pages = journal.last_committed(disk, self._journal)
            with self._format.editing(self.path, pages) as root, hdf5_errors(STRUCTURE):
                root["trial"] = [0]

    def copy_to(self, target: IOBase) -> Workflow[None]:
        """Write out the last committed state, byte for byte."""
        with self.reading():
            assert self._view
            pages = self._view[1]
            for start in range(0, pages.size, COPY_STEP):
                yield Progress("Copying", start, pages.size)
                pages.seek(start)
                target.write(pages.read(min(COPY_STEP, pages.size - start)))

    def require_writable(self) -> None:
        if self.read_only:
            raise GalleryError(f"{self.path} is read-only, because {self.read_only}.")

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._forget()
            if self._writer:
                self._writer.release()
                self._writer = None

    def _bring_up_to_date(self, migrate: Callable[[Path], None]) -> None:
        with self.reading():
            assert self._view
            if version_of(self._view[2]) == self._format.version:
                return
        with failing_to("make a copy in the new format of", self.path), ExitStack() as stack:
            with draft(self.path) as partial:
                with partial.open("wb") as file:
                    finish(self.copy_to(file))
                migrate(partial)
                if sys.platform == "win32":  # where an open file cannot be replaced
                    return
                with suppress(OSError):  # whoever could read it still can
                    os.chown(partial, -1, self.path.stat().st_gid)
                    shutil.copymode(self.path, partial)
                old = stack.enter_context(self._disk(exclusive=True))
            if not os.fstat(old.fileno()).st_nlink:  # no later erasure would reach these bytes
                with suppress(OSError):
                    overwrite(old)

    def _become_writer(self) -> None:
        try:
            if not os.access(self.path, os.W_OK):
                raise OSError(0, "the file cannot be written to")
            self._writer = WriterLock(self.path)
            discard_draft(self.path)  # of a restore or a migration that was cut short
        except OSError as error:
            self.read_only = error.strerror

    @contextmanager
    def _using(self, contents: Contents) -> Iterator[Contents]:
        self._in_use = contents
        try:
            yield contents
        finally:
            self._in_use = None

    @contextmanager
    def _disk(self, *, exclusive: bool) -> Iterator[FileIO]:
        """Opened anew each time, so that a file that was replaced or removed is noticed."""
        if self._closed:
            raise GalleryError(f"{self.path} has been closed.")
        with ExitStack() as stack:
            with failing_to("open", self.path):
                if self.path.is_dir():
                    raise GalleryError(f"{self.path} is a folder, not a {self._format.noun} file.")
                if not self.path.is_file():
                    raise GalleryError(f"There is no {self._format.noun} at {self.path}.")
                disk = stack.enter_context(locked(self.path, exclusive=exclusive))
                if FileHeader.read(disk).title != self._format.title:
                    raise GalleryError(
                        f"{self.path} is not a Canthus {self._format.noun}, or its start is"
                        " damaged. It was left as it is."
                    )
            yield disk

    def _look(self, disk: FileIO) -> Contents:
        status = os.fstat(disk.fileno())
        stamp = FileHeader.read(disk), status.st_size, status.st_mtime_ns, self._journal.exists()
        if self._view is None or self._view[0] != stamp:
            self._forget()
            with failing_to("open", self.path):
                pages = journal.last_committed(disk, self._journal)
            with ExitStack() as stack:
                root = stack.enter_context(self._format.open(self.path, pages))
                self._view = stamp, pages, root, self._format.contents(root)
                stack.pop_all()
        _, pages, _, contents = self._view
        pages.disk = disk
        return contents

    def _forget(self) -> None:
        if self._view:
            self._view[2].close()
            self._view = None


_OPEN: "weakref.WeakSet[JournalledFile[Any]]" = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """HDF5 would otherwise close them after Python has gone, calling into it."""
    for file in list(_OPEN):
        file.close()
