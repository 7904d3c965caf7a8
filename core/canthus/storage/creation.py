"""Putting a whole file in place, under the lock that its writer would hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from canthus.errors import GalleryError
from canthus.storage import journal
from canthus.storage.damage import failing_to
from canthus.storage.drafts import beside, draft, real_path
from canthus.storage.file_format import FileFormat
from canthus.storage.header import FileHeader, new_generation
from canthus.storage.interrupts import uninterrupted
from canthus.storage.locks import WriterLock
from canthus.storage.pages import Pages


@contextmanager
def creating(path: Path, file_format: FileFormat[Any]) -> Iterator[h5py.File]:
    """A new file, made in memory, that appears at `path` when the block ends."""
    with replacing(path) as partial, partial.open("r+b", buffering=0) as disk:
        if path.exists():
            raise GalleryError(f"{path} already exists. Choose another name.")
        pages = Pages(disk, 0)
        with uninterrupted(), file_format.create(pages) as root:
            yield root
        FileHeader(file_format.title, new_generation()).write(pages)
        partial.write_bytes(pages.tail)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft of the file at `path`, which no instance may have open for writing meanwhile."""
    path = real_path(path)
    with failing_to("write", path):
        if path.is_dir():
            raise OSError(0, "it is a folder, so name a file in it")
        if not path.parent.is_dir():
            raise OSError(0, "its folder does not exist")
        lock = WriterLock(path)
        try:
            with draft(path) as partial:
                yield partial
            journal.discard(beside(path, "journal"))
        finally:
            lock.release()
