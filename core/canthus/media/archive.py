"""The files in a zip archive, read in place. Nothing is ever unpacked to a disk.

A member's path runs through its archive, as in `seized.zip/DCIM/1.jpg`.
"""

import io
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from canthus.errors import InputError

MOST_MEMBERS = 200_000
MOST_NESTING = 3  # archives, each inside the last
# Photos and video hardly compress. An archive may unpack to so many times its size, or to 1 GB.
MOST_GROWTH, ALWAYS_ALLOWED = 100, 1_000_000_000
SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")

_CHUNK = 1 << 16
_RESTART_EVERY = 1 << 23  # unpacked bytes between the places from which inflating can start again
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # its signature, and the lengths of its name and extras


@dataclass(frozen=True, eq=False)
class Member:
    info: zipfile.ZipInfo
    # By unpacked position: the packed position and the inflater's state. Without them, each seek
    # in a video would inflate it from its beginning.
    restarts: dict[int, tuple[int, Any]] = field(default_factory=dict)


def is_archive(head: bytes) -> bool:
    return head.startswith(SIGNATURES)


def unpacked_limit(archive_size: int) -> int:
    return max(MOST_GROWTH * archive_size, ALWAYS_ALLOWED)


def members(archive: Path) -> dict[str, Member]:
    """By a name that is unique and cannot lead out of the archive. It may itself be a member."""
    status = (outermost(archive) or archive).stat()
    return _members(archive.absolute(), status.st_size, status.st_mtime_ns)


def outermost(path: Path) -> Path | None:
    """The file on disk that the path runs through, if it runs through one."""
    return next(filter(os.path.isfile, path.parents), None)  # it takes names that are too long


@contextmanager
def open_member(path: Path) -> Iterator["io.BufferedReader[Any]"]:
    archive, name, depth = _locate(path)
    if not depth or (member := members(archive).get(name)) is None:
        raise FileNotFoundError(path)
    with _open_archive(archive) as file, io.BufferedReader(_Unpacked(file, member, path)) as reader:
        yield reader


def _open_archive(archive: Path) -> Any:
    return open_member(archive) if outermost(archive) else archive.open("rb")


@lru_cache(maxsize=2 * MOST_NESTING)
def _members(archive: Path, size: int, changed: int) -> dict[str, Member]:
    if _locate(archive)[2] >= MOST_NESTING:
        raise InputError(
            f"{archive.name} lies within {MOST_NESTING} other archives, and the limit is"
            f" {MOST_NESTING} in all. Unpack the outer one."
        )
    with _open_archive(archive) as file:
        try:
            listed = [info for info in zipfile.ZipFile(file).infolist() if not info.is_dir()]
        except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error):
            raise InputError(f"{archive.name} is damaged, cut short or no zip archive.") from None
    if len(listed) > MOST_MEMBERS:
        raise InputError(
            f"{archive.name} holds {len(listed):,} files, and the limit is {MOST_MEMBERS:,}."
        )
    if (total := sum(info.file_size for info in listed)) > unpacked_limit(size):
        raise InputError(
            f"{archive.name} would unpack to {total:,} bytes, and the limit for its size is"
            f" {unpacked_limit(size):,}."
        )
    named: dict[str, Member] = {}
    for number, info in enumerate(listed, 1):
        name = _safe_name(info.filename)
        while str(name) in named:
            name = name.with_stem(f"{name.stem} ({number})")
        named[str(name)] = Member(info)
    return named


def _locate(path: Path) -> tuple[Path, str, int]:
    """The innermost archive that a path runs through, its name there, and how many it passes."""
    if (archive := outermost(path)) is None:
        return path, "", 0
    depth, name = 1, ""
    for part in path.relative_to(archive).parts[:-1]:
        if name + part in members(archive):
            archive, name, depth = archive / (name + part), "", depth + 1
        else:
            name += f"{part}/"
    return archive, name + path.name, depth


def _safe_name(name: str) -> PurePosixPath:
    """Windows would resolve `..` and `C:` before the archive was ever looked at."""
    parts = (part for part in re.split(r"[/\\]", name) if part not in ("", "."))
    safe = ("__" if not part.strip(". ") else part.replace(":", "_") for part in parts)
    return PurePosixPath("/".join(safe) or "__")


class _Unpacked(io.RawIOBase):
    """A member's bytes, with quick seeks. Read from first to last, its checksum is checked."""

    def __init__(self, file: io.BufferedReader, member: Member, path: Path) -> None:
        self.name, self._file, self._member, info = path.name, file, member, member.info
        if info.flag_bits & 1:
            raise InputError(f"{self.name} is protected by a password. Unpack its archive first.")
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self.name} is packed in an unsupported way. Unpack it first.")
        file.seek(max(info.header_offset, 0))
        header = file.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size)
        signature, *lengths = _LOCAL_HEADER.unpack(header)
        if signature != SIGNATURES[0]:
            raise self._damaged()
        self._start = info.header_offset + _LOCAL_HEADER.size + sum(lengths)
        self._position = self._checked = self._checksum = 0
        member.restarts.setdefault(0, (0, zlib.decompressobj(-zlib.MAX_WBITS)))
        self._restart(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._member.info.file_size)[whence]
        if position < 0:
            raise OSError(22, "Invalid argument")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        info, room = self._member.info, memoryview(buffer)
        if (count := min(len(room), info.file_size - self._position)) <= 0:
            return 0
        stored = info.compress_type == zipfile.ZIP_STORED
        data = self._packed(self._position, count) if stored else self._inflated(count)
        if self._position == self._checked:
            self._checked += len(data)
            self._checksum = zlib.crc32(data, self._checksum)
            if self._checked == info.file_size and self._checksum != info.CRC:
                raise self._damaged()
        self._position += len(data)
        room[: len(data)] = data
        return len(data)

    def _packed(self, position: int, count: int) -> bytes:
        self._file.seek(self._start + position)
        if not (data := self._file.read(min(count, self._member.info.compress_size - position))):
            raise self._damaged()
        return data

    def _restart(self, position: int) -> None:
        self._read, inflater = self._member.restarts[position]
        self._made, self._inflater = position, inflater.copy()

    def _inflated(self, count: int) -> bytes:
        known = min(self._position // _RESTART_EVERY, len(self._member.restarts) - 1)
        if not known * _RESTART_EVERY <= self._made <= self._position:
            self._restart(known * _RESTART_EVERY)
        while self._made < self._position:
            self._inflate(self._position - self._made)
        return self._inflate(count)

    def _inflate(self, most: int) -> bytes:
        most, data = min(most, _RESTART_EVERY - self._made % _RESTART_EVERY), b""
        while not data:
            packed = self._inflater.unconsumed_tail
            left = self._read < self._member.info.compress_size
            if not packed and left:
                packed = self._packed(self._read, _CHUNK)
                self._read += len(packed)
            try:
                data = self._inflater.decompress(packed, most)
            except zlib.error:
                raise self._damaged() from None
            if not data and (self._inflater.eof or not packed):
                raise self._damaged()
        self._made += len(data)
        if self._made % _RESTART_EVERY == 0:
            self._member.restarts.setdefault(self._made, (self._read, self._inflater.copy()))
        return data

    def _damaged(self) -> InputError:
        return InputError(f"{self.name} is damaged in its archive.")
