"""Dates as people write them. The order of day and month is never guessed."""

import re
from collections.abc import Iterable
from datetime import date

from canthus.errors import InputError

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b")
_TIME = re.compile(
    r"(\s|(?<=\d)t)(at )?\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)?"
    r" ?(z|utc|gmt)? ?([+-]\d\d(:?\d\d)?)?(?=$| \d{4}$)"
)
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b( of\b)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_WORD = re.compile(r"\d+|[^\d\s,./:_\-‐-―年月日]+")


def parse_date(text: str, day_first: bool | None = None) -> date:
    """A time of day after the date is dropped. `day_first` settles only what is ambiguous.

    Raises:
        InputError: for what is no date, or could be two.
    """
    readings = _readings(text)
    if not readings:
        raise InputError(f"“{text}” is not a date. Write it as 2024-03-31.")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if day_first is not None:
        return readings[day_first]
    one, other = readings[True], readings[False]
    raise InputError(
        f"The date “{text}” is ambiguous: day and month could be either way round."
        f" Write {one} for {_in_words(one)}, or {other} for {_in_words(other)}."
    )


def evident_order(texts: Iterable[str]) -> bool | None:
    """Whether a column puts the day first, where dates such as 31/03/2024 show it and all agree."""
    shown = {next(iter(readings)) for readings in map(_readings, texts) if len(readings) == 1}
    shown.discard(None)
    return shown.pop() if len(shown) == 1 else None


def _readings(text: str) -> dict[bool | None, date]:
    """The dates that the text can mean, by whether they take the day first; None if it says."""
    plain = _TIME.sub("", " ".join(text.lower().split()))
    plain = _ORDINAL.sub("", _WEEKDAY.sub("", plain)).strip()
    words = list(found.groups()) if (found := _COMPACT.fullmatch(plain)) else _WORD.findall(plain)
    if len(words) != 3:
        return {}
    first, second, third = words
    orders: dict[bool | None, tuple[str, str, str]]
    if len(first) == 4 and first.isdecimal():
        orders = {None: (first, second, third)}
    elif not first.isdecimal():
        orders = {None: (third, first, second)}
    elif not second.isdecimal():
        orders = {None: (third, second, first)}
    else:
        orders = {True: (third, second, first), False: (third, first, second)}
    return {order: day for order, parts in orders.items() if (day := _date(*parts))}


def _date(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 9:
        return None
    named = (n for n, name in enumerate(_MONTHS, 1) if len(month) > 2 and name.startswith(month))
    try:
        century = 0 if len(year) == 4 else 2000 if int(year) < 50 else 1900
        return date(century + int(year), next(named, 0) or int(month), int(day))
    except ValueError:
        return None


def _in_words(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1].title()}"
