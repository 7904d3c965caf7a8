"""The gallery's verbs that look at faces: the review queue, corrections and rebuilding."""

import argparse
import math
import sys
from typing import TYPE_CHECKING

from canthus.errors import InputError
from canthus.progress import finish
from canthus_app.cli.gallery_verb import (
    ID_WIDTH,
    Arguments,
    add_verb,
    origin_row,
    photo_row,
    photo_table,
)
from canthus_app.cli.options import Commands, add_face_options
from canthus_app.cli.output import ProgressLines, Table, cell

if TYPE_CHECKING:
    from collections.abc import Sequence

    from canthus.arrays import Pixels
    from canthus.engine import Engine
    from canthus.face.face import Face
    from canthus.gallery.gallery import Gallery


def add_verbs(verbs: Commands) -> None:
    add_verb(verbs, "reviews", "list the photos that wait for a face to be chosen", _reviews)

    resolve = add_verb(verbs, "resolve", "enrol a photo that waits", _resolve, writes=True)
    resolve.add_argument("photo", metavar="PHOTO", help="an id from `reviews`")
    add_face_options(resolve)

    correct = add_verb(verbs, "correct", "correct a photo's landmarks", _correct, writes=True)
    correct.add_argument("photo", metavar="PHOTO", help="an id from `show`")
    add_face_options(correct)
    correct.add_argument(
        "--pin",
        type=_pin,
        action="append",
        default=[],
        metavar="N=X,Y",
        help="put landmark N (from 0) there and refit the rest; can be repeated",
    )

    summary = "make the templates that the installed models need"
    add_verb(verbs, "rebuild", summary, _rebuild, writes=True)


def _reviews(gallery: "Gallery", arguments: Arguments) -> None:
    table = Table(arguments.json, photo=ID_WIDTH, subject=24, file=32, message=0)
    for item in gallery.reviews():
        faces = [{"box": face.box, "eyes": face.eyes.round(2).tolist()} for face in item.faces]
        row = {"photo": item.id, "subject": item.subject, "id": item.subject_id}
        table.print(row | origin_row(item.origin) | {"message": item.reason, "faces": faces})


def _resolve(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.workflows.correct import correct, stored_pixels

    engine, item = Engine(), gallery.review(arguments.photo)
    face = _chosen(engine, stored_pixels(gallery, item.id), item.faces, arguments)
    photo_table(arguments).print(photo_row(correct(engine, gallery, item.id, face)))


def _correct(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.face.masm import refit
    from canthus.workflows.correct import correct, stored_pixels

    if not (arguments.face or arguments.eyes or arguments.pin):
        raise InputError("Say what to correct, with --face, --eyes or --pin.")
    engine, photo = Engine(), gallery.photo(arguments.photo)
    pixels, face = stored_pixels(gallery, photo.id), photo.face
    if arguments.face or arguments.eyes:
        face = _chosen(engine, pixels, engine.finder.find(pixels), arguments)
    if arguments.pin:
        face = refit(pixels, face, dict(arguments.pin))
    photo_table(arguments).print(photo_row(correct(engine, gallery, photo.id, face)))


def _chosen(
    engine: "Engine", pixels: "Pixels", faces: "Sequence[Face]", arguments: Arguments
) -> "Face":
    import numpy as np

    from canthus.face.choice import choose_face

    if arguments.eyes:
        return engine.finder.place(pixels, np.array(arguments.eyes))
    face = choose_face(faces, arguments.face, pixels)
    if face is None:
        raise InputError(
            f"Faces found: {len(faces)}. Pick one of them with --face, or place one with --eyes."
        )
    return face


def _rebuild(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.engine import Engine
    from canthus.workflows.rebuild import rebuild

    engine = Engine()
    for problem in engine.problems:
        print(f"canthus: {cell(problem)}", file=sys.stderr)
    rebuilt = finish(rebuild(engine, gallery), ProgressLines())
    problems = rebuilt.problems if arguments.json else " ".join(rebuilt.problems) or "none"
    table = Table(arguments.json, rebuilt=8, problems=0)
    table.print({"rebuilt": rebuilt.photos, "problems": problems})
    return 1 if rebuilt.problems else 0


def _pin(text: str) -> tuple[int, tuple[float, float]]:
    from canthus.face.landmarks import COUNT

    problem = argparse.ArgumentTypeError(f"expected N=X,Y with N under {COUNT}, not {text!r}")
    number, _, place = text.partition("=")
    try:
        index, (x, y) = int(number), map(float, place.split(","))
    except ValueError:
        raise problem from None
    if not (0 <= index < COUNT and math.isfinite(x) and math.isfinite(y)):
        raise problem
    return index, (x, y)
