"""The rows under a header in a CSV file or an Excel workbook, every cell as text."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any, TypeAlias

from canthus.errors import InputError
from canthus.media.files import read_file, read_text
from canthus.spreadsheet import typed_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
UNREAD_SUFFIXES = (".xls", ".xlsb", ".ods", ".numbers")
SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES, *UNREAD_SUFFIXES)
HEADER_REACH = 100  # rows of titles and notes that may stand above the header

IsHeader: TypeAlias = Callable[[Sequence[str]], bool]


class Converted(str):
    """A cell that Excel took for a date or a power of ten, so that what was typed is lost."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[str, list[str]]]  # where each stands, such as "line 7", and its cells


def read_tables(path: Path, is_header: IsHeader) -> list[Table]:
    """One for each sheet that has such a header. Blank rows and repeated headers are left out."""
    if path.suffix.lower() in UNREAD_SUFFIXES:
        raise InputError(f"{path.name} is a kind of workbook that Canthus cannot read. Use .xlsx.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _workbook_tables(path, is_header)
    return _text_tables(path, is_header)


def _text_tables(path: Path, is_header: IsHeader) -> list[Table]:
    """The delimiter is the one that makes a header of some row, which may span lines."""
    lines = io.StringIO(read_text(path), newline=None).readlines()
    for start in range(min(len(lines), HEADER_REACH)):
        for delimiter in ",;\t|":
            rows = _text_rows(lines, start, delimiter, path.name)
            try:
                _, header = next(rows)
            except InputError:  # a title, or a header with another delimiter
                continue
            if is_header(header):
                return [_table(header, rows, is_header)]
    return []


def _text_rows(
    lines: list[str], start: int, delimiter: str, name: str
) -> Iterator[tuple[str, list[str]]]:
    # Strict, since a quotation mark that is never closed would swallow the rows after it.
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield f"line {line}", _trimmed([typed_text(cell.strip()) for cell in cells])
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: check the quotation marks ({error}).") from None


def _workbook_tables(path: Path, is_header: IsHeader) -> list[Table]:
    import openpyxl

    data, tables = read_file(path), []
    warnings.filterwarnings("ignore", module=r"openpyxl\.")  # about styles that it cannot keep
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # some programs state too few rows
            rows = (
                (f"sheet {sheet.title}, row {number}", _trimmed([_shown(cell) for cell in cells]))
                for number, cells in enumerate(sheet.iter_rows(), 1)
            )
            for _, (_, cells) in zip(range(HEADER_REACH), rows):
                if is_header(cells):
                    tables.append(_table(cells, rows, is_header))
                    break
    except Exception as error:  # the ZIP and XML readers raise many kinds
        raise InputError(
            f"{path.name} is damaged, protected by a password or no Excel workbook: {error}."
        ) from None
    return tables


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, datetime):
        return Converted(value.date() if value.time() == time() else value)
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float):
        return str(value).strip()
    if re.fullmatch(r"0+(\.0+)?", cell.number_format):  # 7, formatted to show as 007
        whole, _, decimals = cell.number_format.partition(".")
        return f"{value:0{len(cell.number_format) if decimals else len(whole)}.{len(decimals)}f}"
    lost = "E+" in cell.number_format.upper() or abs(value) >= 1e15  # Excel keeps 15 digits
    return (Converted if lost else str)(f"{value:.15g}")


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _table(header: list[str], rows: Iterator[tuple[str, list[str]]], is_header: IsHeader) -> Table:
    return Table(header, [row for row in rows if row[1] and not is_header(row[1])])
