"""New files: private to their owner, and in place either whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import TypeAlias

if sys.platform == "win32":
    from canthus.storage import windows

Opener: TypeAlias = Callable[[str | Path, int], int]

_BLOCK = 1 << 20


def beside(path: Path, role: str) -> Path:
    return Path(f"{path}-{role}")


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for opening the file to report."""
    return Path(os.path.realpath(path))


def private(path: str | Path, flags: int) -> int:
    """An opener for the mode "x", which creates files for their owner only."""
    if sys.platform == "win32":
        return windows.create(path)
    return os.open(path, flags, 0o600)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Shares refuse the call, and their server sees to it."""
    try:
        if sys.platform == "win32":
            descriptor = windows.open_folder(folder)
        else:
            descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL and sys.platform != "win32":  # which has no code for it
            raise


def sync(descriptor: int) -> None:
    """Return once the file's bytes are on the disk itself."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # shares do not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def draft(
    path: Path, rename: Callable[[Path, Path], object] = os.replace, opener: Opener = private
) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` if the block succeeds."""
    partial = beside(path, "partial")
    discard_draft(path)
    try:
        open(partial, "xb", opener=opener).close()
        yield partial
        with partial.open("r+b") as file:
            sync(file.fileno())
        rename(partial, path)
        sync_folder(path.parent)
    finally:
        discard_draft(path)


def discard_draft(path: Path) -> None:
    """Overwrite and remove what is left of a draft of `path`, with its own journal and drafts."""
    partial = beside(path, "partial")
    if not os.path.lexists(partial):
        return
    discard_draft(partial)
    for file in (*(beside(partial, role) for role in ("journal", "lock", "replaced")), partial):
        wipe(file)


def wipe(file: Path) -> None:
    """Overwrite and remove it, if it is there."""
    with suppress(OSError):  # as on a full disk, where removing it is all that can be done
        status = file.lstat()
        if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:  # a link's bytes are not ours
            with FileIO(file, "r+") as opened:
                overwrite(opened)
    file.unlink(missing_ok=True)


def overwrite(file: FileIO) -> None:
    """Removing a file alone leaves its bytes on the disk."""
    size = os.fstat(file.fileno()).st_size
    file.seek(0)
    while file.tell() < size:
        file.write(bytes(min(_BLOCK, size - file.tell())))
    sync(file.fileno())
