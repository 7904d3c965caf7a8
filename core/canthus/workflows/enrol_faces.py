"""The engine's part of enrolling one file. It runs in a worker, and never sees the gallery."""

from collections.abc import Sequence
from dataclasses import dataclass

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice, choose_face
from canthus.face.face import Face
from canthus.face.quality import assess
from canthus.gallery.records import Analysis, Undecided
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.original import Original
from canthus.media.photo import decode
from canthus.workflows.analysis import analyse


@dataclass(frozen=True)
class Examined:
    finding: Analysis | Undecided
    warning: str = ""


def examine_all(
    originals: Sequence[Original], wanted: FaceChoice | Face | Floats, engine: Engine
) -> list[Examined | InputError]:
    """`wanted` is a rule for choosing, the face itself, or its two eye centres."""
    results: list[Examined | InputError] = []
    for original in originals:
        try:
            results.append(_examine(engine, original, wanted))
        except InputError as error:
            results.append(error)
    return results


def _examine(engine: Engine, original: Original, wanted: FaceChoice | Face | Floats) -> Examined:
    pixels = decode(original).pixels
    if isinstance(wanted, Face):
        face = wanted
    elif wanted is None or isinstance(wanted, str | int):
        faces = engine.finder.find(pixels, until_central=wanted == "centre")
        if (chosen := choose_face(faces, wanted, pixels)) is None:
            reason = _why_undecided(original.name, len(faces), wanted)
            return Examined(Undecided(reason, tuple(faces), make_thumbnail(pixels)))
        face = chosen
    else:
        face = engine.finder.place(pixels, wanted)
    quality = assess(pixels, face)
    warnings = (quality.unsuitable or "", *quality.warnings)
    return Examined(analyse(engine, pixels, face, quality), " ".join(warnings).strip())


def _why_undecided(name: str, faces: int, choice: FaceChoice) -> str:
    if not faces:
        return f"No face was found in {name}. Place one by its eyes, or discard the photo."
    if isinstance(choice, int):
        return f"{name} has no face number {choice}: it shows {faces}. Pick the subject's."
    return f"{name} shows several faces ({faces}). Pick the subject's."
