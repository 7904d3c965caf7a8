"""`canthus unsolved`: faces that wait for their person to be enrolled, and their hits."""

import argparse
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from canthus.errors import InputError
from canthus.progress import finish
from canthus_app.cli import options, preparing
from canthus_app.cli.gallery_verb import (
    ID_WIDTH,
    Arguments,
    add_confirmation,
    add_reason,
    add_verb,
    copy_rows,
    each_in_turn,
    typed_date,
)
from canthus_app.cli.output import ProgressLines, RowPrinter, cell, print_notes

if TYPE_CHECKING:
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.gallery.unsolved import UnsolvedFace

FACE_HELP = "an id from `list`, or a reference that only one face has"
HITS_ADVICE = "`canthus unsolved hits` lists them."


def add_parser(commands: options.Commands) -> None:
    summary = "keep unknown faces, and see whom they have come to resemble"
    parser = commands.add_parser("unsolved", help=summary, description=summary)
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)

    add = add_verb(verbs, "add", "keep each probe as an unsolved face", _add, writes=True)
    add.add_argument("probes", type=Path, nargs="+", metavar="PROBE")
    add.add_argument("--reference", required=True, metavar="TEXT", help="the case's")
    add.add_argument("--review-by", metavar="DATE", help="default: a year from today")
    add.add_argument(
        "--together", action="store_true", help="the probes show one person: keep them as one"
    )
    options.add_rate_option(add, "the chance of ever raising a hit if the person is never enrolled")
    options.add_face_options(add)
    preparing.add_options(add, "preparing each probe")
    add.set_defaults(refuse=add.error)

    listing = add_verb(verbs, "list", "list the unsolved faces", _list)
    listing.add_argument("--due", action="store_true", help="only those due for review")

    hits = add_verb(verbs, "hits", "list the hits that wait for a decision", _hits, logs=True)
    hits.add_argument("--all", action="store_true", help="also those that have been decided")
    add_reason(hits)

    for name, summary, verb in (
        ("confirm", "take hits forward as leads", partial(_decide, "confirmed")),
        ("dismiss", "set hits aside", partial(_decide, "dismissed")),
        ("reopen", "put hits back among the open ones", partial(_decide, "open")),
    ):
        deciding = add_verb(verbs, name, summary, verb, writes=True)
        deciding.add_argument("hits", nargs="+", metavar="HIT", help="an id from `hits`")
        add_reason(deciding)

    edit = add_verb(verbs, "edit", "change a face's reference, date or hold", _edit, writes=True)
    edit.add_argument("face", metavar="FACE", help=FACE_HELP)
    edit.add_argument("--reference", metavar="TEXT")
    edit.add_argument("--review-by", metavar="DATE", help='"" for none')
    edit.add_argument("--hold", action=argparse.BooleanOptionalAction, help="a legal hold")

    erase = add_verb(verbs, "erase", "erase unsolved faces and their hits", _erase, writes=True)
    erase.add_argument("faces", nargs="+", metavar="FACE", help=FACE_HELP)
    add_confirmation(erase)
    add_reason(erase)

    export = add_verb(verbs, "export", "write out originals and spreadsheets", _export, logs=True)
    export.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty one")
    add_reason(export)


def report_hits(engine: "Engine", gallery: "Gallery", open_before: int | None = None) -> None:
    """Compare whatever is outstanding, and say if there are more open hits than before."""
    from canthus.gallery.hits import hit_rows, new_hits_message
    from canthus.workflows.unsolved_hits import find_hits

    compared = finish(find_hits(engine, gallery), ProgressLines())
    count = len(compared.hits) if open_before is None else len(hit_rows(gallery)) - open_before
    print_notes([f"{new_hits_message(count)} {HITS_ADVICE}"] * (count > 0))
    print_notes(compared.problems)


