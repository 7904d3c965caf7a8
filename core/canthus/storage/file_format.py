"""What kind of file it is, and opening it with HDF5 on pages in memory."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import h5py

from canthus.errors import GalleryError
from canthus.storage.damage import hdf5_errors
from canthus.storage.header import USER_BLOCK
from canthus.storage.interrupts import uninterrupted
from canthus.storage.log import Log
from canthus.storage.pages import Pages

VERSION = "format_version"
STRUCTURE = "its HDF5 structure"
# HDF5 1.10 checksums its own structures. Without a chunk cache, a write touches only its own bytes.
_SETTINGS = {"libver": ("v110", "v110"), "rdcc_nbytes": 0}


def version_of(root: h5py.File) -> int:
    with hdf5_errors(STRUCTURE):
        return int(root.attrs[VERSION])


class Logged(Protocol):
    log: Log

    def flush(self) -> None: ...


Contents = TypeVar("Contents", bound=Logged)


def _add_to_log(contents: Logged, action: str, ids: Sequence[str]) -> None:
    contents.log.add(action, *ids)


@dataclass(frozen=True)
class FileFormat(Generic[Contents]):
    noun: str  # as in "not a Canthus gallery"
    version: int
    contents: Callable[[h5py.File], Contents]  # what readers and writers get to work with
    log_event: Callable[[Contents, str, Sequence[str]], None] = _add_to_log
    other_logs: Callable[[Contents], Sequence[Log]] = lambda _: ()

    @property
    def title(self) -> bytes:
        return f"Canthus {self.noun}".encode()

    def log_keys_changed(
        self, contents: Contents, action: str, ids: Sequence[str] = (), *, protected: bool
    ) -> None:
        """The logs get new keys too, or go on without."""
        for log in (contents.log, *self.other_logs(contents)):
            log.renew_key(protected)
        self.log_event(contents, action, ids)

    def create(self, pages: Pages) -> h5py.File:
        reuse = {"fs_strategy": "fsm", "fs_persist": True}  # the room of deleted datasets
        root = h5py.File(pages, "w", userblock_size=USER_BLOCK, **reuse, **_SETTINGS)
        root.attrs[VERSION] = self.version
        return root

    def open(self, path: Path, pages: Pages, mode: str = "r") -> h5py.File:
        with ExitStack() as stack, hdf5_errors(STRUCTURE):
            root = stack.enter_context(h5py.File(pages, mode, **_SETTINGS))
            version = version_of(root)
            if version > self.version:
                raise GalleryError(
                    f"{path} has format {version}, from a newer Canthus; this one reads up to"
                    f" format {self.version}. It was left as it is."
                )
            stack.pop_all()
        return root

    @contextmanager
    def editing(self, path: Path, pages: Pages) -> Iterator[h5py.File]:
        with uninterrupted():
            root = self.open(path, pages, "r+")
            try:
                yield root
            finally:
                with hdf5_errors(STRUCTURE):
                    root.close()
