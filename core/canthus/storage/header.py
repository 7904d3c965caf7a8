"""The first bytes of the file, in HDF5's user block: what it is, and which state it is in."""

import secrets
import struct
from io import RawIOBase
from typing import NamedTuple

USER_BLOCK = 512
_PROTECTED = b"protected "
_FORM = struct.Struct("32s32s4s")


class FileHeader(NamedTuple):
    title: bytes
    generation: bytes  # random, so that it tells files apart as well as the states of one file
    whole: bool = True  # False while a commit is writing its pages

    @classmethod
    def read(cls, file: RawIOBase) -> "FileHeader":
        file.seek(0)
        title, generation, state = _FORM.unpack(file.read(_FORM.size).ljust(_FORM.size))
        return cls(title.rstrip(b"\0"), generation, state == b"done")

    @property
    def protected(self) -> bool:
        return self.title.startswith(b"Canthus " + _PROTECTED)

    @property
    def plain_title(self) -> bytes:
        """What kind of file it is, protected or not."""
        return self.title.replace(_PROTECTED, b"", 1)

    def write(self, file: RawIOBase) -> None:
        file.seek(0)
        file.write(_FORM.pack(self.title, self.generation, b"done" if self.whole else b"busy"))


def protected_title(title: bytes) -> bytes:
    return title.replace(b" ", b" " + _PROTECTED, 1)


def new_generation() -> bytes:
    return secrets.token_hex(16).encode()
