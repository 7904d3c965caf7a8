"""The rows under a header in a CSV file or an Excel workbook, every cell as text."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from canthus.errors import InputError
from canthus.media.delimiter import find_delimiter
from canthus.media.files import open_file, read_text
from canthus.media.rows import (
    HEADER_REACH,
    MOST_CELLS,
    MOST_CHARACTERS,
    MOST_LINES,
    CellRows,
    IsHeader,
    Row,
    Tables,
    require_within,
    trimmed,
)
from canthus.media.workbook import workbook_tables
from canthus.storage.spreadsheet import typed_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")
SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES, *UNREAD_SUFFIXES)
HEAD = 1 << 20  # characters within which the header is looked for

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_QUOTED = re.compile(r'="([^"]*)"')  # how programs keep a spreadsheet from reading 007 as 7


def read_tables(path: Path, is_header: IsHeader) -> list[CellRows]:
    """One for each sheet that has such a header. Blank rows and repeated headers are left out."""
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(f"{path.name} is a kind of workbook that Canthus cannot read. Use .xlsx.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return workbook_tables(path, is_header)
    return _text_tables(path, is_header)


def _text_tables(path: Path, is_header: IsHeader) -> list[CellRows]:
    """The delimiter is the one that makes a header of some row, which may span lines."""
    _require_small(path)
    csv.field_size_limit(MOST_CHARACTERS)  # or one long cell would end the reading of them all
    text, tables = read_text(path), Tables(path.name, is_header)
    head = list(islice(_lines(text[:HEAD]), 2 * HEADER_REACH))
    for start in range(min(len(head), HEADER_REACH)):
        if found := find_delimiter(head[start:], lambda cells: is_header(_typed(cells))):
            rows = _text_rows(_lines(text), start, found[0], path.name)
            tables.read(next(rows)[1], rows)
            break
    return tables


def _require_small(path: Path) -> None:
    with open_file(path) as file:
        require_within(path.name, path.stat().st_size, MOST_CHARACTERS, "bytes")
        lines = 0
        for block in iter(partial(file.read, 1 << 20), b""):
            lines += max(block.count(b"\n"), block.count(b"\r"))
            require_within(path.name, lines, MOST_LINES, "lines")


def _lines(text: str) -> Iterator[str]:
    return (f"{line[1]}\n" for line in _LINE.finditer(text))


def _text_rows(lines: Iterable[str], start: int, delimiter: str, name: str) -> Iterator[Row]:
    def bounded() -> Iterator[str]:
        for text in islice(lines, start, None):
            require_within(name, text.count(delimiter), MOST_CELLS, "cells")
            yield text

    # Strict, since a quotation mark that is never closed would swallow the rows after it.
    reader = csv.reader(bounded(), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield f"line {line}", _typed(cells)
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: check the quotation marks ({error}).") from None


def _typed(cells: list[str]) -> list[str]:
    """As someone typed them, without the marks that keep a spreadsheet from changing them."""
    stripped = (cell.strip() for cell in trimmed(cells))
    return trimmed([q[1] if (q := _QUOTED.fullmatch(c)) else typed_text(c) for c in stripped])
