"""The gallery's verbs that work on the file as a whole."""

from pathlib import Path
from typing import TYPE_CHECKING

from canthus.errors import GalleryError
from canthus.progress import finish
from canthus.storage.passphrases import read_passphrase
from canthus_app.cli.gallery_read import add_selection, query_of
from canthus_app.cli.gallery_verb import Arguments, add_plain_verb, add_reason, add_verb
from canthus_app.cli.options import Commands
from canthus_app.cli.output import ProgressLines, RowPrinter, print_notes
from canthus_app.cli.protection import report

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery


def add_verbs(verbs: Commands) -> None:
    add_plain_verb(verbs, "check", "verify every hash and cross-reference", _check)

    export = add_verb(verbs, "export", "write out originals and spreadsheets", _export, logs=True)
    export.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty one")
    add_selection(export)
    add_reason(export)

    backup = add_verb(verbs, "backup", "make a checked copy", _back_up, logs=True)
    backup.add_argument("backup", type=Path, metavar="BACKUP")
    add_reason(backup)
    backup.add_argument(
        "--replace", action="store_true", help="replace an earlier copy of this gallery"
    )

    restore = add_plain_verb(verbs, "restore", "make a gallery from a backup", _restore)
    restore.add_argument("--from", dest="backup", type=Path, metavar="BACKUP", required=True)
    restore.add_argument(
        "--replace",
        action="store_true",
        help="replace GALLERY, losing its later changes but no hold",
    )
    restore.add_argument(
        "--holds-from", type=Path, metavar="FILE", help="place this later gallery's legal holds too"
    )
    restore.add_argument(
        "--backup-passphrase-file", type=Path, metavar="FILE", help="if it was another at the time"
    )


def _check(arguments: Arguments) -> int:
    from canthus.gallery.check import check
    from canthus.gallery.gallery import Gallery

    try:
        with Gallery.open(arguments.gallery, read_only=True) as gallery:
            problems = finish(check(gallery), ProgressLines())
    except GalleryError as error:
        _print_problems(arguments, [str(error)])
        raise
    _print_problems(arguments, problems)
    return 1 if problems else 0


def _print_problems(arguments: Arguments, problems: list[str]) -> None:
    table = RowPrinter(arguments.json, ok=3, problems=0)
    for shown in [problems] if arguments.json else problems or ["none"]:
        table.print({"gallery": str(arguments.gallery), "ok": not problems, "problems": shown})


def _export(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.browse import select
    from canthus.workflows.export import export, export_notes

    rows = select(gallery, query_of(gallery, arguments))
    photos = finish(export(gallery, arguments.folder, rows, arguments.reason), ProgressLines())
    print_notes(export_notes(gallery))
    table = RowPrinter(arguments.json, subjects=8, photos=8, folder=0)
    table.print({"subjects": len(rows), "photos": photos, "folder": str(arguments.folder)})


def _back_up(gallery: "Gallery", arguments: Arguments) -> None:
    from canthus.gallery.backup import back_up

    work = back_up(gallery, arguments.backup, arguments.replace, arguments.reason)
    print_notes(filter(None, [finish(work, ProgressLines())]))
    report(arguments, "backed_up", f"Later erasures will not reach {arguments.backup}.")


def _restore(arguments: Arguments) -> int:
    from canthus.gallery.backup import restore

    file = arguments.backup_passphrase_file
    work = restore(
        arguments.backup,
        arguments.gallery,
        arguments.replace,
        arguments.holds_from,
        backup_passphrase=file and read_passphrase(file),
    )
    report(arguments, "restored", finish(work, ProgressLines()))
    return 0
