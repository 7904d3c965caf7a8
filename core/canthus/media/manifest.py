"""A manifest: a table that names each file, its subject, and any other fields."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from canthus.errors import InputError
from canthus.media.address import Address
from canthus.media.dates import evident_order, parse_date
from canthus.media.entry import Entry, plain_text
from canthus.media.table import Converted, Table, read_tables

# The columns with a meaning of their own, each with its spellings in order of preference.
COLUMNS = {
    "file": ("file", "filename"),
    "subject": ("subject",),
    "source": ("source",),
    "captured": ("captured", "capturedate", "datecaptured", "datetaken", "photodate", "date"),
    "key": ("subjectid", "personid", "id"),
}


def read_manifest(path: Path, day_first: bool | None = None) -> list[Entry]:
    """An entry for every row; a bad row's has its problem.

    Raises:
        InputError: where the file as a whole is no manifest.
    """
    tables = read_tables(path, _is_header)
    if not tables:
        raise InputError(f"{path.name} has no header row with the columns “file” and “subject”.")
    entries = [entry for table in tables for entry in _entries(path, table, day_first)]
    if not entries:
        raise InputError(f"{path.name} lists no files under its header.")
    return entries


def bare_title(name: str) -> str:
    """A column's title without what does not tell it from another."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def _is_header(cells: Sequence[str]) -> bool:
    names = set(map(bare_title, cells))
    return all(names.intersection(COLUMNS[role]) for role in ("file", "subject"))


def _entries(path: Path, table: Table, day_first: bool | None) -> Iterator[Entry]:
    names = [bare_title(name) for name in table.header]
    if twice := [
        title for title, name in zip(table.header, names) if name and names.count(name) > 1
    ]:
        raise InputError(f"{path.name} has more than one column called “{twice[0]}”.")
    title = {
        role: next((table.header[names.index(name)] for name in spellings if name in names), None)
        for role, spellings in COLUMNS.items()
    }
    # A bare "date" may mean something else as well, so it also stays a field.
    taken = {title[role] for role in ("file", "subject", "source", "captured")} - {
        name for name in table.header if bare_title(name) == "date"
    }
    if day_first is None and title["captured"]:
        column = table.header.index(title["captured"])
        day_first = evident_order({row[column] for _, row in table.rows if column < len(row)})
    files = _Files(path.parent)
    for place, cells in table.rows:
        row = {name: cell for name, cell in zip(table.header, cells) if name and cell}
        said = {role: row.get(name or "", "") for role, name in title.items()}
        entry = Entry(
            path,
            plain_text(said["subject"]),
            {plain_text(name): plain_text(cell) for name, cell in row.items() if name not in taken},
            plain_text(said["source"]),
            key_field=plain_text(title["key"]) if title["key"] and said["key"] else None,
        )
        try:
            if said["file"]:
                entry = replace(entry, path=files.find(said["file"]))
            _check_row(said, len(cells), len(names))
            if said["captured"]:
                entry = replace(entry, captured=parse_date(said["captured"], day_first))
        except InputError as error:
            entry = replace(entry, problem=f"{path.name}, {place}: {error}")
        yield entry


def _check_row(said: dict[str, str], cells: int, columns: int) -> None:
    if cells > columns:
        raise InputError(
            f"The row has {cells} cells and the header {columns}."
            " Put quotation marks round a value that holds the separator."
        )
    for role in ("file", "subject"):
        if not said[role]:
            raise InputError(f"The row names no {role}.")
    for role in ("subject", "key"):
        if isinstance(said[role], Converted):
            raise InputError(
                f"Excel turned the id into the date or number {said[role]}."
                " Format its column as text and type it again."
            )


class _Files:
    """Finds files as Windows would: with either slash, and in any letter case."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = cache(_names_by_spelling)

    def find(self, typed: str) -> Path:
        if os.path.lexists(self._folder / typed):
            return self._folder / typed
        wanted = self._folder / typed.replace("\\", "/")
        file = Address.parse(wanted).file
        found = Path()
        for part in file.parts:
            found /= part if os.path.lexists(found / part) else self._respelt(found, part)
        return Path(f"{found}{str(wanted).removeprefix(str(file))}")

    def _respelt(self, folder: Path, name: str) -> str:
        matches = self._names(folder).get(plain_text(name).casefold(), [name])
        if len(matches) > 1:
            raise InputError(f"“{name}” could be {' or '.join(sorted(matches))}.")
        return matches[0]


def _names_by_spelling(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    try:
        for path in folder.iterdir():
            names.setdefault(plain_text(path.name).casefold(), []).append(path.name)
    except (OSError, ValueError):
        return {}  # reading the file will name the cause
    return names
