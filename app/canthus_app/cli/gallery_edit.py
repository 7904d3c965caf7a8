"""The gallery's verbs that change or erase subjects and photos."""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from canthus.gallery.fields import fold
from canthus_app.cli.gallery_verb import (
    SUBJECT_HELP,
    Arguments,
    Verb,
    add_confirmation,
    add_reason,
    add_verb,
    copy_rows,
    each_in_turn,
    one_subject,
    origin_row,
    particulars_row,
    subject_row,
    subject_table,
    typed_date,
)
from canthus_app.cli.options import Commands, add_field_option
from canthus_app.cli.output import RowPrinter

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery

PHOTO_HELP = "an id from `show` or `reviews`"


def add_verbs(verbs: Commands) -> None:
    def changing(name: str, summary: str, verb: Verb) -> argparse.ArgumentParser:
        return add_verb(verbs, name, summary, verb, writes=True)

    add = changing("add", "add a new subject, even a namesake, with no photo yet", _add)
    add.add_argument("label", metavar="LABEL")

    edit = changing("edit", "change a subject's label, fields, date or hold", _edit)
    edit.add_argument("subject", metavar="SUBJECT", help=SUBJECT_HELP)
    edit.add_argument("--label")
    edit.add_argument("--review-by", metavar="DATE", help='"" for none')
    edit.add_argument("--hold", action=argparse.BooleanOptionalAction, help="a legal hold")

    photo = changing("edit-photo", "change a photo's source, dates or fields", _edit_photo)
    photo.add_argument("photo", metavar="PHOTO", help=PHOTO_HELP)
    photo.add_argument("--source")
    photo.add_argument("--captured", metavar="DATE", help='"" for none')
    photo.add_argument("--review-by", metavar="DATE", help='"" for none')
    for parser in add, edit, photo:
        add_field_option(parser, "--field", "an empty value removes the field")

    merge = changing("merge", "make two subjects one", _merge)
    merge.add_argument("keep", metavar="KEEP", help=f"whose id and label stay: {SUBJECT_HELP}")
    merge.add_argument("absorbed", metavar="OTHER")

    split = changing("split", "give some of a subject's photos to a new subject", _split)
    split.add_argument("photos", nargs="+", metavar="PHOTO", help=PHOTO_HELP)
    split.add_argument("--label", required=True, help="the new subject's")

    move = changing("move", "give a photo to another subject", _move)
    move.add_argument("photo", metavar="PHOTO", help=PHOTO_HELP)
    move.add_argument("subject", metavar="SUBJECT", help=SUBJECT_HELP)

    remove = changing("remove", "erase photos, enrolled or in the review queue", _remove)
    remove.add_argument("photos", nargs="+", metavar="PHOTO", help=PHOTO_HELP)
    add_confirmation(remove)
    add_reason(remove)

    erase = changing("erase", "erase subjects and all that is held on them", _erase)
    erase.add_argument("subjects", nargs="+", metavar="SUBJECT", help=SUBJECT_HELP)
    add_confirmation(erase)
    add_reason(erase)


def _add(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.adding import add_subject

    subject = add_subject(gallery, arguments.label, dict(arguments.field))
    subject_table(arguments).print(subject_row(subject))


def _edit(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.editing import edit_subject

    subject = one_subject(gallery, arguments.subject)
    edited = replace(
        subject,
        label=subject.label if arguments.label is None else arguments.label,
        fields=_changed(subject.fields, arguments),
        review_by=typed_date(arguments.review_by, subject.review_by),
        legal_hold=subject.legal_hold if arguments.hold is None else arguments.hold,
    )
    subject_table(arguments).print(subject_row(edit_subject(gallery, edited)))


def _edit_photo(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.conflicts import read_photo_record
    from canthus.gallery.editing import edit_photo

    seen = read_photo_record(gallery, arguments.photo)
    origin, old = seen.origin, seen.particulars
    source = origin.source if arguments.source is None else arguments.source
    origin = replace(
        origin, source=source, captured=typed_date(arguments.captured, origin.captured)
    )
    fields, review_by = (
        _changed(old.fields, arguments),
        typed_date(arguments.review_by, old.review_by),
    )
    came_with = replace(old, fields=fields, review_by=review_by)
    edit_photo(gallery, arguments.photo, origin, came_with, [seen])
    row = origin_row(origin) | particulars_row(gallery.particulars(arguments.photo))
    table = RowPrinter(arguments.json, photo=15, captured=10, review_by=10, source=0)
    table.print({"photo": arguments.photo} | row)


def _changed(fields: Mapping[str, str], arguments: Arguments) -> dict[str, str]:
    spellings = {fold(name): name for name in fields}
    return {**fields} | {spellings.get(fold(name), name): value for name, value in arguments.field}


def _merge(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.editing import merge

    keep, absorbed = (one_subject(gallery, name) for name in (arguments.keep, arguments.absorbed))
    merged = merge(gallery, keep.id, absorbed.id, [keep, absorbed])
    subject_table(arguments).print(subject_row(merged))


def _split(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.editing import split

    subject_table(arguments).print(subject_row(split(gallery, arguments.photos, arguments.label)))


def _move(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.editing import move_photo

    subject = one_subject(gallery, arguments.subject)
    move_photo(gallery, arguments.photo, subject.id)
    subject_table(arguments).print(subject_row(gallery.subject(subject.id)))


def _remove(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.gallery.erasure import remove_photos

    refusals, (message, copies) = remove_photos(gallery, arguments.photos, arguments.reason)

    def outcome(photo_id: str) -> dict[str, Any]:
        if photo_id in refusals:
            raise refusals[photo_id]
        return {"status": "removed", "message": message, "copies": copy_rows(copies)}

    return each_in_turn(arguments, "photo", arguments.photos, outcome)


def _erase(gallery: "Gallery", arguments: Arguments) -> int:
    from canthus.gallery.erasure import erase

    def erase_one(name: str) -> dict[str, Any]:
        subject = one_subject(gallery, name)
        done = erase(gallery, subject.id, arguments.reason, [subject])
        row = {"id": done.subject_id, "photos": done.photos, "copies": copy_rows(done.copies)}
        return {"status": "erased", "message": done.message} | row

    return each_in_turn(arguments, "subject", arguments.subjects, erase_one)
