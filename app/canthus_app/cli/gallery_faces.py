"""The gallery's verbs that look at faces: the review queue, corrections and rebuilding."""

import argparse
import math
from typing import TYPE_CHECKING

from canthus.errors import CanthusError, InputError
from canthus.progress import finish
from canthus_app.cli.gallery_verb import (
    ID_WIDTH,
    Arguments,
    add_verb,
    origin_row,
    particulars_row,
    photo_row,
    photo_table,
)
from canthus_app.cli.options import FACE_ADVICE, Commands, add_face_options
from canthus_app.cli.output import ProgressLines, RowPrinter, print_notes
from canthus_app.cli.unsolved import report_hits

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from canthus.arrays import Pixels
    from canthus.engine import Engine
    from canthus.face.face import Face
    from canthus.gallery.conflicts import Seen
    from canthus.gallery.gallery import Gallery
    from canthus.media.photo import Photo


def add_verbs(verbs: Commands) -> None:
    add_verb(
        verbs, "reviews", "list the photos that wait for a face to be chosen or confirmed", _reviews
    )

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
    table = RowPrinter(arguments.json, photo=ID_WIDTH, subject=24, file=32, message=0)
    for item in gallery.reviews():
        faces = [{"box": face.box, "eyes": face.eyes.round(2).tolist()} for face in item.faces]
        row: dict[str, object] = {"photo": item.id, "subject": item.subject, "id": item.subject_id}
        row |= origin_row(item.origin) | particulars_row(item.particulars)
        table.print(row | {"message": item.reason, "faces": faces})


def _resolve(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.workflows.correct import stored_original

    engine, item = Engine(), gallery.review(arguments.photo)
    face = _chosen(engine, stored_original(gallery, item.id), arguments, lambda _: item.faces)
    _give_face(engine, gallery, item, face, arguments)


def _correct(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.face.masm import refit
    from canthus.workflows.correct import stored_original

    if not (arguments.face or arguments.eyes or arguments.pin):
        raise CanthusError("Say what to correct, with --face, --eyes or --pin.")
    engine, stored = Engine(), gallery.photo(arguments.photo)
    photo, face = stored_original(gallery, stored.id), stored.face
    if arguments.face or arguments.eyes:
        face = _chosen(engine, photo, arguments)
    if arguments.pin:
        face = refit(photo.pixels, face, dict(arguments.pin))
    _give_face(engine, gallery, stored, face, arguments)


def _give_face(
    engine: "Engine", gallery: "Gallery", seen: "Seen", face: "Face", arguments: Arguments
) -> None:
    from canthus.gallery.hits import hit_rows
    from canthus.workflows.correct import correct

    open_hits = len(hit_rows(gallery))
    photo_table(arguments).print(photo_row(correct(engine, gallery, seen.id, face, [seen])))
    report_hits(engine, gallery, open_hits)


def _chosen(
    engine: "Engine",
    photo: "Photo",
    arguments: Arguments,
    find: "Callable[[Pixels], Sequence[Face]] | None" = None,
) -> "Face":
    from canthus.workflows.locate import Refusal, pick_face

    face, _ = pick_face(engine, photo, arguments.eyes or arguments.face, find)
    if isinstance(face, Refusal):
        raise InputError(f"{face.message} {FACE_ADVICE}")
    return face


def _rebuild(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.engine import Engine
    from canthus.workflows.rebuild import rebuild

    engine = Engine()
    print_notes(engine.problems)
    rebuilt = finish(rebuild(engine, gallery), ProgressLines())
    problems = rebuilt.problems if arguments.json else " ".join(rebuilt.problems) or "none"
    table = RowPrinter(arguments.json, rebuilt=8, problems=0)
    table.print({"rebuilt": rebuilt.photos, "problems": problems})
    report_hits(engine, gallery)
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
