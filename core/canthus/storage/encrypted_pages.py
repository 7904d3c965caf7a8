"""The pages of a protected file, each under AES-256-GCM. See docs/protected-format.md.

A page's nonce and tag are kept in an index page, whose own are kept in another, up to the file's
first page. So a page opens only in its own place, and only in the state that it was written for.
"""

import hashlib
import io
import os
import struct
from collections.abc import Mapping
from typing import IO, Any

from cryptography.exceptions import InvalidTag

from canthus.storage.damage import DamageError
from canthus.storage.keys import NONCE, FileKey
from canthus.storage.pages import PAGE, Pages

LEVELS = 5  # of index pages above the data, which is level 0
_SHIFT = 7  # an index page has 128 entries
_MASK = (1 << _SHIFT) - 1
_ENTRY = PAGE >> _SHIFT  # bytes: a nonce, a tag, and zeros
_TAG = 16
_NAMES = struct.Struct("32s32s4s")  # the file's title, generation and state
_KEYS = struct.Struct("<I32s")  # the key block's length and SHA-256
_ROOT = struct.Struct(f"<Q{_ENTRY}s")  # the count of data pages, and the top index page's entry
_ROOT_AT = _NAMES.size + _KEYS.size
_ROOT_END = _ROOT_AT + NONCE + _ROOT.size + _TAG
_MOST_KEPT = 4096  # data pages that are kept decrypted
_SMALL = 4  # pages; longer reads are of values, which are seldom read twice

File = io.RawIOBase | IO[bytes]


def key_block(file: File) -> bytes:
    """It never changes, since a file with other keys is written anew."""
    length, digest = _KEYS.unpack(_read(file, _NAMES.size, _KEYS.size))
    if PAGE + length > file.seek(0, os.SEEK_END):
        raise DamageError("its keys are cut short")
    block = _read(file, PAGE, length + -length % PAGE)
    if hashlib.sha256(block).digest() != digest:
        raise DamageError("its keys have been changed")
    return block[:length]


