"""A file's last committed state as HDF5 sees it, whether the file is plain or protected."""

from io import FileIO
from pathlib import Path

from canthus.storage import journal
from canthus.storage.damage import DamageError, failing_to
from canthus.storage.drafts import beside
from canthus.storage.encrypted_pages import EncryptedPages, key_block
from canthus.storage.header import FileHeader, new_generation, protected_title
from canthus.storage.keys import FileKey, Passphrase, Protection
from canthus.storage.locks import open_to_read
from canthus.storage.pages import PAGE, Pages


def protection_of(path: Path, passphrase: Passphrase) -> Protection | None:
    """A file's keys, which can be read even where its pages are damaged. None for a plain one."""
    with failing_to("open", path), open_to_read(path) as disk:
        block = key_block(disk) if FileHeader.read(disk).protected else None
    return FileKey.unlock(block, path, passphrase).protection if block else None


class Snapshot:
    """`stored` has the bytes of the disk, and `pages` the plain ones. Only `commit` writes."""

    def __init__(self, disk: FileIO, path: Path, key: FileKey | None) -> None:
        self._journal = beside(path, "journal")
        self.pages = self.stored = journal.last_committed(disk, self._journal)
        self.header = FileHeader.read(self.stored)
        if not self.header.whole:
            raise DamageError(f"a change was cut short, and {path.name}-journal is missing")
        self._encrypted = EncryptedPages(self.stored, key) if key else None
        if self._encrypted:
            self._encrypted.load()
            self.pages = Pages(self._encrypted, self._encrypted.count * PAGE)

    def commit(self, disk: FileIO) -> bytes:
        """What was written to `pages`. Returns the new generation."""
        self.stored.disk, generation = disk, new_generation()
        if self._encrypted:
            self._encrypted.put_changes(self.pages)
            self._encrypted.seal(self.header.title, generation)
        journal.commit(disk, self.stored, self._journal, generation)  # which sees no plain page
        return generation


class NewFile:
    """Takes the plain bytes of a whole file, and writes them as `protection` asks."""

    def __init__(self, path: Path, title: bytes, protection: Protection | None) -> None:
        self._file, self._title = path.open("r+b"), title
        self._encrypted = protection and EncryptedPages(self._file, FileKey.new(protection))
        self._seal()  # so that an unfinished copy can be told for what it is

    def append(self, data: bytes | bytearray) -> None:
        """Only the last piece may end inside a page."""
        if self._encrypted:
            self._encrypted.put(self._encrypted.following(data))
        else:
            self._file.write(data)

    def close(self) -> None:
        with self._file:
            self._seal()

    def _seal(self) -> None:
        if self._encrypted:
            self._encrypted.seal(protected_title(self._title), new_generation())
