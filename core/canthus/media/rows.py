"""The rows under a header, whatever kind of file they came from, and the limits on them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from canthus.errors import InputError

HEADER_REACH = 100  # rows of titles and notes that may stand above the header
MOST_ROWS = 250_000
MOST_LINES = 1 << 20  # with blank rows; the height of a sheet
MOST_CELLS = 10_000_000  # of the rows that are not blank
MOST_CHARACTERS = 500_000_000

IsHeader: TypeAlias = Callable[[Sequence[str]], bool]
Row: TypeAlias = tuple[str, list[str]]  # where it stands, such as "line 7", and its cells


@dataclass(frozen=True)
class CellRows:
    header: list[str]
    rows: list[Row]


def require_within(name: str, found: int, limit: int, what: str) -> None:
    if found > limit:
        raise InputError(
            f"{name} has more than {limit:,} {what}, which is a manifest's limit."
            " Split it into several files."
        )


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


class Tables(list[CellRows]):
    """Those of one file, which the limits hold for together."""

    def __init__(self, name: str, is_header: IsHeader) -> None:
        self._name, self._is_header = name, is_header
        self._rows = self._cells = self._characters = 0

    def read(self, header: list[str], rows: Iterable[Row]) -> None:
        """Blank rows and repeated headers are left out."""
        self.append(CellRows(header, []))
        for place, cells in rows:
            if any(cells) and not self._is_header(cells):
                self._rows += 1
                self._cells += max(len(cells), len(header))
                self._characters += sum(map(len, cells))
                require_within(self._name, self._rows, MOST_ROWS, "rows")
                require_within(self._name, self._cells, MOST_CELLS, "cells")
                require_within(self._name, self._characters, MOST_CHARACTERS, "characters")
                self[-1].rows.append((place, cells))
