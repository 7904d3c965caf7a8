"""The rules for labels and fields."""

import unicodedata
from collections.abc import Iterable, Mapping, Set

from canthus.errors import InputError
from canthus.media.text_limits import LONGEST_LABEL, LONGEST_VALUE

SEPARATOR = "; "  # between several values of one field
ALIASES = "Also known as"  # the field in which a merge keeps the other label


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
    checked = [{tidy(name): tidy(value)} for name, value in fields.items() if tidy(value)]
    for name, value in (item for each in checked for item in each.items()):
        if not name:
            raise InputError("A field needs a name.")
        if len(name) > LONGEST_LABEL or len(value) > LONGEST_VALUE:
            raise InputError(
                f"A field can have at most {LONGEST_LABEL} characters in its name and"
                f" {LONGEST_VALUE:,} in its value."
            )
    return joined(*checked, known=known)


def joined(*several: Mapping[str, str], known: Iterable[str] = ()) -> dict[str, str]:
    """All of those fields, with names spelled as in `known`. Values that disagree are all kept."""
    spellings = {name.casefold(): name for name in known}
    values: dict[str, list[str]] = {}
    seen: set[tuple[str, str]] = set()
    for fields in several:
        for name, value in fields.items():
            name, parts = spellings.setdefault(name.casefold(), name), value.split(SEPARATOR)
            values.setdefault(name, []).extend(p for p in parts if (name, fold(p)) not in seen)
            seen.update((name, fold(part)) for part in parts)
    return {name: SEPARATOR.join(parts) for name, parts in values.items()}


def pairs(fields: Mapping[str, str]) -> set[tuple[str, str]]:
    """Each single value with its field's name, both in one letter case."""
    return {(fold(n), fold(part)) for n, value in fields.items() for part in value.split(SEPARATOR)}


def without(fields: Mapping[str, str], unwanted: Set[tuple[str, str]]) -> dict[str, str]:
    """Less those `pairs`."""
    kept = {
        name: [part for part in value.split(SEPARATOR) if (fold(name), fold(part)) not in unwanted]
        for name, value in fields.items()
    }
    return {name: SEPARATOR.join(parts) for name, parts in kept.items() if parts}


def has_value(stored: str, wanted: str) -> bool:
    return enclosed(wanted) in enclosed(stored)


def enclosed(value: str) -> str:
    """Text in which one of several values can be looked for whole, in any letter case."""
    return SEPARATOR + fold(value) + SEPARATOR


def names_of(label: str, fields: Mapping[str, str]) -> list[str]:
    """A subject's label and aliases."""
    aliases = (value for name, value in fields.items() if fold(name) == fold(ALIASES))
    return [label, *(alias for value in aliases for alias in value.split(SEPARATOR))]
