"""The matchers that a user can choose. This module loads at once, for menus and `--help`."""

from dataclasses import dataclass

from canthus.errors import CanthusError

DEFAULT = "fused"
PAPER_DESCRIBER = "spartans_paper"


@dataclass(frozen=True)
class Family:
    """One choice. The matcher behind it depends on the models that are installed."""

    title: str
    summary: str
    tolerance: float  # how far another processor's rounding can move a score from the same photos
    # A describer that it alone needs. Its templates are slow to make, so enrolment makes none, and
    # a gallery gets them when it is first searched with this matcher.
    on_demand: str = ""


FAMILIES = {
    DEFAULT: Family(
        "Fused", "The learned descriptors and Spartans, weighed by what the probe shows.", 0.35
    ),
    "deep": Family("Deep", "The learned descriptor alone.", 0.04),
    "spartans": Family(
        "Spartans", "The periocular region alone, with no learned descriptor.", 0.02
    ),
    "pls": Family("PLS", "An ensemble of regressions on the difference of two descriptors.", 0.05),
    "spartans-paper": Family(
        "Spartans (paper)",
        "Spartans with every stage of its paper. A gallery's first search with it is slow.",
        0.05,
        PAPER_DESCRIBER,
    ),
}
# Those that every gallery has templates for. Evaluation runs them unless it is told otherwise.
ENROLLED = tuple(name for name, each in FAMILIES.items() if not each.on_demand)


def family(name: str) -> Family:
    if name not in FAMILIES:
        raise CanthusError(f"No matcher is named {name!r}. Choose one of {', '.join(FAMILIES)}.")
    return FAMILIES[name]
