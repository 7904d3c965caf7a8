"""Reading a file's bytes, within the size limit."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from canthus.errors import InputError
from canthus.media.archive import open_member, outermost

MAX_BYTES = 1_000_000_000


@contextmanager
def open_file(path: Path) -> Iterator[BufferedReader]:
    """Open a plain file, or one in an archive. A failure to read it becomes an `InputError`."""
    try:
        if not os.path.lexists(path) and outermost(path):
            with open_member(path) as member:
                yield member
            return
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path.name} is a folder, not a file.")
        if not stat.S_ISREG(mode):
            raise InputError(f"{path.name} is not an ordinary file.")
        with path.open("rb") as file:
            yield file
    except (FileNotFoundError, ValueError):  # the latter for a name that no file can have
        raise InputError(f"{path.name} does not exist.") from None
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}.") from None


def read_file(path: Path) -> bytes:
    with open_file(path) as file:
        check_bytes(file.seek(0, os.SEEK_END), path.name)
        file.seek(0)
        return file.read()


def file_sha256(path: Path) -> str:
    with open_file(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_bytes(size: int, name: str) -> None:
    if size == 0:
        raise InputError(f"{name} is empty (0 bytes).")
    if size > MAX_BYTES:
        raise InputError(f"{name} is too large: {size:,} bytes, and the limit is 1 GB.")


def read_text(path: Path) -> str:
    try:
        return read_file(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(
            f"{path.name} is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8 or .xlsx)."
        ) from None
