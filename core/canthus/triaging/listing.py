"""From the paths that an analyst gives to every file below them, in folders and in archives."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from canthus.errors import InputError
from canthus.media import archive
from canthus.media.address import Address
from canthus.media.entries import is_system_file, walk
from canthus.media.files import open_file
from canthus.triaging.material import Source


def list_files(paths: Iterable[Path], own: Iterable[Path] = ()) -> Iterator[Source]:
    """Each file once, in order of name. One that cannot be read has its status already.

    Hidden files are listed like any other, since someone may have meant them to be missed.
    The `own` files, which are the gallery and the case, are not.
    """
    seen: set[tuple[str, int | None, int | None]] = set()
    mine = {os.path.realpath(path) for path in own}
    for path in paths:
        for source in _below(path):
            identity = os.path.realpath(source.file), source.page, source.camera
            # Their journals and locks have the same name, with a word added.
            if identity not in seen and not mine & {identity[0], identity[0].rpartition("-")[0]}:
                seen.add(identity)
                yield source


def refused(source: Source, error: object) -> Source:
    return replace(source, status="unreadable", message=str(error))


def _below(path: Path) -> Iterator[Source]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        empty = True
        for file, problem in walk(path, lambda _: False):
            yield from [refused(Source(file), problem)] if problem else _within(file)
            empty = False
        if empty:
            yield Source(path, status="skipped", message=f"The folder {path} holds no files.")
        return
    try:
        address = Address.parse(path)
        if address.time is not None or address.face:
            raise InputError(f"{path.name} names one frame or face. Give the whole file.")
    except InputError as error:
        yield refused(Source(path), error)
    else:
        yield from _within(path) if address.file == path else [_part(address)]


def _part(address: Address) -> Source:
    return Source(address.file, address.page, address.camera)


def _within(file: Path, room: list[int] | None = None) -> Iterator[Source]:
    """`room` holds the bytes and the files that the outermost archive may still unpack to."""
    try:
        with open_file(file) as opened:
            head, size = opened.read(4), opened.seek(0, os.SEEK_END)
        if is_system_file(file, head):
            yield Source(file, status="skipped", message=f"{file.name} is a system file.")
            return
        if not archive.is_archive(head):
            yield Source(file, size=size)
            return
        members, room = archive.members(file), room or [archive.unpacked_limit(size), 0]
        room[0] -= sum(member.info.file_size for member in members.values())
        room[1] += len(members)
        if room[0] < 0 or room[1] > archive.MOST_MEMBERS:
            raise InputError(
                f"With {file.name}, the archive that holds it would pass the limit on what it may"
                " unpack to. Unpack that one first."
            )
    except InputError as error:
        yield refused(Source(file), error)
        return
    if not members:
        yield Source(file, status="skipped", message=f"The archive {file.name} holds no files.")
    for name in sorted(members):
        yield from _within(file / name, room)
