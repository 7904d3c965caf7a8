"""CSV files whose text stays text when a spreadsheet opens them."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from canthus.storage.drafts import draft

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def text_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _looks_like_formula(text) else text


def typed_text(cell: str) -> str:
    """The inverse of `text_cell`."""
    return cell[1:] if cell.startswith("'") and _looks_like_formula(cell) else cell


def _looks_like_formula(text: str) -> bool:
    return text.lstrip("'").lstrip().startswith(FORMULA_STARTS)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """Write all of the file or none, for its owner only. Numbers stay numbers; None is empty."""
    with (
        draft(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        # Quoted, a semicolon cannot start a new cell where that is the spreadsheet's separator.
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
            [text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
