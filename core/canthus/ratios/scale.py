"""Likelihood ratios in figures and in words. The words depend on the figure as it is printed."""

import math

# The least ratio of each step, for whichever proposition it favours.
STEPS = (
    (2, "weak"),
    (10, "moderate"),
    (100, "moderately strong"),
    (1_000, "strong"),
    (10_000, "very strong"),
)
NEITHER = "No support for either"

SCALE = (
    (f"Under {STEPS[0][0]}", NEITHER),
    *(
        (f"{low:,} to {high:,}" if high else f"{low:,} and over", f"{words.capitalize()} support")
        for (low, words), high in zip(STEPS, (*(low for low, _ in STEPS[1:]), None))
    ),
)


def times(log10_lr: float) -> int:
    """The ratio or its inverse, whichever is over 1, rounded down to two figures at most."""
    whole = math.floor(round(10 ** abs(log10_lr), 6))
    return whole - whole % int(10 ** max(len(str(whole)) - 2, 0))


def figure(log10_lr: float) -> str:
    size = times(log10_lr)
    return f"1/{size:,}" if log10_lr < 0 and size > 1 else f"{size:,}"


def verbal(log10_lr: float) -> str:
    reached = [words for low, words in STEPS if times(log10_lr) >= low]
    if not reached:
        return NEITHER
    favoured = "one person" if log10_lr > 0 else "different people"
    return f"{reached[-1].capitalize()} support for {favoured}"


def meaning(log10_lr: float) -> str:
    if (size := times(log10_lr)) < STEPS[0][0]:
        return "This score is about as probable for photos of one person as for different people."
    one, other = ("one person", "different people")[:: 1 if log10_lr > 0 else -1]
    return (
        f"This score is about {size:,} times more probable if the photos show {one} than if they "
        f"show {other}. That is not the chance that they do."
    )
