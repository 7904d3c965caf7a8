"""What the gallery's verbs share: their arguments, naming a subject, and the rows they print."""

import argparse
from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from canthus.errors import InputError
from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import RowPrinter, print_notes

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery
    from canthus.gallery.history import Copy
    from canthus.gallery.records import Origin, Particulars, StoredPhoto, Subject

Arguments: TypeAlias = argparse.Namespace
Verb: TypeAlias = Callable[["Gallery", Arguments], int | None]  # the exit status, if not 0

SUBJECT_HELP = "a label, or an id where namesakes share it"
ID_WIDTH = 15
MOST_SUGGESTED = 3


def add_verb(
    verbs: Commands,
    name: str,
    summary: str,
    verb: Verb,
    *,
    writes: bool = False,
    logs: bool = False,
) -> argparse.ArgumentParser:
    """A verb that `writes` is refused a read-only gallery. One that only `logs` goes on."""

    def run(arguments: Arguments) -> int:
        from canthus.gallery.gallery import Gallery

        with Gallery.open(arguments.gallery, read_only=not (writes or logs)) as gallery:
            if writes:
                gallery.require_writable()
            return verb(gallery, arguments) or 0

    return add_plain_verb(verbs, name, summary, run)


def add_plain_verb(
    verbs: Commands, name: str, summary: str, run: Callable[[Arguments], int]
) -> argparse.ArgumentParser:
    """For a verb that has work to do even where the gallery does not open."""
    parser = add_command(verbs, name, summary)
    parser.add_argument("gallery", type=Path, metavar="GALLERY")
    parser.set_defaults(run=run)
    return parser


def add_confirmation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", required=True, help="it cannot be undone")


def add_reason(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reason", default="", metavar="TEXT", help="the case or the reason, for the gallery's log"
    )


def print_due(gallery: "Gallery") -> None:
    from canthus.gallery.retention import due_for_review

    due = due_for_review(gallery)
    counts = {"gallery": due.subjects, "unsolved": due.unsolved}
    if commands := [f"`canthus {name} list --due`" for name, count in counts.items() if count]:
        print_notes([f"{due.message} To see which, run {' and '.join(commands)}."])


def one_subject(gallery: "Gallery", name: str) -> "Subject":
    found = gallery.find(name)
    if not found:
        raise InputError(f"No subject has the label or id {name}.{_near_misses(gallery, name)}")
    if len(found) > 1:
        ids = ", ".join(subject.id for subject in found)
        raise InputError(f"{len(found)} subjects are labelled {name}. Give one's id: {ids}.")
    return found[0]


def _near_misses(gallery: "Gallery", name: str) -> str:
    """Someone who is held in another letter case, or as an alias, must not pass for absent."""
    from canthus.gallery.browse import Query, each_subject, select

    if not name.strip():
        return ""
    near = each_subject(gallery, select(gallery, Query(name))[:MOST_SUGGESTED])
    listed = ", ".join(f"{subject.label} ({subject.id})" for subject in near)
    return listed and f" Among those whose label or fields hold those words: {listed}."


def subject_table(arguments: Arguments) -> RowPrinter:
    return RowPrinter(arguments.json, subject=28, photos=6, id=ID_WIDTH, review_by=10, legal_hold=0)


def subject_row(subject: "Subject") -> dict[str, Any]:
    return {
        "subject": subject.label,
        "photos": len(subject.photo_ids),
        "id": subject.id,
        "fields": dict(subject.fields),
        "review_by": subject.review_by and subject.review_by.isoformat(),
        "legal_hold": subject.legal_hold,
    }


def photo_table(arguments: Arguments) -> RowPrinter:
    return RowPrinter(
        arguments.json, photo=ID_WIDTH, subject=24, quality=7, captured=10, source=16, file=0
    )


def photo_row(photo: "StoredPhoto") -> dict[str, Any]:
    return {
        "photo": photo.id,
        "subject": photo.subject,
        "id": photo.subject_id,
        **origin_row(photo.origin),
        **particulars_row(photo.particulars),
        "sha256": photo.sha256,
        "quality": photo.quality,
        "eyes": photo.face.eyes.round(2).tolist(),
        "landmarks": photo.face.points.round(2).tolist(),
    }


def particulars_row(particulars: "Particulars") -> dict[str, Any]:
    day = particulars.review_by
    return {"fields": dict(particulars.fields), "review_by": day and day.isoformat()}


def copy_rows(copies: Iterable["Copy"]) -> list[dict[str, Any]]:
    return [vars(copy) | {"time": copy.time.isoformat()} for copy in copies]


def origin_row(origin: "Origin") -> dict[str, Any]:
    return {
        "file": origin.name,
        "source": origin.source,
        "captured": origin.captured and origin.captured.isoformat(),
        "page": origin.page,
        "seconds": origin.seconds,
        "camera": origin.camera,
        "aspect": origin.aspect,
    }


def typed_date(typed: str | None, current: date | None) -> date | None:
    """An option that was not given leaves the date as it is, and an empty one removes it."""
    from canthus.media.dates import parse_date

    if typed is None:
        return current
    return parse_date(typed) if typed.strip() else None


def each_in_turn(
    arguments: Arguments, key: str, names: list[str], act: Callable[[str], dict[str, Any]]
) -> int:
    """One refusal does not stop the rest."""
    from canthus.gallery.erasure import COPIES_NAMED

    copies: dict[tuple[str, str], dict[str, Any]] = {}
    table, status = RowPrinter(arguments.json, **{key: 24}, status=9, message=0), 0
    for name in names:
        try:
            row = act(name)
        except InputError as error:
            row, status = {"status": "refused", "message": str(error)}, 1
        table.print({key: name} | row)
        if not arguments.json and len(row.get("copies", ())) > COPIES_NAMED:
            copies |= {(each["kind"], each["path"]): each for each in row["copies"]}
    listing = RowPrinter(False, kind=7, time=25, user=12, path=0)
    for copy in copies.values():  # of which the messages had room for a few
        listing.print(copy)
    return status
