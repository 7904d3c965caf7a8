"""Compiled networks, kept in the user's cache folder because they load several times faster.

OpenVINO's own cache will not do: it has no checksum and no limit, and writes its files in place.
An entry here is a checksum and then the network. It holds nothing of any photo. Whatever is wrong
with an entry or with the folder, the caller only has to compile the network again.
"""

import os
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

MOST_BYTES = 400_000_000  # of all entries. The oldest go first.
_SUFFIX = ".network"
_CHECKSUM = 4  # bytes

_in_use = True


@dataclass(frozen=True)
class NetworkCache:
    """Any number of threads and processes may use the folder at once."""

    folder: Path

    def read(self, key: str) -> NDArray[np.uint8] | None:
        with suppress(OSError), (self.folder / f"{key}{_SUFFIX}").open("rb") as file:
            if _is_own(os.fstat(file.fileno())):
                expected, network = file.read(_CHECKSUM), np.fromfile(file, np.uint8)
                if _checksum(key, network.data) == expected:
                    return network
        return None

    def write(self, key: str, network: memoryview) -> None:
        """It is not synced, since the checksum shows an entry that a power cut has damaged."""
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._make_room(_CHECKSUM + len(network))
            descriptor, draft = tempfile.mkstemp(_SUFFIX, "draft-", self.folder)
            try:
                with os.fdopen(descriptor, "wb") as file:
                    file.writelines([_checksum(key, network), network])
                Path(draft).replace(self.folder / f"{key}{_SUFFIX}")
            finally:
                Path(draft).unlink(missing_ok=True)

    def _make_room(self, needed: int) -> None:
        """The drafts of processes that were killed count too, and so go in their turn."""
        entries = {file: file.lstat() for file in self.folder.glob(f"*{_SUFFIX}")}
        for file in sorted(entries, key=lambda file: -entries[file].st_mtime_ns):
            needed += entries[file].st_size
            if needed > MOST_BYTES:
                file.unlink(missing_ok=True)


def users_cache() -> NetworkCache | None:
    """None for an account that has no home folder, and during `without_cache`."""
    if not _in_use:
        return None
    with suppress(RuntimeError):
        if (folder := user_cache_path("canthus", appauthor=False)).is_absolute():
            return NetworkCache(folder / "networks")
    return None


@contextmanager
def without_cache() -> Iterator[None]:
    """The networks that any thread makes meanwhile are compiled afresh, and are not kept."""
    global _in_use
    _in_use = False
    try:
        yield
    finally:
        _in_use = True


def _is_own(status: os.stat_result) -> bool:
    """The folder may have been moved to where others can write. Windows states no owner."""
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)


def _checksum(key: str, network: memoryview) -> bytes:
    """It covers the key, so that an entry is void under any other name."""
    return zlib.crc32(network, zlib.crc32(key.encode())).to_bytes(_CHECKSUM)
