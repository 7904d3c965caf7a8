"""What a laboratory must say of a calibration or a matcher, since reports print it."""

import re
import unicodedata

from canthus.errors import InputError

LONGEST_NAME = 60
LONGEST_POPULATION = 300


def require_naming(what: str, name: str, population: str) -> None:
    if not 0 < len(name.strip()) <= LONGEST_NAME or not name.strip().isprintable():
        raise InputError(f"A {what} needs a name: one line of up to {LONGEST_NAME} letters.")
    if not 0 < len(population.strip()) <= LONGEST_POPULATION:
        raise InputError(
            f"Say who is in the photos, in up to {LONGEST_POPULATION} letters. "
            "Every ratio is printed with it."
        )


def as_word(name: str) -> str:
    """Its letters and digits in lower case, joined by underscores."""
    letters = unicodedata.normalize("NFC", name).casefold()
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in letters)
    return re.sub(" +", "_", "".join(kept).strip())
