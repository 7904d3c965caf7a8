"""The engine's part of enrolling one file. It runs in a worker, and never sees the gallery."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.quality import assess
from canthus.gallery.records import Analysis, Undecided
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.original import Original
from canthus.media.photo import decode
from canthus.workflows.analysis import analyse
from canthus.workflows.locate import Refusal, Wanted, pick_face


@dataclass(frozen=True)
class Examined:
    finding: Analysis | Undecided
    warning: str = ""


def examine_all(
    originals: Sequence[Original], wanted: Wanted, engine: Engine
) -> list[Examined | InputError]:
    results: list[Examined | InputError] = []
    for original in originals:
        try:
            results.append(_examine(engine, original, wanted))
        except InputError as error:
            results.append(error)
    return results


def _examine(engine: Engine, original: Original, wanted: Wanted) -> Examined:
    photo, central = decode(original), isinstance(wanted, str) and wanted == "centre"
    find = partial(engine.finder.find, until_central=central)
    face, found = pick_face(engine, photo, wanted, find)
    if isinstance(face, Refusal):
        return Examined(Undecided(face.message, found, make_thumbnail(photo.pixels)))
    quality = assess(photo.pixels, face)
    warnings = (quality.unsuitable or "", *quality.warnings)
    return Examined(analyse(engine, photo.pixels, face, quality), " ".join(warnings).strip())
