"""What a combo box offers for a search or a photo: a caption and a tip for each value."""

from canthus.matchers.families import FAMILIES

MATCHERS = {name: (each.title, each.summary) for name, each in FAMILIES.items()}
RATES = {
    1 / n: (f"1 false alarm in {n:,}", f"A stranger raises a candidate in 1 search of {n:,}.")
    for n in (10, 20, 100, 1000)
}
STATED = "As the file states"
ASPECTS = {
    None: (STATED, "Square, unless the file says otherwise"),
    1.0: ("Square", "Whatever the file states"),
    2.0: ("Half width", "Faces look narrow"),
    0.5: ("Half height", "Faces look wide"),
}
