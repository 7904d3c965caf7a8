"""Every preparation and change of levels in a case, made again from the kept originals."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.pictures import cell_means
from canthus.casework.records import Picture
from canthus.errors import InputError
from canthus.progress import Progress, Workflow

TOLERANCE = 1  # of 255 levels, in a cell's mean


def replay(case: Case) -> Workflow[tuple[list[str], str]]:
    """The problems, and a sentence on what was replayed if anything was."""
    photo, prepared = lru_cache(maxsize=2)(case.photo), _prepared(case.contents)
    adjustments = case.contents.adjustments.values()
    work = [(f"{name}: the preparation", each, None) for each, name in prepared.items()] + [
        (f"Adjustment {each.number}: the change of levels", each.picture, each)
        for each in adjustments
    ]
    problems: list[str] = []
    for done, (what, picture, adjustment) in enumerate(work):
        yield Progress("Replaying the preparations", done, len(work))
        try:
            pixels = photo(picture).pixels
        except InputError as error:
            problems.append(f"{what} cannot be replayed. {error}")
            continue
        if adjustment:
            pixels = adjustment.levels.apply(pixels)
        kept = (adjustment or picture).cell_means
        problems += (f"{what} gives {fault}." for fault in _faults(pixels, picture, kept))
    summary = (
        f"Preparations replayed from the originals: {len(prepared):,}."
        f" Adjustments in Examine replayed: {len(adjustments):,}."
    )
    return problems, summary if work else ""


def _prepared(contents: Contents) -> dict[Picture, str]:
    """Each prepared picture, and a record that holds it."""
    names = {
        listed.exhibit.picture: f"Search {each.number}, rank {listed.rank}"
        for each in contents.searches.values()
        for listed in each.candidates
    }
    names |= {e.exhibit.picture: f"Known photo {n}" for n, e in contents.known_photos.items()}
    names |= {
        exhibit.picture: f"Examination {each.number}"
        for each in contents.examinations.values()
        for exhibit in (each.questioned, each.known)
    }
    names |= {each.picture: f"Probe {each.number}" for each in contents.probes.values()}
    return {each: name for each, name in names.items() if each.preparation or each.cell_means}


def _faults(pixels: Pixels, picture: Picture, kept: tuple[int, ...]) -> Iterator[str]:
    height, width = pixels.shape[:2]
    again = cell_means(pixels)
    if (width, height) != (picture.width, picture.height):
        yield f"{width} x {height} pixels, but the case has {picture.width} x {picture.height}"
    elif len(kept) != len(again) or np.abs(np.subtract(again, kept)).max() > TOLERANCE:
        yield "another picture than the one that the case describes"
