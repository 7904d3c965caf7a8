"""Ranges of dates or numbers as people type them, and which of a field's values lie in one."""

import calendar
import math
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

from canthus.errors import InputError
from canthus.gallery.fields import fold
from canthus.media import dates

ADVICE = "For dates or numbers, type a range such as 1980 to 1990, over 180 or before March 2020."

Interval: TypeAlias = tuple[float, float]  # both ends belong to it; dates are ordinals

_FROM = r">=|=>|≥|from\b|since\b|at least\b"
_ABOVE = r">|after\b|over\b|above\b|more than\b"
_UP_TO = r"<=|=<|≤|up to\b|until\b|at most\b|\.{2,3}|…"
_BELOW = r"<|before\b|under\b|below\b|less than\b"
_ONE_END = re.compile(rf"(?:({_FROM})|({_ABOVE})|({_UP_TO})|({_BELOW}))\s*(.+)")
_OPEN_END = re.compile(r"(.+?)\s*(?:\+|\.{2,3}|…| or (?:more|later)| and (?:over|up)| onwards)")
_BETWEEN = re.compile(r"\s*(\.{2,3}|…|[–—]|\s-\s|\bto\b|\band\b|\buntil\b|-)\s*")
_DECADE = re.compile(r"([12]\d\d)0['’]?s")
_YEAR = re.compile(r"[12]\d{3}")
_MONTH = re.compile(r"([12]\d{3})[-/.](\d\d?)|(\d\d?|[a-z]{3,9})[-/., ]+([12]\d{3})")
_NUMBER = re.compile(
    r"([£$€¥]?)\s*([-+−]?(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+|\d+)(?:[.,]\d+)*)"
    r"\s*([^\W\d]{0,6}|[%£$€¥])"
)
_DECIMAL_COMMA = re.compile(r"\d,(?!\d{3}(?!\d))\d|\d\.\d{3}[.,]\d")
_CONDITION = re.compile(r"([^=]*?[^=\s<>])\s*((?:[<>]=?|[≤≥])\s*[^=]+)")


def split_condition(text: str) -> tuple[str, str] | None:
    """A field and what its value must be, from `Town=Leeds`, `Born=1980..1990` or `Age>=18`."""
    if found := _CONDITION.fullmatch(text):
        return found[1], found[2]
    name, equals, value = text.partition("=")
    return (name, value) if equals and name.strip() else None


@dataclass(frozen=True)
class ValueRange:
    """Its ends as they were typed. A year or a month counts whole, and an empty end is open."""

    low: str = ""
    high: str = ""
    strict: bool = False  # the one end that is given does not belong to it

    @classmethod
    def parse(cls, text: str) -> "ValueRange | None":
        """None for text that is no range of dates or numbers."""
        readings = _readings(fold(text)) if len(text) <= 2 * dates.LONGEST else ()
        return next((each for each in readings if each._is_of_dates or each._is_of_numbers), None)

    def select(self, values: Collection[str]) -> set[str]:
        """Those of a field's values that lie in it, or overlap it as a year does.

        Raises:
            InputError: if that depends on the order of day and month, or on differing units.
        """
        texts = {value: fold(value) for value in values}
        chosen, order = set(), dates.evident_order(texts.values()) if self._is_of_dates else None
        if self._is_of_dates:
            wanted = self._interval(_typed_period)
            for value, text in list(texts.items()):
                inside = {_overlap(wanted, period) for period in _periods(text, order)}
                if len(inside) > 1:
                    raise InputError(
                        f"The date “{value}” lies in that range only if it is read one way round."
                        " Correct it, or give the range in whole years."
                    )
                if inside:
                    del texts[value]  # or 19850302 would also count as a number
                chosen |= {value} if True in inside else set()
        if self._is_of_numbers:
            chosen |= self._select_numbers(texts)
        return chosen

    @property
    def _ends(self) -> list[str]:
        return [end for end in (self.low, self.high) if end]

    @property
    def _is_of_dates(self) -> bool:
        return all(_periods(end, None) for end in self._ends)

    @property
    def _is_of_numbers(self) -> bool:
        return all(_number(end, False) for end in self._ends)

    def _select_numbers(self, texts: dict[str, str]) -> set[str]:
        comma = any(_DECIMAL_COMMA.search(text) for text in texts.values())
        numbers = {value: found for value, text in texts.items() if (found := _number(text, comma))}
        ends = {end: found for end in self._ends if (found := _number(end, comma))}
        units = sorted({unit for _, unit in (*numbers.values(), *ends.values()) if unit})
        if numbers and units[1:]:
            raise InputError(
                f"A range cannot compare “{units[0]}” with “{units[1]}”. Use one unit throughout."
            )
        wanted = self._interval(lambda end: (ends[end][0],) * 2)
        return {value for value, (number, _) in numbers.items() if _overlap(wanted, (number,) * 2)}

    def _interval(self, read: Callable[[str], Interval]) -> Interval:
        if self.low and self.high:
            both = *read(self.low), *read(self.high)
            return min(both), max(both)
        first, last = read(self.low or self.high)
        if self.low:
            return math.nextafter(last, math.inf) if self.strict else first, math.inf
        return -math.inf, math.nextafter(first, -math.inf) if self.strict else last


