"""Copies that were cut short by a kill or a power cut, which an erasure must still reach.

While a file is being copied, a note beside it says where to.
"""

import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from canthus.storage.access import opener_like
from canthus.storage.drafts import beside, discard_draft, real_path, sync, sync_folder
from canthus.storage.header import FileHeader
from canthus.storage.locks import BusyError, WriterLock

_ROLE = "copying-"


@contextmanager
def noting_copy(source: Path, target: Path) -> Iterator[None]:
    """Enter it once the target's draft exists, and leave it once that is gone."""
    note = beside(source, _ROLE + secrets.token_hex(4))
    # Where no note can be written, no journal can be either, and so nothing is erased from here.
    with suppress(OSError), open(note, "xb", opener=opener_like(source)) as file:
        file.write(os.fsencode(real_path(target)))
        file.flush()
        sync(file.fileno())
        sync_folder(note.parent)
    try:
        yield
    finally:
        with suppress(OSError):
            note.unlink()


def discard_unfinished(source: Path, title: bytes) -> list[Path]:
    """Overwrite and remove the unfinished copies of a file. Returns those that are out of reach."""
    left = []
    for note in source.parent.glob(f"{glob.escape(source.name)}-{_ROLE}{'[0-9a-f]' * 8}"):
        target = note
        try:
            target = Path(os.fsdecode(note.read_bytes()))
            if target.is_absolute():
                _discard(target, title)
            note.unlink(missing_ok=True)
        except (OSError, BusyError):
            left.append(note if target == note else beside(target, "partial"))
    return left


def _discard(target: Path, title: bytes) -> None:
    target.parent.stat()  # its drive may have been taken out
    partial = beside(target, "partial")
    if not os.path.lexists(partial):
        return
    with WriterLock(target, "removing an unfinished copy", patience=0):  # a running copy holds it
        with partial.open("rb", buffering=0) as file:
            found = FileHeader.read(file).plain_title
        if found == title or not found.strip():  # one that was just begun has no title
            discard_draft(target)
