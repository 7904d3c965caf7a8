"""The rules for labels and fields."""

import unicodedata
from collections.abc import Iterable, Mapping

from canthus.errors import InputError

SEPARATOR = "; "  # between several values of one field
LONGEST_LABEL = 500
LONGEST_VALUE = 100_000


def tidy(text: str) -> str:
    """One spelling for text that looks the same: macOS takes accents apart in file names."""
    return unicodedata.normalize("NFC", text).strip()


def fold(text: str) -> str:
    return tidy(text).casefold()


def checked_label(label: str) -> str:
    label = tidy(label)
    if not label:
        raise InputError("A subject needs a label.")
    if len(label) > LONGEST_LABEL:
        raise InputError(f"A label can have at most {LONGEST_LABEL} characters.")
    return label


def checked_fields(fields: Mapping[str, str], known: Iterable[str]) -> dict[str, str]:
    """Without empty values, and with each name spelled as the gallery already spells it."""
    spellings = {name.casefold(): name for name in known}
    checked: dict[str, str] = {}
    for name, value in fields.items():
        name, value = tidy(name), tidy(value)
        if not value:
            continue
        if not name:
            raise InputError("A field needs a name.")
        if len(name) > LONGEST_LABEL or len(value) > LONGEST_VALUE:
            raise InputError(
                f"A field can have at most {LONGEST_LABEL} characters in its name and"
                f" {LONGEST_VALUE:,} in its value."
            )
        name = spellings.setdefault(name.casefold(), name)
        checked[name] = _either(checked[name], value) if name in checked else value
    return checked


def joined(first: Mapping[str, str], second: Mapping[str, str]) -> dict[str, str]:
    """Both sets of fields. Where they disagree, both values are kept."""
    return {**first} | {
        name: _either(first[name], value) if name in first else value
        for name, value in second.items()
    }


def without(stored: str, unwanted: str) -> str:
    return SEPARATOR.join(v for v in stored.split(SEPARATOR) if not has_value(unwanted, v))


def has_value(stored: str, wanted: str) -> bool:
    return enclosed(wanted) in enclosed(stored)


def enclosed(value: str) -> str:
    """Text in which one of several values can be looked for whole, in any letter case."""
    return SEPARATOR + fold(value) + SEPARATOR


def _either(first: str, second: str) -> str:
    new = [value for value in second.split(SEPARATOR) if not has_value(first, value)]
    return SEPARATOR.join([first, *new])
