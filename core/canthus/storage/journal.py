"""Committing pages so that, whatever stops the work, the file has all of them or none.

The old pages go to a journal beside the file, then the new pages go to the file, then the journal
is wiped, with a sync after each step. The change takes effect once the journal no longer verifies.
"""

import hashlib
import os
import stat
import struct
from contextlib import suppress
from io import FileIO
from pathlib import Path

from canthus.storage.access import opener_like
from canthus.storage.drafts import overwrite, sync, sync_folder
from canthus.storage.header import FileHeader
from canthus.storage.pages import PAGE, Pages

MAGIC = b"Canthus journal1"
_START = struct.Struct("<16s32s32sQ")  # magic, the generations before and after, the size before
_PAGE = struct.Struct("<QI")  # offset, length
_DIGEST = hashlib.sha256().digest_size


def commit(disk: FileIO, pages: Pages, journal: Path, generation: bytes) -> None:
    """`pages` lie over `disk`, and `generation` names the state that they make."""
    old = {offset: pages.on_disk(offset) for offset in sorted({0, *pages.changed})}
    changed = [offset for offset, page in old.items() if pages.changed.get(offset, page) != page]
    before = FileHeader.read(disk)
    after = before._replace(generation=generation)
    after._replace(whole=False).write(pages)
    offsets = sorted({0, *changed})
    record = b"".join(
        [_START.pack(MAGIC, before.generation, after.generation, pages.size)]
        + [_PAGE.pack(offset, len(old[offset])) + old[offset] for offset in offsets]
    )
    try:
        with FileIO(journal, "x", opener=opener_like(Path(disk.name))) as file:
            _write(file, 0, record + hashlib.sha256(record).digest())
            sync(file.fileno())
        sync_folder(journal.parent)
        for offset in offsets:
            _write(disk, offset, pages.changed[offset])
        _write(disk, pages.size, pages.tail)
        after.write(disk)
        sync(disk.fileno())
    except BaseException:
        with suppress(OSError):  # then whoever opens the file next will do it
            recover(disk, journal)
        raise
    discard(journal)


def last_committed(disk: FileIO, journal: Path) -> Pages:
    """The file as it would be after `recover`. Nothing is written."""
    pages = Pages(disk, os.fstat(disk.fileno()).st_size)
    try:
        content = journal.read_bytes() if journal.stat().st_size else b""  # see `discard`
    except FileNotFoundError:
        return pages
    if undo := _parse(content, FileHeader.read(disk).generation, pages.size):
        pages.size, pages.changed = undo
    return pages


def _parse(content: bytes, generation: bytes, size: int) -> tuple[int, dict[int, bytearray]] | None:
    """The size and pages to go back to. None unless a commit to this very file wrote them."""
    record, digest = content[:-_DIGEST], content[-_DIGEST:]
    if len(record) < _START.size or hashlib.sha256(record).digest() != digest:
        return None
    magic, before, after, old_size = _START.unpack_from(record)
    if magic != MAGIC or generation not in (before, after) or old_size > size:
        return None
    changed, position = {}, _START.size
    while position + _PAGE.size <= len(record):
        offset, length = _PAGE.unpack_from(record, position)
        position += _PAGE.size + length
        if offset % PAGE or not 0 < length == min(PAGE, old_size - offset):
            return None
        changed[offset] = bytearray(record[position - length : position])
    return (old_size, changed) if position == len(record) and 0 in changed else None


def recover(disk: FileIO, journal: Path) -> None:
    """Undo the commit that a journal was left by, if any. It is safe to interrupt."""
    pages = last_committed(disk, journal)
    if pages.changed:
        disk.truncate(pages.size)  # first, to free space on a full disk
        for offset in sorted(pages.changed, reverse=True):  # the header last
            if pages.on_disk(offset) != pages.changed[offset]:
                _write(disk, offset, pages.changed[offset])
        sync(disk.fileno())
    discard(journal)


def discard(journal: Path) -> None:
    """Old pages hold personal data, so they are overwritten."""
    if not journal.exists():
        return
    status = journal.lstat()
    # An empty one may still be private to a writer who was killed. A link's bytes are not ours.
    if status.st_size and stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
        with journal.open("r+b", buffering=0) as file:
            overwrite(file)
    journal.unlink()


def _write(file: FileIO, offset: int, data: bytes | bytearray) -> None:
    """An unbuffered write may take only a part."""
    file.seek(offset)
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]