def _add(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.engine import Engine
    from canthus.gallery.hits import unsolved_counts
    from canthus.gallery.unsolved import checked_reference
    from canthus.media.photo import photo_paths

    paths = [page for path in arguments.probes for page in photo_paths(path)]
    if arguments.eyes and len(paths) > 1:
        arguments.refuse(f"--eyes places the face in one photo, and there are {len(paths)}")
    try:
        arguments.reference = checked_reference(arguments.reference)
        review_by = typed_date(arguments.review_by, None)
    except InputError as error:  # it is no probe's fault
        arguments.refuse(cell(error))
    engine, refused = Engine(), False
    print_notes(engine.problems)
    table = RowPrinter(arguments.json, status=13, reference=16, id=ID_WIDTH, message=0)
    for group in [paths] if arguments.together else [[path] for path in paths]:
        row = _keep(engine, gallery, group, review_by, arguments)
        refused |= row["id"] is None or bool(row["left_out"])
        print_notes(f"{each['probe']}: left out. {each['message']}" for each in row["left_out"])
        table.print({"reference": arguments.reference, "probes": list(map(str, group))} | row)
    report_hits(engine, gallery)
    print_notes(filter(None, [unsolved_counts(gallery).expectation]))
    return int(refused)


def _keep(
    engine: "Engine",
    gallery: "Gallery",
    paths: Sequence[Path],
    review_by: date | None,
    arguments: Arguments,
) -> dict[str, Any]:
    from canthus.workflows.locate import Located, Refusal, locate
    from canthus.workflows.unsolved import keep_unsolved

    preparation, wanted = preparing.preparation(arguments), arguments.eyes or arguments.face
    looked = [(path, locate(engine, path, wanted, preparation)) for path in paths]
    for path, each in looked:
        preparing.print_reading(path, each.reading_notes)
    found = [(path, each) for path, each in looked if isinstance(each, Located)]
    refusals = [(path, each) for path, each in looked if isinstance(each, Refusal)]
    if not found:
        first = refusals[0][1]
        return {"status": first.status, "message": first.message, "id": None, "left_out": []}
    faces = [(each.photo, each.face) for _, each in found]
    rate = arguments.false_alarm_rate
    kept = finish(keep_unsolved(engine, gallery, faces, arguments.reference, review_by, rate))
    reasons = [(path, each.message) for path, each in refusals]
    reasons += [(found[place][0], why) for place, why in kept.left_out.items()]
    left_out = [{"probe": str(path), "message": why} for path, why in reasons]
    row = {"status": kept.status, "message": kept.message, "id": None, "left_out": left_out}
    return row | (_face_row(kept.face) if kept.face else {})


def _list(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.hits import unsolved_counts
    from canthus.gallery.unsolved import each_unsolved

    table = _face_table(arguments)
    for face in each_unsolved(gallery):
        if face.due or not arguments.due:
            table.print(_face_row(face))
    print_notes(filter(None, [unsolved_counts(gallery).expectation]))


def _hits(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.gallery import audit
    from canthus.gallery.hits import LEAD, list_hits, unsolved_counts
    from canthus.workflows.export_unsolved import hit_row
    from canthus.workflows.unsolved_hits import find_hits

    print_notes(finish(find_hits(Engine(), gallery), ProgressLines()).problems)
    hits = list_hits(gallery, decided=arguments.all)
    ids = [each for hit in hits for each in hit.ids]
    note = hits and audit.record(gallery, "view hits", ids, arguments.reason)
    widths = {"status": 9, "score": 6, "threshold": 9, "reference": 16, "subject": 24}
    table = RowPrinter(arguments.json, id=ID_WIDTH, **widths, other_reference=0)
    for hit in hits:
        # A row has either a subject or another reference.
        table.print({key: value for key, value in hit_row(hit).items() if value is not None})
    print_notes(filter(None, [note or "", LEAD * bool(hits), unsolved_counts(gallery).expectation]))


def _decide(
    status: Literal["confirmed", "dismissed", "open"], gallery: "Gallery", arguments: Arguments
) -> int:
    from canthus.gallery.hits import decide

    def one(identifier: str) -> dict[str, Any]:
        hit = decide(gallery, identifier, status, arguments.reason)
        message = f"{hit.reference} and {hit.subject or hit.other_reference}"
        return {"status": hit.status, "reference": hit.reference, "message": message}

    return each_in_turn(arguments, "hit", arguments.hits, one)


def _edit(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.unsolved import edit_unsolved, find_unsolved

    face = find_unsolved(gallery, arguments.face)
    edited = edit_unsolved(
        gallery,
        face,
        face.reference if arguments.reference is None else arguments.reference,
        typed_date(arguments.review_by, face.review_by),
        face.legal_hold if arguments.hold is None else arguments.hold,
    )
    _face_table(arguments).print(_face_row(edited))


def _erase(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.gallery.unsolved import erase_unsolved, find_unsolved

    def one(name: str) -> dict[str, Any]:
        face = find_unsolved(gallery, name)
        message, copies = erase_unsolved(gallery, face.id, arguments.reason)
        return {"status": "erased", "message": message, "id": face.id, "copies": copy_rows(copies)}

    return each_in_turn(arguments, "face", arguments.faces, one)


def _export(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.audit import unlogged_note
    from canthus.workflows.export_unsolved import export_unsolved

    count = finish(export_unsolved(gallery, arguments.folder, arguments.reason), ProgressLines())
    print_notes(filter(None, [unlogged_note(gallery)]))
    table = RowPrinter(arguments.json, faces=8, folder=0)
    table.print({"faces": count, "folder": str(arguments.folder)})


def _face_table(arguments: Arguments) -> RowPrinter:
    widths = {"reference": 24, "id": ID_WIDTH, "images": 6, "review_by": 10, "legal_hold": 0}
    return RowPrinter(arguments.json, **widths)


def _face_row(face: "UnsolvedFace") -> dict[str, Any]:
    return {
        "reference": face.reference,
        "id": face.id,
        "images": len(face.images),
        "review_by": face.review_by and face.review_by.isoformat(),
        "legal_hold": face.legal_hold,
        "false_alarm_rate": face.rate,
    }
