"""Protecting a gallery or case, changing who can open it, and turning it back.

Each writes the file anew under a new key, so that no earlier key or copy opens what comes later.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from canthus.errors import InputError
from canthus.progress import Workflow
from canthus.storage.damage import failing_to
from canthus.storage.file import JournalledFile
from canthus.storage.keys import Protection
from canthus.storage.unfinished import discard_unfinished

PLAIN_REMAINS = (
    "The plain file was overwritten, but earlier backups and exports are still plain, and a"
    " snapshot or a solid-state drive can keep its old blocks."
)
OLD_COPIES_OPEN = "Backups and cases that were made before keep the keys that they had."
_DOING = "changing its keys"


def protect(file: JournalledFile[Any], protection: Protection) -> Workflow[str]:
    """Each of these returns what the analyst should know."""
    with file.alone("protecting it"), failing_to("protect", file.path):
        if _current(file):
            raise InputError(f"{file.path} is already protected.")
        if file.path.stat().st_nlink > 1:
            raise InputError(
                f"{file.path} has a second name (a hard link), under which it would stay plain."
                " Remove that name first."
            )
        yield from _change(file, protection, "protect")
    left = discard_unfinished(file.path, file.format.title)
    unreached = (f"An unfinished plain backup could not be reached: {path}." for path in left)
    return " ".join([PLAIN_REMAINS, *unreached])


def unprotect(file: JournalledFile[Any]) -> Workflow[str]:
    yield from _edit(file, "unprotect", lambda _: None)
    return "It is plain HDF5 again, which anyone who gets the file can read."


def add_person(file: JournalledFile[Any], name: str, passphrase: str) -> Workflow[str]:
    yield from _edit(file, "add key", lambda old: old.with_person(name, passphrase))
    return f"{name} can now open it. {OLD_COPIES_OPEN}"


def change_passphrase(file: JournalledFile[Any], name: str, passphrase: str) -> Workflow[str]:
    yield from _edit(file, "change key", lambda old: old.with_changed(name, passphrase))
    return f"The old passphrase no longer opens it. {OLD_COPIES_OPEN}"


def set_recovery_key(file: JournalledFile[Any], recovery_key: str) -> Workflow[str]:
    yield from _edit(file, "recovery key", lambda old: old.with_recovery_key(recovery_key))
    return f"No earlier recovery key opens it. {OLD_COPIES_OPEN}"


def revoke(file: JournalledFile[Any], name: str) -> Workflow[str]:
    yield from _edit(file, "revoke key", lambda old: old.without(name))
    return (
        f"{name} can no longer open it. {OLD_COPIES_OPEN} Also take away their right to write the"
        " file, and make a new recovery key if they have seen it."
    )


def _current(file: JournalledFile[Any]) -> Protection | None:
    with file.reading():
        return file.protection


def _edit(
    file: JournalledFile[Any], action: str, edit: Callable[[Protection], Protection | None]
) -> Workflow[None]:
    with file.alone(_DOING):
        if not (old := _current(file)):
            raise InputError(f"{file.path} is not protected.")
        yield from _change(file, edit(old), action)


def _change(file: JournalledFile[Any], new: Protection | None, action: str) -> Workflow[None]:
    old = file.protection
    ids = sorted({each.id for each in {*old.holders} ^ {*new.holders}}) if old and new else []
    log = partial(file.format.log_keys_changed, action=action, ids=ids, protected=bool(new))
    return file.rewrite(new, _DOING, log)
