"""The gallery's verbs for its log."""

from pathlib import Path
from typing import TYPE_CHECKING

from canthus_app.cli.gallery_verb import Arguments, add_reason, add_verb, one_subject
from canthus_app.cli.options import Commands
from canthus_app.cli.output import RowPrinter, print_notes

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery

IDS_SHOWN = 3  # in the table; --json and --csv give them all


def add_verbs(verbs: Commands) -> None:
    summary = "who changed, searched, viewed or copied what, when and why"
    log = add_verb(verbs, "log", summary, _log, logs=True)
    log.add_argument(
        "--subject",
        metavar="SUBJECT",
        help="only what concerns this label or id; an erased subject's id will do",
    )
    log.add_argument("--csv", type=Path, metavar="FILE", help="export it, in place of printing it")
    add_reason(log)
    summary = "bring a gallery of format 1 to format 2, so that searches are logged"
    add_verb(verbs, "upgrade", summary, _upgrade, writes=True)


def _log(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.history import export_history, history
    from canthus.gallery.layout import parse_id

    about = arguments.subject
    if about is not None and not parse_id(about)[0]:
        about = one_subject(gallery, about).id
    if arguments.csv:
        note = export_history(gallery, arguments.csv, about, arguments.reason)
        print_notes([note] if note else [])
        RowPrinter(arguments.json, file=0).print({"file": str(arguments.csv)})
        return
    table = RowPrinter(arguments.json, time=25, user=12, action=14, ids=31, purpose=0)
    for entry in history(gallery, about):
        row = vars(entry) | {"time": entry.time.isoformat()}
        if not arguments.json:
            row["ids"] = entry.brief_ids(IDS_SHOWN, first=about)
            row["purpose"] = entry.purpose_and_copy
        table.print(row)


def _upgrade(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.audit import upgrade

    upgrade(gallery)
    RowPrinter(arguments.json, gallery=24, format=0).print(
        {"gallery": str(arguments.gallery), "format": 2}
    )
