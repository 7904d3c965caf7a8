"""What a search can be set to, as a combo box takes it: a caption and a tip for each value."""

from canthus.matchers.families import FAMILIES

MATCHERS = {name: (each.title, each.summary) for name, each in FAMILIES.items()}
RATES = {
    1 / n: (f"1 false alarm in {n:,}", f"A stranger raises a candidate in 1 search of {n:,}.")
    for n in (10, 20, 100, 1000)
}
