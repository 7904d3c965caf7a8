"""The one way in which HDF5 files are created, read and changed."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, Generic, Protocol, TypeVar

import h5py

from canthus.errors import GalleryError
from canthus.progress import Progress, Workflow
from canthus.storage import journal
from canthus.storage.damage import DamageError, hdf5_errors
from canthus.storage.drafts import beside, draft
from canthus.storage.header import USER_BLOCK, Header, new_generation
from canthus.storage.locks import WriterLock, locked
from canthus.storage.pages import Pages

COPY_STEP = 1 << 22


class Flushable(Protocol):
    def flush(self) -> None: ...


Contents = TypeVar("Contents", bound=Flushable)


@dataclass(frozen=True)
class Format(Generic[Contents]):
    noun: str  # as in "not a Canthus gallery"
    version: int
    contents: Callable[[h5py.File], Contents]  # what readers and writers get to work with

    @property
    def title(self) -> bytes:
        return f"Canthus {self.noun}".encode()


class JournalledFile(Generic[Contents]):
    """Any thread may use it. One that cannot be written to opens read-only, with the reason."""

    def __init__(self, path: Path, form: Format[Contents], *, read_only: bool = False) -> None:
        self.path = path.resolve()  # so that every name of it leads to one lock and one journal
        self.read_only = "it was opened for reading" if read_only else None
        self._form = form
        self._journal = beside(self.path, "journal")
        self._turn = threading.RLock()
        self._writer: WriterLock | None = None
        self._view: tuple[object, Pages, h5py.File, Contents] | None = None  # kept between reads
        self._in_use: Contents | None = None
        self._closed = False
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
            if self._journal.exists():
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
            self._forget()
            with self._disk(exclusive=True) as disk:
                with failing_to("change", self.path):
                    journal.recover(disk, self._journal)
                    pages = journal.last_committed(disk, self._journal)
                with (
                    self._open_hdf5(pages, "r+") as root,
                    self._using(self._form.contents(root)) as contents,
                ):
                    yield contents
                    contents.flush()
                with failing_to("change", self.path):
                    journal.commit(pages, self._journal)

    def copy_to(self, target: BinaryIO) -> Workflow[None]:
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

    def _become_writer(self) -> None:
        try:
            if not os.access(self.path, os.W_OK):
                raise OSError(0, "the file cannot be written to")
            self._writer = WriterLock(self.path)
            # A restore that was cut short left this, and an erasure would not reach it.
            beside(self.path, "partial").unlink(missing_ok=True)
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
    def _disk(self, *, exclusive: bool) -> Iterator[BinaryIO]:
        """Opened anew each time, so that a file that was replaced or removed is noticed."""
        if self._closed:
            raise GalleryError(f"{self.path} has been closed.")
        with ExitStack() as stack:
            with failing_to("open", self.path):
                if not self.path.is_file():
                    raise GalleryError(f"There is no {self._form.noun} at {self.path}.")
                disk = stack.enter_context(locked(self.path, exclusive=exclusive))
                if Header.read(disk).title != self._form.title:
                    raise GalleryError(
                        f"{self.path} is not a Canthus {self._form.noun}, or its start is damaged."
                        " It was left as it is."
                    )
            yield disk

    def _look(self, disk: BinaryIO) -> Contents:
        status = os.fstat(disk.fileno())
        stamp = Header.read(disk), status.st_size, status.st_mtime_ns, self._journal.exists()
        if self._view is None or self._view[0] != stamp:
            self._forget()
            with failing_to("open", self.path):
                pages = journal.last_committed(disk, self._journal)
            with ExitStack() as stack:
                root = stack.enter_context(self._open_hdf5(pages, "r"))
                self._view = stamp, pages, root, self._form.contents(root)
                stack.pop_all()
        _, pages, _, contents = self._view
        pages.disk = disk
        return contents

    def _forget(self) -> None:
        if self._view:
            self._view[2].close()
            self._view = None

    def _open_hdf5(self, pages: Pages, mode: str) -> h5py.File:
        if not Header.read(pages).whole:  # type: ignore[arg-type]
            raise DamageError(f"a change was cut short, and {self._journal.name} is missing")
        with ExitStack() as stack, hdf5_errors("its HDF5 structure"):
            root = stack.enter_context(h5py.File(pages, mode, **_SETTINGS))
            version = int(root.attrs["format_version"])
            if version > self._form.version:
                raise GalleryError(
                    f"{self.path} has format {version}, from a newer Canthus; this one reads up to"
                    f" format {self._form.version}. It was left as it is."
                )
            stack.pop_all()
        return root


# HDF5 1.10 checksums its own structures. Without a chunk cache, a write touches only its own bytes.
_SETTINGS = {"libver": ("v110", "v110"), "rdcc_nbytes": 0}


@contextmanager
def creating(path: Path, form: Format[Contents]) -> Iterator[h5py.File]:
    """A new file, made in memory, that appears at `path` when the block ends."""
    with replacing(path) as partial, partial.open("r+b") as disk:
        if path.exists():
            raise GalleryError(f"{path} already exists. Choose another name.")
        pages = Pages(disk, 0)
        with h5py.File(pages, "w", userblock_size=USER_BLOCK, **_SETTINGS) as root:
            root.attrs["format_version"] = form.version
            yield root
        disk.write(pages.tail)
        Header(form.title, new_generation()).write(disk)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft of the file at `path`, which no instance may have open for writing meanwhile."""
    path = path.resolve()
    with failing_to("write", path):
        lock = WriterLock(path)
        try:
            with draft(path) as partial:
                yield partial
            journal.discard(beside(path, "journal"))
        finally:
            lock.release()


@contextmanager
def failing_to(verb: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GalleryError(f"Could not {verb} {path}: {error.strerror or error}.") from error


_OPEN: "weakref.WeakSet[JournalledFile[Any]]" = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """HDF5 would otherwise close them after Python has gone, calling into it."""
    for file in list(_OPEN):
        file.close()