def _readings(text: str) -> Iterator[ValueRange]:
    both = re.sub(r"^(between|from)\s+", "", text)
    for found in _BETWEEN.finditer(both):
        low, high = both[: found.start()], both[found.end() :]
        # A bare hyphen is also part of dates and references, such as 2024-03 or 007-12.
        if low and high and (found[0] != "-" or _rising(low, high)):
            yield ValueRange(low, high)
    if end := _ONE_END.fullmatch(text):
        strict = bool(end[2] or end[4])
        yield ValueRange(end[5], "", strict) if end[1] or end[2] else ValueRange("", end[5], strict)
    if start := _OPEN_END.fullmatch(text):
        yield ValueRange(start[1])
    if decade := _DECADE.fullmatch(text):
        yield ValueRange(f"{decade[1]}0", f"{decade[1]}9")


def _rising(low: str, high: str) -> bool:
    first, last = _number(low, False), _number(high, False)
    if first and last:
        return first[0] < last[0] and not any(re.match(r"0\d", end) for end in (low, high))
    return True


def _overlap(one: Interval, other: Interval) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


def _typed_period(text: str) -> Interval:
    periods = _periods(text, None)
    if periods[1:]:
        dates.parse_date(text)  # which refuses it, and offers its readings
    return periods[0]


def _periods(text: str, day_first: bool | None) -> list[Interval]:
    """The year, month or day that a text stands for: none, one, or several if it is ambiguous."""
    if _YEAR.fullmatch(text):
        return [(date(int(text), 1, 1).toordinal(), date(int(text), 12, 31).toordinal())]
    if month := _MONTH.fullmatch(text):
        with suppress(InputError):
            day = dates.parse_date(f"{month[1] or month[4]} {month[2] or month[3]} 1")
            length = calendar.monthrange(day.year, day.month)[1]
            return [(day.toordinal(), day.toordinal() + length - 1)]
    days = set()
    for order in (True, False) if day_first is None else (day_first,):
        with suppress(InputError):
            days.add(dates.parse_date(text, order).toordinal())
    return [(day, day) for day in days]


def _number(text: str, decimal_comma: bool) -> tuple[float, str] | None:
    """The value and its unit. `decimal_comma` settles 1,200 and 1.200, as other values show."""
    if not (found := _NUMBER.fullmatch(text)):
        return None
    digits = re.sub(r"[^-\d.,]", "", found[2].replace("−", "-"))
    comma = decimal_comma or _DECIMAL_COMMA.search(digits)
    digits = re.sub(rf"[{'.' if comma else ','}](?=\d{{3}}(?!\d))", "", digits).replace(",", ".")
    return (float(digits), found[1] + found[3]) if digits.count(".") < 2 else None
