"""The gallery's verbs that only look."""

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from canthus.progress import finish
from canthus_app.cli.gallery_verb import (
    ID_WIDTH,
    SUBJECT_HELP,
    Arguments,
    add_reason,
    add_verb,
    one_subject,
    photo_row,
    photo_table,
    print_due,
    subject_row,
    subject_table,
)
from canthus_app.cli.options import Commands, add_field_option
from canthus_app.cli.output import ProgressLines, RowPrinter, print_notes

if TYPE_CHECKING:
    from canthus.gallery.browse import Query
    from canthus.gallery.gallery import Gallery


def add_verbs(verbs: Commands) -> None:
    listing = add_verb(verbs, "list", "list the subjects", _list, logs=True)
    add_selection(listing)
    add_reason(listing)
    show = add_verb(verbs, "show", "a subject's fields and photos", _show, logs=True)
    show.add_argument("subject", metavar="SUBJECT", help=SUBJECT_HELP)
    add_reason(show)
    add_verb(verbs, "info", "count the subjects, photos and templates", _info)
    add_verb(verbs, "duplicates", "find one person or one photo under two ids", _duplicates)


def add_selection(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--filter", default="", metavar="WORDS", help="an id, or parts of labels and fields"
    )
    add_field_option(parser, "--where", "only those with this value, or in this range")
    parser.add_argument("--due", action="store_true", help="only those due for review")
    parser.add_argument("--held", action="store_true", help="only those under a legal hold")
    parser.add_argument(
        "--sort", metavar="KEY", help="subject, photos, review_by, legal_hold or a field's name"
    )
    parser.add_argument("--descending", action="store_true")


def query_of(gallery: "Gallery", arguments: Arguments) -> "Query":
    from canthus.gallery.browse import Query, SortColumn

    columns = {"subject": SortColumn.LABEL} | {column.value: column for column in SortColumn}
    name = arguments.sort
    sort = name if name in gallery.summary().fields else columns.get(name, name)
    where = dict(arguments.where)
    return Query(arguments.filter, where, sort, arguments.descending, arguments.due, arguments.held)


def _list(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.audit import record_lookup
    from canthus.gallery.browse import each_subject, select

    table, query = subject_table(arguments), query_of(gallery, arguments)
    rows = select(gallery, query)
    print_notes(filter(None, [record_lookup(gallery, query, rows, arguments.reason)]))
    for subject in each_subject(gallery, rows):
        table.print(subject_row(subject))
    if not arguments.due:
        print_due(gallery)


def _show(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery import audit

    with gallery.reading():
        subject = one_subject(gallery, arguments.subject)
        photos = [photo_row(gallery.photo(photo_id)) for photo_id in subject.photo_ids]
    note = audit.record(gallery, "view", (subject.id, *subject.photo_ids), arguments.reason)
    print_notes([note] if note else [])
    more = {"enrolled": photos, "in_review": subject.review_ids}
    subject_table(arguments).print(subject_row(subject) | more)
    if arguments.json:
        return
    fields = [{"field": name, "value": value} for name, value in subject.fields.items()]
    came_with = [
        {"photo": photo["photo"], "field": name, "value": value}
        for photo in photos
        for name, value in [*photo["fields"].items(), ("Review by", photo["review_by"])]
        if value
    ]
    for table, rows in (
        (RowPrinter(False, field=28, value=0), fields),
        (photo_table(arguments), photos),
        (RowPrinter(False, photo=ID_WIDTH, field=28, value=0), came_with),
    ):
        if rows:
            print()
        for row in rows:
            table.print(row)


def _info(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.hits import unsolved_counts
    from canthus.gallery.retention import due_for_review

    widths = {"subjects": 9, "photos": 9, "reviews": 7, "due": 7, "unsolved": 8, "open_hits": 9}
    table = RowPrinter(arguments.json, **widths, revision=9, templates=0)
    summary, due, held = gallery.summary(), due_for_review(gallery), unsolved_counts(gallery)
    more = {"due": due.subjects + due.unsolved, "unsolved": held.faces, "open_hits": held.open_hits}
    templates = ", ".join(f"{kind}: {count}" for kind, count in summary.kinds.items())
    table.print(asdict(summary) | more | ({} if arguments.json else {"templates": templates}))


def _duplicates(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.engine import Engine
    from canthus.workflows.duplicates import find_duplicates

    widths = {"first": 22, "first_id": ID_WIDTH, "second": 22, "second_id": 0}
    table = RowPrinter(arguments.json, reason=11, similarity=10, score=6, **widths)
    for duplicate in finish(find_duplicates(Engine(), gallery), ProgressLines()):
        row: dict[str, object] = {"reason": duplicate.reason, "similarity": duplicate.similarity}
        row["score"] = duplicate.score
        for side, photo in ("first", duplicate.first), ("second", duplicate.second):
            row |= {side: photo.subject, f"{side}_id": photo.subject_id, f"{side}_photo": photo.id}
        table.print(row)
