"""The rows of an Excel workbook, with each cell as the sheet shows it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from canthus.errors import InputError
from canthus.media.cells import KEPT_DIGITS, Converted, Formula, TextCell
from canthus.media.files import read_file
from canthus.media.number_format import shown_number, shown_text
from canthus.media.rows import (
    HEADER_REACH,
    MOST_LINES,
    MOST_ROWS,
    CellRows,
    IsHeader,
    Row,
    Tables,
    require_within,
    trimmed,
)

MOST_UNPACKED = 100_000_000  # bytes
MOST_SETTINGS = 5_000_000  # bytes of a part that is parsed whole, such as the styles
MOST_COLUMNS = 1 << 14  # the width of a sheet

_STREAMED = re.compile(r"worksheets/|sharedStrings|calcChain|pivotCache|drawings/|comments", re.I)
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_CELL = re.compile(rb"<(?:\w+:)?c[ />]")
_VALUE = re.compile(rb"<(?:\w+:)?(?:v|is)>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")


def workbook_tables(path: Path, is_header: IsHeader) -> list[CellRows]:
    import openpyxl

    data, tables = read_file(path), Tables(path.name, is_header)
    warnings.filterwarnings("ignore", module=r"openpyxl\.")  # about styles that it cannot keep

    def sheets(values: bool) -> list[Any]:
        book = openpyxl.load_workbook(
            io.BytesIO(data), read_only=True, data_only=values, keep_links=False
        )
        return [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]

    try:
        has_formulas = _survey(data, path.name)
        # Only a second reading tells a formula without a value from an empty cell.
        for sheet, formulas in zip(sheets(True), sheets(False) if has_formulas else repeat(None)):
            top = islice(_cells(sheet, 1, None), HEADER_REACH)
            for number, cells in enumerate(top, 1):
                if is_header(header := trimmed([_shown(cell) for cell in cells])):
                    tables.read(header, _rows(sheet, formulas, number + 1, len(header), path.name))
                    break
    except InputError:
        raise
    except Exception as error:  # the ZIP and XML readers raise many kinds
        raise InputError(
            f"{path.name} is damaged, protected by a password or no Excel workbook: {error}."
        ) from None
    return tables


def _survey(data: bytes, name: str) -> bool:
    """Refuse what is past a limit before any XML is parsed. Returns whether it has formulas."""
    has_formulas, rows = False, 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        require_within(name, sum(p.file_size for p in parts), MOST_UNPACKED, "bytes when unpacked")
        for part in parts:
            if part.filename.endswith((".xml", ".rels")) and not _STREAMED.search(part.filename):
                require_within(name, part.file_size, MOST_SETTINGS, f"bytes in {part.filename}")
            elif "worksheets/" in part.filename:
                with archive.open(part) as file:
                    content = file.read(part.file_size)
                require_within(name, content.count(b"<row") - 1, MOST_LINES, "lines")
                has_formulas |= bool(_FORMULA.search(content))
                rows += max(_filled_rows(content, name) - HEADER_REACH, 0)
                require_within(name, rows, MOST_ROWS, "rows")
    return has_formulas


def _filled_rows(sheet: bytes, name: str) -> int:
    count = start = 0
    for end in _ROW_END.finditer(sheet):
        count += bool(_VALUE.search(sheet, start, end.start()))
        if end.start() - start > MOST_COLUMNS:
            cells = islice(_CELL.finditer(sheet, start, end.start()), MOST_COLUMNS + 1)
            require_within(name, sum(1 for _ in cells), MOST_COLUMNS, "columns")
        if count > MOST_ROWS + HEADER_REACH:
            break
        start = end.end()
    return count


def _cells(sheet: Any, first: int, width: int | None) -> Any:
    sheet.reset_dimensions()  # some programs state too few rows
    return sheet.iter_rows(min_row=first, max_col=width)


def _rows(sheet: Any, formulas: Any, first: int, width: int, name: str) -> Iterator[Row]:
    sources, previous = _cells(formulas, first, width) if formulas else repeat(()), None
    for number, (cells, source) in enumerate(zip(_cells(sheet, first, width), sources), first):
        require_within(name, number, MOST_LINES, "lines")
        if cells is previous:  # one blank row stands for all of a gap, which can be a million long
            continue
        previous = cells
        shown = [_shown(cell) for cell in cells]
        for place, (cell, written) in enumerate(zip(cells, source)):
            if written.data_type == "f" and not cell.value:
                # A formula that gives empty text has been calculated, and the rest have not.
                pending = cell.value is None and cell.data_type == "n"
                shown[place] = Formula("=" if pending else shown[place])
        ends = any(isinstance(cell, Formula) for cell in shown)
        yield f"sheet {sheet.title}, row {number}", shown if ends else trimmed(shown)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return Converted(value.date() if value.time() == time() else value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):
        code = cell.number_format
        text = (shown_text(value, code) if "@" in code else value).strip()
        return TextCell(text) if text.isdecimal() else text
    if not isinstance(value, int | float):  # a time of day, or a length of time
        return Converted(value)
    text, whole = shown_number(value, cell.number_format)
    return text if whole and abs(value) < 10**KEPT_DIGITS else Converted(text)
