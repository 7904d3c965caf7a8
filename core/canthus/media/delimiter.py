"""Which character parts the cells of a row of text."""

import csv
from collections.abc import Callable, Sequence

DELIMITERS = ",;\t|"


def find_delimiter(
    lines: Sequence[str],
    expected: Callable[[list[str]], bool],
    delimiters: str = DELIMITERS,
    strict: bool = True,
) -> tuple[str, list[str]] | None:
    """The first delimiter that gives the `expected` cells in the first row, and those cells.

    A row may span several `lines`. If `strict`, a stray quotation mark rules a delimiter out.
    """
    for delimiter in delimiters:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error:
            continue
        if expected(cells):
            return delimiter, cells
    return None
