"""The verbs that create, protect and share a file, which galleries and cases have alike."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from canthus.errors import InputError
from canthus.progress import Workflow, finish
from canthus.storage import passphrases
from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import ProgressLines, RowPrinter, cell
from canthus_app.cli.passphrase import new_passphrase

if TYPE_CHECKING:
    from canthus.casework.case import Case
    from canthus.gallery.gallery import Gallery
    from canthus.storage.file import JournalledFile
    from canthus.storage.keys import Protection

Arguments: TypeAlias = argparse.Namespace
File: TypeAlias = "JournalledFile[Any]"

_NEXT_STEP = {
    "gallery": "Add photos with `canthus enroll`.",
    "case": "Name it with --case in `canthus search` or `canthus triage`.",
}


def add_verbs(verbs: Commands, noun: Literal["gallery", "case"] = "gallery") -> None:
    def add(name: str, summary: str, verb: Callable[[File, Arguments], None]) -> Any:
        parser = add_command(verbs, name, summary)
        parser.add_argument(noun, type=Path, metavar=noun.upper())
        parser.set_defaults(run=partial(_run, verb), noun=noun)
        return parser

    create = add_command(verbs, "create", f"make an empty {noun}")
    create.add_argument(noun, type=Path, metavar=noun.upper())
    create.add_argument("--protect", action="store_true", help="encrypt it under a passphrase")
    create.set_defaults(run=_create, noun=noun)
    _add_first_key_options(create)
    _add_first_key_options(add("protect", "encrypt it under a passphrase", _protect))
    unprotect = add("unprotect", "turn it back into plain HDF5", _unprotect)
    unprotect.add_argument("--yes", action="store_true", required=True, help="anyone can then read")
    add("keys", "list who can open it", _keys)
    adding = add("add-key", "give a person a passphrase of their own", _add_key)
    adding.add_argument("name", metavar="NAME")
    changing = add("change-key", "change a passphrase", _change_key)
    changing.add_argument("name", nargs="?", metavar="NAME", help="default: the one in use")
    for parser in (adding, changing):
        parser.add_argument(
            "--new-passphrase-file", type=Path, metavar="FILE", help="in place of the prompt"
        )
    add("revoke-key", "end a person's passphrase", _revoke_key).add_argument("name", metavar="NAME")
    add("recovery-key", "make a new recovery key, in place of any earlier one", _recovery_key)
    sharing = add("share", "let a group of the operating system read and change it", _share)
    whom = sharing.add_mutually_exclusive_group(required=True)
    whom.add_argument("--group", metavar="GROUP", help="a name or a number")
    whom.add_argument("--private", action="store_true", help="for its owner only, as at first")


def _add_first_key_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help="whose passphrase it is; default: this account's name")
    parser.add_argument("--no-recovery-key", action="store_true", help="do without one")


def _first_keys(arguments: Arguments) -> tuple["Protection", str | None]:
    """For a file that has none yet, with the recovery key among them."""
    from canthus.storage.keys import Protection

    passphrase = passphrases.from_environment() or new_passphrase(
        None, f"in {passphrases.VARIABLE}"
    )
    protection = Protection.new(passphrase, arguments.name)
    if arguments.no_recovery_key:
        return protection, None
    recovery_key = passphrases.new_recovery_key()
    return protection.with_recovery_key(recovery_key), recovery_key


def report(arguments: Arguments, status: str, message: str, **more: str | None) -> None:
    noun = getattr(arguments, "noun", "gallery")
    row = {noun: str(getattr(arguments, noun)), "status": status, "message": message, **more}
    RowPrinter(arguments.json, **{noun: 24}, status=11, message=0).print(row)
    if more.get("recovery_key") and not arguments.json:
        print(f"\nRecovery key: {cell(more['recovery_key'])}\n{passphrases.RECOVERY_ADVICE}")


def _kind(arguments: Arguments) -> "type[Gallery] | type[Case]":
    from canthus.casework.case import Case
    from canthus.gallery.gallery import Gallery

    return Gallery if arguments.noun == "gallery" else Case


def _create(arguments: Arguments) -> int:
    protection, recovery_key = _first_keys(arguments) if arguments.protect else (None, None)
    _kind(arguments).create(getattr(arguments, arguments.noun), protection).close()
    message = _NEXT_STEP[arguments.noun] + (f" {passphrases.NO_WAY_BACK}" if protection else "")
    report(arguments, "created", message, recovery_key=recovery_key)
    return 0


def _run(verb: Callable[[File, Arguments], None], arguments: Arguments) -> int:
    with _kind(arguments).open(getattr(arguments, arguments.noun)) as opened:
        if verb is not _keys:
            opened.file.require_writable()
        verb(opened.file, arguments)
    return 0


def _done(work: Workflow[str]) -> str:
    return finish(work, ProgressLines())


def _protect(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import protect

    if file.protection:
        report(arguments, "unchanged", "It is already protected.", recovery_key=None)
        return
    protection, recovery_key = _first_keys(arguments)
    message = f"{_done(protect(file, protection))} {passphrases.NO_WAY_BACK}"
    report(arguments, "protected", message, recovery_key=recovery_key)


def _unprotect(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import unprotect

    report(arguments, "unprotected", _done(unprotect(file)))


def _keys(file: File, arguments: Arguments) -> None:
    protection = _protection(file)
    table = RowPrinter(arguments.json, name=24, id=10, in_use=0)
    for holder in protection.holders:
        table.print({"name": holder.name, "id": holder.id, "in_use": holder == protection.own})


def _add_key(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import add_person

    _protection(file)
    report(arguments, "added", _done(add_person(file, arguments.name, _new(arguments))))


def _change_key(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import change_passphrase

    protection = _protection(file)
    name = protection.holder(arguments.name or protection.own.name).name
    report(arguments, "changed", _done(change_passphrase(file, name, _new(arguments))))


def _revoke_key(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import revoke

    report(arguments, "revoked", _done(revoke(file, arguments.name)))


def _recovery_key(file: File, arguments: Arguments) -> None:
    from canthus.storage.protecting import set_recovery_key

    key = passphrases.new_recovery_key()
    report(arguments, "changed", _done(set_recovery_key(file, key)), recovery_key=key)


def _share(file: File, arguments: Arguments) -> None:
    from canthus.storage.sharing import share

    report(arguments, "private" if arguments.private else "shared", share(file, arguments.group))


def _protection(file: File) -> "Protection":
    if not file.protection:
        raise InputError(f"{file.path} is not protected.")
    return file.protection


def _new(arguments: Arguments) -> str:
    return new_passphrase(arguments.new_passphrase_file, "with --new-passphrase-file")
