"""The matchers that a user can choose. This module loads at once, for menus and `--help`."""

from dataclasses import dataclass

from canthus.errors import CanthusError

DEFAULT = "fused"


@dataclass(frozen=True)
class Family:
    """One choice. The matcher behind it depends on the models that are installed."""

    title: str
    summary: str
    tolerance: float  # how far another processor's rounding can move a score from the same photos


FAMILIES = {
    DEFAULT: Family(
        "Fused", "The learned descriptors and Spartans, weighed by what the probe shows.", 0.35
    ),
    "deep": Family("Deep", "The learned descriptor alone.", 0.02),
    "spartans": Family(
        "Spartans", "The periocular region alone, with no learned descriptor.", 0.02
    ),
    "pls": Family("PLS", "An ensemble of regressions on the difference of two descriptors.", 0.03),
}


def family(name: str) -> Family:
    if name not in FAMILIES:
        raise CanthusError(f"No matcher is named {name!r}. Choose one of {', '.join(FAMILIES)}.")
    return FAMILIES[name]
