"""New files: private to their owner, and in place either whole or not at all."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def beside(path: Path, role: str) -> Path:
    return Path(f"{path}-{role}")


def real_path(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for opening the file to report."""
    return Path(os.path.realpath(path))


def private(path: str | Path, flags: int) -> int:
    """An opener for `open` that creates files for their owner only."""
    return os.open(path, flags, 0o600)


def sync_folder(folder: Path) -> None:
    """Make the names in a folder durable. Windows has no call for it."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno != errno.EINVAL:  # as from shares, whose server sees to it
                raise
        finally:
            os.close(descriptor)


def sync(descriptor: int) -> None:
    """Return once the file's bytes are on the disk itself."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # shares do not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


@contextmanager
def draft(path: Path) -> Iterator[Path]:
    """An empty file to fill, which takes the place of `path` if the block succeeds."""
    partial = beside(path, "partial")
    partial.unlink(missing_ok=True)
    try:
        with open(partial, "xb", opener=private) as file:
            yield partial
            sync(file.fileno())
        partial.replace(path)
        sync_folder(path.parent)
    finally:
        partial.unlink(missing_ok=True)
