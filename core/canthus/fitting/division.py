"""Dividing a laboratory's people, so that no one both shapes a matcher and measures it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from canthus.errors import InputError
from canthus.gallery.fields import fold
from canthus.media.entry import Entry

LEAST_PEOPLE = 30  # with two photos or more
LEAST_TO_TRAIN = 50
MOST_PEOPLE = 6000
MOST_PHOTOS = 4  # of one person
TRAINING, HELD_OUT = 0.4, 0.3  # shares of the people

Person = tuple[Entry, ...]  # their photos. The first is the reference.


@dataclass(frozen=True)
class Division:
    training: list[Person]  # these teach a Spartans, where one is trained
    tuning: list[Person]  # these set the weights, the thresholds and the ratios
    held_out: list[Person]  # these only measure
    remarks: tuple[str, ...]


def divide(entries: Sequence[Entry], trains: bool) -> Division:
    """Seeded. People with several photos, and those with one, are each dealt in the same shares."""
    photos: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        photos[entry.subject_id or identity(entry)].append(entry)
    named = sorted(photos)
    people = [photos[named[n]] for n in np.random.default_rng(0).permutation(len(named)).tolist()]
    people.sort(key=lambda own: len(own) < 2)
    _require_people(sum(len(own) > 1 for own in people), LEAST_TO_TRAIN if trains else LEAST_PEOPLE)
    remarks = []
    if len(people) > MOST_PEOPLE:
        remarks.append(
            f"A seeded sample of {MOST_PEOPLE:,} of the {len(people):,} people was used."
        )
    if thinned := sum(len(own) > MOST_PHOTOS for own in people[:MOST_PEOPLE]):
        remarks.append(
            f"People of whom only the first {MOST_PHOTOS} photos were used: {thinned:,}."
        )
    parts: tuple[list[Person], list[Person], list[Person]] = [], [], []
    for several in (True, False):
        alike = [
            tuple(own[:MOST_PHOTOS]) for own in people[:MOST_PEOPLE] if (len(own) > 1) == several
        ]
        training, held_out = round(TRAINING * trains * len(alike)), round(HELD_OUT * len(alike))
        ends = training, len(alike) - held_out
        for part, places in zip(parts, np.split(np.arange(len(alike)), ends)):
            part += [alike[place] for place in places]
    return Division(*parts, tuple(remarks))


def identity(entry: Entry) -> str:
    """Namesakes in a manifest are told apart by its key field."""
    key = entry.fields.get(entry.key_field, "") if entry.key_field else ""
    return fold(key or entry.subject)


def _require_people(found: int, least: int) -> None:
    if found < least:
        raise InputError(
            f"Fitting needs at least {least} people with two different photos each, and there are"
            f" {found}. Give a folder with a sub-folder for each person, or a manifest."
        )
