"""CSV files whose text stays text when a spreadsheet opens them."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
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


@contextmanager
def csv_writer(path: Path) -> Iterator[Callable[[Sequence[object]], object]]:
    """A function that adds a row. The file appears whole or not at all, for its owner only.

    Numbers stay numbers, and None is an empty cell.
    """
    with (
        draft(path) as partial,
        partial.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        # Quoted, a semicolon cannot start a new cell where that is the spreadsheet's separator.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        yield lambda row: writer.writerow([text_cell(c) if isinstance(c, str) else c for c in row])


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with csv_writer(path) as add:
        for row in rows:
            add(row)