class EncryptedPages(io.RawIOBase):
    """Reads as the plain file would. `put` and then `seal` change it."""

    def __init__(self, file: File, key: FileKey) -> None:
        """It is empty until `load` or `put`."""
        self.count = 0  # of data pages
        self.damage: DamageError | None = None  # since HDF5 can swallow what a read raises
        self._file, self._cipher, self._block = file, key.cipher, key.block
        self._padded_block = key.block + bytes(-len(key.block) % PAGE)
        self._first = 1 + len(self._padded_block) // PAGE  # the top index page's place
        self._top = bytes(_ENTRY)
        self._indexes: dict[tuple[int, int], bytes] = {}
        self._earlier_indexes = key.indexes
        self._data: dict[int, bytes] = {}
        self._position = 0

    def load(self) -> None:
        first = _read(self._file, 0, PAGE)
        nonce, sealed = first[_ROOT_AT : _ROOT_AT + NONCE], first[_ROOT_AT + NONCE : _ROOT_END]
        try:
            root = self._cipher.decrypt(nonce, sealed, first[:_ROOT_AT] + first[_ROOT_END:])
        except InvalidTag:
            raise DamageError("its first page has been changed") from None
        self.count, self._top = _ROOT.unpack(root)
        if self._file.seek(0, os.SEEK_END) != (self._place(0, self.count - 1) + 1) * PAGE:
            raise DamageError("it has been cut short or added to")

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.count * PAGE)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer).cast("B")
        number, skip = divmod(self._position, PAGE)
        length = len(view)
        self._position += length
        if skip + length <= PAGE:
            view[:] = self._page(number)[skip : skip + length]
            return length
        stop = -(-self._position // PAGE)
        if stop - number <= _SMALL:
            pages = [self._page(each) for each in range(number, stop)]
        else:
            pages = []
            while number < stop:
                end = min((number | _MASK) + 1, stop)
                pages += self._run(number, end)
                number = end
        view[:] = memoryview(b"".join(pages))[skip : skip + length]
        return length

    def put(self, pages: Mapping[int, bytes | bytearray | memoryview]) -> None:
        """Whole data pages by number. New ones must follow the last without a gap."""
        count = max(self.count, max(pages, default=-1) + 1)
        self._data.clear()
        for level in range(LEVELS):
            parents: dict[int, bytearray] = {}
            for number in sorted(pages):
                if (parent := number >> _SHIFT) not in parents:
                    exists = parent << _SHIFT * (level + 1) < self.count
                    parents[parent] = bytearray(self._index(level + 1, parent) if exists else PAGE)
                at = (number & _MASK) * _ENTRY
                parents[parent][at : at + _ENTRY] = self._write(level, number, pages[number])
            pages = parents
            self._indexes |= {(level + 1, number): bytes(p) for number, p in parents.items()}
        for number, top in pages.items():
            self._top = self._write(LEVELS, number, top)
        self.count = count

    def put_changes(self, pages: Pages) -> None:
        """Those of `pages`, which lie over this."""
        if self.damage:
            raise self.damage
        changed: dict[int, bytes | bytearray | memoryview] = {
            offset // PAGE: page
            for offset, page in pages.changed.items()
            if page != self._page(offset // PAGE)
        }
        self.put(changed | self.following(pages.tail))

    def following(self, data: bytes | bytearray) -> dict[int, memoryview]:
        """As the pages after the last, filled up with zeros."""
        view = memoryview(data + bytes(-len(data) % PAGE))
        return {self.count + at // PAGE: view[at : at + PAGE] for at in range(0, len(view), PAGE)}

    def seal(self, title: bytes, generation: bytes) -> None:
        """Write the first page, which vouches for all the others."""
        start = _NAMES.pack(title, generation, b"done")
        start += _KEYS.pack(len(self._block), hashlib.sha256(self._padded_block).digest())
        rest, nonce = bytes(PAGE - _ROOT_END), os.urandom(NONCE)
        sealed = self._cipher.encrypt(nonce, _ROOT.pack(self.count, self._top), start + rest)
        self._file.seek(0)
        self._file.write(start + nonce + sealed + rest + self._padded_block)

    def _place(self, level: int, number: int) -> int:
        """Each index page lies just before all that it covers."""
        data = number << _SHIFT * level
        indexes = (data >> 7) + (data >> 14) + (data >> 21) + (data >> 28) + LEVELS
        return self._first + data + indexes - level

    def _page(self, number: int) -> bytes:
        if (page := self._data.get(number)) is None:
            if len(self._data) >= _MOST_KEPT:
                self._data.clear()
            at = (number & _MASK) * _ENTRY
            entry = self._index(1, number >> _SHIFT)[at : at + _ENTRY]
            page = self._data[number] = self._decrypt(self._place(0, number), entry)
        return page

    def _index(self, level: int, number: int) -> bytes:
        if level > LEVELS:
            return self._top
        if (page := self._indexes.get((level, number))) is None:
            at, place = (number & _MASK) * _ENTRY, self._place(level, number)
            entry = self._index(level + 1, number >> _SHIFT)[at : at + _ENTRY]
            earlier, page = self._earlier_indexes.get(place, (b"", b""))
            if earlier != entry:
                page = self._decrypt(place, entry)
                self._earlier_indexes[place] = entry, page
            self._indexes[level, number] = page
        return page

    def _decrypt(self, place: int, entry: bytes, stored: bytes | None = None) -> bytes:
        sealed = (stored or _read(self._file, place * PAGE, PAGE)) + entry[NONCE : NONCE + _TAG]
        try:
            return self._cipher.decrypt(entry[:NONCE], sealed, place.to_bytes(8, "little"))
        except InvalidTag:
            self.damage = DamageError(f"its page {place:,} is not what was written there")
            raise self.damage from None

    def _run(self, start: int, stop: int) -> list[bytes]:
        """Data pages that lie together under one index page."""
        entries = self._index(1, start >> _SHIFT)[(start & _MASK) * _ENTRY :]
        place = self._place(0, start)
        stored = _read(self._file, place * PAGE, (stop - start) * PAGE)
        return [
            self._decrypt(
                place + n, entries[n * _ENTRY : (n + 1) * _ENTRY], stored[n * PAGE : (n + 1) * PAGE]
            )
            for n in range(stop - start)
        ]

    def _write(self, level: int, number: int, page: bytes | bytearray | memoryview) -> bytes:
        """Returns the page's entry."""
        place, nonce = self._place(level, number), os.urandom(NONCE)
        sealed = self._cipher.encrypt(nonce, page, place.to_bytes(8, "little"))
        self._file.seek(place * PAGE)
        self._file.write(sealed[:PAGE])
        return (nonce + sealed[PAGE:]).ljust(_ENTRY, b"\0")


def _read(file: File, offset: int, length: int) -> bytes:
    file.seek(offset)
    if len(data := file.read(length) or b"") != length:
        raise DamageError("it has been cut short")
    return data
