"""The one way in which an HDF5 file is read and changed."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import deepcopy
from io import FileIO, IOBase
from pathlib import Path
from typing import Any, Generic, NamedTuple

import h5py

from canthus.errors import GalleryError
from canthus.progress import Progress, Workflow, finish
from canthus.storage import journal
from canthus.storage.access import writable
from canthus.storage.creation import replacing
from canthus.storage.damage import failing_to, hdf5_errors
from canthus.storage.drafts import beside, discard_draft, real_path, wipe
from canthus.storage.encrypted_pages import key_block
from canthus.storage.file_format import STRUCTURE, Contents, FileFormat, version_of
from canthus.storage.header import FileHeader
from canthus.storage.keys import FileKey, Passphrase, Protection
from canthus.storage.lock_holders import HolderNote, holders
from canthus.storage.locks import BusyError, WriterLock, open_to_read
from canthus.storage.migration import Migration
from canthus.storage.pages import Pages
from canthus.storage.passphrases import PassphraseError
from canthus.storage.snapshot import NewFile, Snapshot

COPY_STEP = 1 << 22


class _OpenSnapshot(NamedTuple):
    stamp: object
    snapshot: Snapshot
    root: h5py.File
    contents: Any


class JournalledFile(Generic[Contents]):
    """Any thread may use it, and any number of instances may read and change one file.

    One that cannot be written to opens read-only, with the reason.

    Args:
        passphrase: for a protected file. Without one, the environment or a prompt is asked.
        migration: a file of an older version is read as it is, and a copy of it goes through this
            before its first change.
    """

    def __init__(
        self,
        path: Path,
        file_format: FileFormat[Contents],
        *,
        read_only: bool = False,
        passphrase: Passphrase = None,
        migration: Migration[Contents] | None = None,
    ) -> None:
        self.path = real_path(path)  # so that every name of it leads to one lock and one journal
        self.format = file_format
        self._migration = migration
        self._journal = beside(self.path, "journal")
        self._turn = threading.RLock()
        self._lock: WriterLock | None = None
        self._view: _OpenSnapshot | None = None  # kept between reads
        self._in_use: Contents | None = None
        self._closed = False
        self._generation = b""
        self.others_commits = 0  # it rises whenever a read finds that someone else has written
        with self._disk() as disk:
            block = key_block(disk) if FileHeader.read(disk).protected else None
        unwritable = self._tidy_up() if not read_only or self._is_untidy() else None
        self.read_only = "it was opened for reading" if read_only else unwritable
        # With no lock held, since someone may be typing the passphrase.
        self._key = FileKey.unlock(block, self.path, passphrase) if block else None
        with self.reading():
            _OPEN.add(self)

    @property
    def protection(self) -> Protection | None:
        """As it was at the last read."""
        return self._key.protection if self._key else None

    @property
    def version(self) -> int:
        with self.reading():
            assert self._view
            return version_of(self._view.root)

    @contextmanager
    def reading(self, doing: str = "") -> Iterator[Contents]:
        """The last committed state, which stays as it is for the length of the block.

        Args:
            doing: for a long read, as "checking it", so that writers know for whom they wait.
        """
        with self._turn:
            if self._in_use is not None:
                yield self._in_use
                return
            if os.path.lexists(self._journal) and not self._lock:
                self._tidy_up()  # where that is not allowed, its pages are laid over the file
            with ExitStack() as stack:
                disk = stack.enter_context(self._disk())
                if doing:
                    stack.enter_context(closing(HolderNote(self.path, doing)))
                yield stack.enter_context(self._using(self._look(disk)))

    @contextmanager
    def alone(self, doing: str = "changing it") -> Iterator[WriterLock]:
        """No other instance changes the file during the block, so what was read stays true."""
        with self._turn:
            self.require_writable()
            if self._in_use is not None:
                raise RuntimeError("a change cannot start inside a read or another change")
            if self._lock:
                yield self._lock
                return
            with ExitStack() as stack:
                self._require_file()
                with failing_to("change", self.path):
                    self._lock = stack.enter_context(WriterLock(self.path, doing))
                    stack.callback(setattr, self, "_lock", None)
                    self._recover(self._lock)
                yield self._lock

    @contextmanager
    def writing(self) -> Iterator[Contents]:
        """One change: on the disk when the block ends, or not made at all if the block raises."""
        with self.alone() as lock:
            if self._migration and self.version < self.format.version:
                finish(self.rewrite(self.protection, "bringing it to the new format"))
            self._forget()
            with self._disk() as disk:
                snapshot = self._snapshot(disk)
                pages = snapshot.pages
                with (
                    self.format.editing(self.path, pages) as root,
                    self._using(self.format.contents(root)) as contents,
                ):
                    untouched = deepcopy((pages.changed, pages.tail))
                    yield contents
                    contents.flush()
                    with hdf5_errors(STRUCTURE):
                        root.flush()
                    if (pages.changed, pages.tail) == untouched:  # though closing shuffles bytes
                        return
            with failing_to("change", self.path), lock.open_alone() as disk:
                if FileHeader.read(disk) != snapshot.header:
                    raise OSError(0, "another program changed it meanwhile, without its lock")
                self._generation = snapshot.commit(disk)

    def rewrite(
        self,
        protection: Protection | None,
        doing: str,
        change: Callable[[Contents], None] = lambda _: None,
    ) -> Workflow[None]:
        """Replace the file by a checked copy in the present format, with a new key or none."""
        with self.alone(doing) as lock:
            with replacing(self.path, doing, lock) as partial:
                yield from self.convert_to(partial, protection)
                with closing(JournalledFile(partial, self.format, passphrase=protection)) as copy:
                    if self._migration:
                        self._migration.run(copy)
                    with copy.writing() as contents:
                        change(contents)
                    yield from copy.verify_pages()
            self._forget()
            self._key = copy._key

    def try_change(self) -> None:
        """Find damage in what no read touches: make a change in memory, and open every page."""
        with self.reading(), self._disk() as disk:
            pages = self._snapshot(disk).pages
            with self.format.editing(self.path, pages) as root, hdf5_errors(STRUCTURE):
                root["trial"] = [0]
            finish(self.verify_pages())

    def verify_pages(self) -> Workflow[None]:
        """Those of a protected file. A plain one's have nothing to be checked against."""
        if self._key:
            yield from self._each_piece("Checking", lambda state: state.pages, len)

    def copy_to(self, target: IOBase) -> Workflow[None]:
        """Write out the last committed state, byte for byte."""
        return self._each_piece("Copying", lambda state: state.stored, target.write)

    def convert_to(self, empty: Path, protection: Protection | None) -> Workflow[None]:
        """Fill a file with the last committed state, under a new key or none."""
        verb = "Encrypting" if protection else "Decrypting" if self._key else "Copying"
        with closing(NewFile(empty, self.format.title, protection)) as file:
            yield from self._each_piece(verb, lambda state: state.pages, file.append)

    def require_writable(self) -> None:
        if self.read_only:
            raise GalleryError(f"{self.path} is read-only, because {self.read_only}.")

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._forget()

    def _each_piece(
        self, verb: str, which: Callable[[Snapshot], Pages], take: Callable[[bytes], object]
    ) -> Workflow[None]:
        with self.reading("" if self._lock else f"{verb.lower()} it"):
            assert self._view
            pages = which(self._view.snapshot)
            for start in range(0, pages.size, COPY_STEP):
                yield Progress(verb, start, pages.size)
                pages.seek(start)
                take(pages.read(min(COPY_STEP, pages.size - start)))

    def _is_untidy(self) -> bool:
        return any(os.path.lexists(beside(self.path, role)) for role in ("partial", "replaced"))

    def _tidy_up(self) -> str | None:
        """Clear what a killed writer left. Returns why the file cannot be changed, if it cannot."""
        if not writable(self.path):
            return "the file cannot be written to"
        try:
            with WriterLock(self.path, "opening it", patience=0) as lock:
                with suppress(OSError):  # a change will meet the same, and say so
                    self._recover(lock)
                    wipe(beside(self.path, "replaced"))
                    discard_draft(self.path)
                for each in (self.path, beside(self.path, "partial")):
                    holders(each)  # which removes the notes of the dead
        except BusyError:  # then all that lies about is a living writer's
            pass
        except OSError as error:
            return error.strerror
        return None

    def _recover(self, lock: WriterLock) -> None:
        if os.path.lexists(self._journal):
            with lock.open_alone() as disk:
                journal.recover(disk, self._journal)

    @contextmanager
    def _using(self, contents: Contents) -> Iterator[Contents]:
        self._in_use = contents
        try:
            yield contents
        finally:
            self._in_use = None

    def _require_file(self) -> None:
        if self._closed:
            raise GalleryError(f"{self.path} has been closed.")
        with failing_to("open", self.path):
            if self.path.is_file():
                return
            if self.path.is_dir():
                raise GalleryError(f"{self.path} is a folder, not a {self.format.noun} file.")
        raise GalleryError(f"There is no {self.format.noun} at {self.path}.")

    @contextmanager
    def _disk(self) -> Iterator[FileIO]:
        """Opened anew each time, so that a file that was replaced or removed is noticed."""
        self._require_file()
        with ExitStack() as stack:
            with failing_to("open", self.path):
                disk = stack.enter_context(open_to_read(self.path))
                if FileHeader.read(disk).plain_title != self.format.title:
                    raise GalleryError(
                        f"{self.path} is not a Canthus {self.format.noun}, or its start is"
                        " damaged. It was left as it is."
                    )
            yield disk

    def _snapshot(self, disk: FileIO) -> Snapshot:
        """Another instance may have given the file a new key since the last."""
        with failing_to("open", self.path):
            if FileHeader.read(disk).protected != bool(self._key):
                change = "is no longer protected" if self._key else "has been protected"
                raise PassphraseError(f"{self.path} {change} since it was opened. Open it again.")
            if self._key and (block := key_block(disk)) != self._key.block:
                self._key = FileKey.unlock(block, self.path, self._key.protection)
            snapshot = Snapshot(disk, self.path, self._key)
        self.others_commits += self._generation not in (b"", snapshot.header.generation)
        self._generation = snapshot.header.generation
        return snapshot

    def _look(self, disk: FileIO) -> Contents:
        status = os.fstat(disk.fileno())
        stamp = FileHeader.read(disk), status.st_size, status.st_mtime_ns, self._journal.exists()
        if self._view is None or self._view.stamp != stamp:
            self._forget()
            snapshot = self._snapshot(disk)
            with ExitStack() as stack:
                root = stack.enter_context(self.format.open(self.path, snapshot.pages))
                self._view = _OpenSnapshot(stamp, snapshot, root, self.format.contents(root))
                stack.pop_all()
        self._view.snapshot.stored.disk = disk
        contents: Contents = self._view.contents
        return contents

    def _forget(self) -> None:
        if self._view:
            self._view.root.close()
            self._view = None


_OPEN: "weakref.WeakSet[JournalledFile[Any]]" = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    """HDF5 would otherwise close them after Python has gone, calling into it."""
    for file in list(_OPEN):
        file.close()
