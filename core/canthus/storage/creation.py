"""Putting a whole file in place, under the lock that its writers take."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from io import FileIO
from pathlib import Path
from typing import Any

import h5py

from canthus.errors import GalleryError
from canthus.storage import journal
from canthus.storage.access import opener_like, writable
from canthus.storage.damage import failing_to
from canthus.storage.drafts import beside, draft, overwrite, real_path, sync_folder, wipe
from canthus.storage.file_format import FileFormat
from canthus.storage.header import FileHeader, new_generation
from canthus.storage.interrupts import uninterrupted
from canthus.storage.keys import Protection
from canthus.storage.locks import WriterLock
from canthus.storage.pages import Pages
from canthus.storage.snapshot import NewFile


class AlreadyThereError(GalleryError):
    """A new file would replace one. Another writer may have made it a moment ago."""


@contextmanager
def creating(
    path: Path, file_format: FileFormat[Any], protection: Protection | None = None
) -> Iterator[h5py.File]:
    """A new file, made in memory, that appears at `path` when the block ends."""
    with replacing(path, "creating it") as new, FileIO(new) as empty:
        if path.exists():
            raise AlreadyThereError(f"{path} already exists. Choose another name.")
        pages = Pages(empty, 0)
        with uninterrupted(), file_format.create(pages) as root:
            yield root
            if protection:
                contents = file_format.contents(root)
                file_format.log_keys_changed(contents, "protect", protected=True)
                contents.flush()
        FileHeader(file_format.title, new_generation()).write(pages)
        with closing(NewFile(new, file_format.title, protection)) as file:
            file.append(pages.tail)


@contextmanager
def replacing(path: Path, doing: str, held: WriterLock | None = None) -> Iterator[Path]:
    """A draft of the file at `path`, which no one can change meanwhile.

    It takes over who may open the old file, whose bytes are then overwritten.
    """
    path = real_path(path)
    with failing_to("write", path), ExitStack() as stack:
        if path.is_dir():
            raise OSError(0, "it is a folder, so name a file in it")
        if not path.parent.is_dir():
            raise OSError(0, "its folder does not exist")
        lock = held or stack.enter_context(WriterLock(path, doing))
        with draft(path, partial(_swap, lock), opener_like(path)) as new:
            yield new
        journal.discard(beside(path, "journal"))


def _swap(lock: WriterLock, new: Path, path: Path) -> None:
    """No later erasure would reach the old bytes. A second name lets the next open finish this."""
    if not writable(path):  # which it also is not if it is absent
        new.replace(path)
        return
    replaced = beside(path, "replaced")
    wipe(replaced)
    try:
        with lock.open_alone() as old:
            with suppress(OSError):  # not every file system has links
                os.link(path, replaced)
            if sys.platform == "win32":  # where an open file cannot be replaced
                old.close()
            lock.replace_by(new)
            sync_folder(path.parent)
            if not old.closed and not os.fstat(old.fileno()).st_nlink:
                with suppress(OSError):
                    overwrite(old)
    finally:
        wipe(replaced)
