"""How an evaluation writes a matcher's name and a set rate."""

import numpy as np

from canthus.matchers.families import family


def title(matcher: str) -> str:
    return family(matcher).title


def percent(share: float) -> str:
    """A round rate such as 0.001, as "0.1%"."""
    return f"{np.format_float_positional(100 * share, precision=8, trim='-')}%"
