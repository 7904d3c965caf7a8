"""Cells that no longer hold what was typed, and so must not say who someone is."""

import re
from collections.abc import Iterable

KEPT_DIGITS = 15  # of a number, by every spreadsheet

# With a point, a comma or Arabic's separator, and a Latin or Cyrillic E. `1E5` is someone's id.
_POWER = re.compile(r"[-+]?\d([.,٫]\d+ ?[eе][-+]?|[eе][-+])\d+", re.IGNORECASE)
# Each language has its own names for the errors: #N/A, #NV, #¡VALOR!, #ДЕЛ/0!. A column that is
# too narrow shows ####, and LibreOffice has numbered errors.
_ERROR = re.compile(r"#+|#[¡¿]?[^\W\d]([^\W\d]|[/. ])+0?[!?]?|(Err|Fehler):\d{3}")
_LONG_NUMBER = re.compile(rf"[0-9]{{{KEPT_DIGITS + 1},}}")
_RETYPE = "Format its column as text and type it again."


class Converted(str):
    """A cell that a spreadsheet took for a date or rounded, so that what was typed is lost."""


class Formula(str):
    """A formula with no stored value, or with the zero that stands in for one."""


class TextCell(str):
    """A workbook's cell of text, in which no digit can have been lost."""


def is_error(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell)) and (cell[0] != "#" or cell == cell.upper())


def why_no_id(cell: str) -> str | None:
    """The cause and the cure, if different people may have come to share this cell's text."""
    if isinstance(cell, Formula):
        return "It is a formula with no value. Calculate and save the workbook, or type the id."
    if is_error(cell):
        return f"It is the spreadsheet's error {cell}. Correct the formula, or type the id."
    if isinstance(cell, Converted) or _POWER.fullmatch(cell):
        return f"A spreadsheet turned it into the date or rounded number {cell}. {_RETYPE}"
    return None


def cut_to_zeros(column: Iterable[str]) -> set[str]:
    """A column's long numbers, if every one of them has only zeros after the digits kept."""
    long = {c for c in column if not isinstance(c, TextCell) and _LONG_NUMBER.fullmatch(c)}
    return set() if any(cell[KEPT_DIGITS:].strip("0") for cell in long) else long
