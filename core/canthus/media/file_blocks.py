"""Those blocks of a file that some reading took, so that another computer can repeat it."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from canthus.media.files import open_file

BLOCK = 1 << 15  # bytes


@dataclass(eq=False)
class FileBlocks:
    """While it is `collecting`, it reads the file. Later, the file seems to end at any gap."""

    path: Path
    collecting: bool = True
    lacked: bool = False  # whether a reading has met such a gap
    size: int = 0
    blocks: dict[int, bytes] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        return self.path.name

    @contextmanager
    def open(self) -> Iterator["io.BufferedReader[Any]"]:
        with open_file(self.path) if self.collecting else nullcontext() as file:
            if file:
                self.size = file.seek(0, io.SEEK_END)
            yield io.BufferedReader(_BlockReader(self, file))


class _BlockReader(io.RawIOBase):
    def __init__(self, held: FileBlocks, file: IO[bytes] | None) -> None:
        self.name, self._held, self._file, self._position = held.name, held, file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._held.size)[whence]
        if position < 0:
            raise OSError(22, "Invalid argument")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        held, (number, start) = self._held, divmod(self._position, BLOCK)
        if self._file and number not in held.blocks:
            self._file.seek(number * BLOCK)
            held.blocks[number] = self._file.read(BLOCK)
        held.lacked |= number not in held.blocks and self._position < held.size
        data = held.blocks.get(number, b"")[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
