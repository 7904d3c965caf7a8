"""The file that HDF5 sees. What it writes stays in memory until it is committed."""

import io
import os
from collections.abc import Iterator
from typing import Any

PAGE = 4096


class Pages(io.RawIOBase):
    """The first `size` bytes of `disk`, with changed pages laid over them and a tail after them."""

    def __init__(self, disk: io.RawIOBase, size: int) -> None:
        self.disk = disk
        self.size = size
        self.changed: dict[int, bytearray] = {}  # by offset
        self.tail = bytearray()
        self._position = 0

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence != os.SEEK_SET:
            offset += self._position if whence == os.SEEK_CUR else self.size + len(self.tail)
        self._position = offset
        return self._position

    def truncate(self, size: int | None = None) -> int:
        """Only ever grows: HDF5 accepts a file that is longer than it needs."""
        size = self._position if size is None else size
        self.tail += bytes(max(size - self.size - len(self.tail), 0))
        return size

    def readinto(self, buffer: Any) -> int:
        view = memoryview(buffer).cast("B")
        start, stop = self._position, self._position + len(view)
        stored = len(view) if stop <= self.size else max(self.size - start, 0)
        if stored:
            self.disk.seek(start)
            if self.disk.readinto(view[:stored]) != stored:
                raise OSError("the file became shorter")
        if self.changed:
            for offset, in_page, in_view in _pieces(start, start + stored):
                if offset in self.changed:
                    view[in_view] = self.changed[offset][in_page]
        if stored < len(view):
            rest = self.tail[start + stored - self.size : stop - self.size]
            view[stored:] = rest.ljust(len(view) - stored, b"\0")
        self._position = stop
        return len(view)

    def write(self, buffer: Any) -> int:
        view = memoryview(buffer).cast("B")
        start, stop = self._position, self._position + len(view)
        stored = min(max(self.size - start, 0), len(view))
        for offset, in_page, in_view in _pieces(start, start + stored):
            if offset not in self.changed:
                self.changed[offset] = bytearray(self.on_disk(offset))
            self.changed[offset][in_page] = view[in_view]
        if stored < len(view):
            self.truncate(stop)
            self.tail[start + stored - self.size : stop - self.size] = view[stored:]
        self._position = stop
        return len(view)

    def on_disk(self, offset: int) -> bytes:
        self.disk.seek(offset)
        return self.disk.read(min(PAGE, self.size - offset)) or b""


def _pieces(start: int, stop: int) -> Iterator[tuple[int, slice, slice]]:
    """Each page that a range touches: its offset, and the overlap in the page and in the range."""
    if start < stop:
        for offset in range(start - start % PAGE, stop, PAGE):
            low, high = max(start, offset), min(stop, offset + PAGE)
            yield offset, slice(low - offset, high - offset), slice(low - start, high - start)
