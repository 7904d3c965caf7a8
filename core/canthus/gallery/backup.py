"""Backups. One is an ordinary gallery, checked before it gets its name."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from canthus.errors import GalleryError, InputError
from canthus.gallery import audit
from canthus.gallery.check import check_file
from canthus.gallery.gallery import Gallery
from canthus.gallery.later import LaterState
from canthus.gallery.layout import FORMAT
from canthus.progress import Workflow
from canthus.storage.creation import replacing
from canthus.storage.damage import DamageError
from canthus.storage.drafts import beside, real_path
from canthus.storage.header import FileHeader
from canthus.storage.keys import Passphrase, Protection
from canthus.storage.passphrases import PassphraseError
from canthus.storage.snapshot import protection_of
from canthus.storage.unfinished import discard_unfinished, noting_copy

ERASED_RETURN = "Anyone who was erased after the backup was made is in the gallery again."


def back_up(
    gallery: Gallery, path: Path | str, replace: bool = False, purpose: str = ""
) -> Workflow[str | None]:
    """The copy has the gallery's protection. Returns a note if the backup could not be logged.

    Args:
        replace: applies only to an earlier copy of the same gallery, which loses nothing.
    """
    path = Path(path)
    with _drafting(gallery.path, path, replace) as partial:
        if path.exists():
            _require_earlier_copy(path, gallery)
        with (
            Gallery.open(gallery.path, True, gallery.protection) as own,
            partial.open("wb") as file,
        ):
            yield from own.file.copy_to(file)
        yield from _require_sound(partial, own.protection, gallery.path)
    return audit.record(gallery, audit.BACKUP, purpose=purpose, copy=path)


def restore(
    backup: Path | str,
    path: Path | str,
    replace: bool = False,
    holds_from: Path | None = None,
    passphrase: Passphrase = None,
    backup_passphrase: Passphrase = None,
) -> Workflow[str]:
    """Returns what the analyst should know. Whoever has `path` open goes on in the restored one.

    Args:
        replace: applies only to the gallery that the backup was made from. Its holds are kept, and
            so are its keys: a restore lets no one back in who was revoked.
        holds_from: that gallery, if it is not the one replaced, to have its holds and keys too.
        backup_passphrase: if it was another at the time than `passphrase`.
    """
    backup, path = Path(backup), Path(path)
    notes, replaced = [ERASED_RETURN], None
    with (
        Gallery.open(backup, True, backup_passphrase or passphrase) as source,
        _drafting(backup, path, replace) as partial,
    ):
        later_keys = None
        if holds_from:
            later_keys = protection_of(holds_from, passphrase)
        other = _later_state(holds_from, source, later_keys) if holds_from else None
        if path.exists():
            with suppress(DamageError):
                own_keys = protection_of(path, passphrase)
                later_keys = own_keys or later_keys
                replaced = _later_state(path, source, own_keys)
        if (protection := later_keys or source.protection) and not later_keys:
            names = ", ".join(holder.name for holder in protection.holders)
            notes.append(f"It has the backup's keys ({names}): revoke any that have ended since.")
        try:
            yield from source.file.convert_to(partial, protection)
        except DamageError as error:
            raise _not_copied(backup, f"Damage: {error.detail}.") from error
        yield from _require_sound(partial, protection, backup)
        with Gallery.open(partial, passphrase=protection) as restored, restored.writing() as layout:
            layout.log.add("restore")
            if replaced and (missing := replaced.carry_over(layout)):
                raise InputError(
                    f"{path} was not replaced: the backup lacks {missing}."
                    " Restore it under a new name, with --holds-from."
                )
            if other and (missing := other.carry_over(layout)):
                notes.append(f"The backup lacks {missing}, so keep {holds_from}.")
            if protection:
                FORMAT.log_keys_changed(layout, "protect", protected=True)
            audit.note_backup(layout, backup)
        if path.exists() and not replaced:
            notes.append(_set_aside(real_path(path)))
    return " ".join(notes)


def same_gallery(one: Gallery, other: Gallery) -> bool:
    """Whether one file began as a copy of the other, or both as copies of a third."""
    return _identity(one) == _identity(other)


def _identity(gallery: Gallery) -> str:
    with gallery.reading() as layout:
        return layout.identity


@contextmanager
def _drafting(source: Path, path: Path, replace: bool) -> Iterator[Path]:
    source = real_path(source)
    if real_path(path) == source:
        raise InputError("A gallery cannot be copied onto itself. Choose another name.")
    discard_unfinished(source, FORMAT.title)
    with ExitStack() as note, replacing(path, "copying a gallery into it") as partial:
        if path.exists():
            _require_replaceable(path, replace)
        note.enter_context(noting_copy(source, path))
        yield partial


def _require_sound(copy: Path, protection: Protection | None, source: Path) -> Workflow[None]:
    if problems := (yield from check_file(copy, protection)):
        raise _not_copied(source, problems[0])


def _not_copied(source: Path, problem: str) -> GalleryError:
    return GalleryError(f"{source} is damaged, so it was not copied. {problem}")


def _require_replaceable(path: Path, replace: bool) -> None:
    if not replace:
        raise InputError(f"{path} already exists. Choose another name, or ask to replace it.")
    with path.open("rb", buffering=0) as file:
        if FileHeader.read(file).plain_title != FORMAT.title:
            raise InputError(f"{path} is not a Canthus gallery, so it was not replaced.")


def _require_earlier_copy(path: Path, gallery: Gallery) -> None:
    """Its whole log must be the start of the gallery's."""
    try:
        with Gallery.open(path, True, gallery.protection) as copy, copy.reading() as old:
            identity, revision, last = old.identity, len(old.log), old.log.hash_at(len(old.log))
    except DamageError:
        cause = "is damaged, and may be no copy of"
    except PassphraseError:
        cause = "has other keys, and may be no copy of"
    else:
        with gallery.reading() as layout:
            if layout.log.hash_at(revision) == last:
                return
            related = layout.identity == identity
        cause = "holds changes that are not in" if related else "is another gallery than"
    raise InputError(
        f"{path} {cause} {gallery.path.name}, so it was not replaced."
        " Name the gallery first and its backup second, or choose another name."
    )


def _later_state(path: Path, backup: Gallery, protection: Protection | None) -> LaterState:
    with backup.reading() as earlier:
        identity, subjects = earlier.identity, len(earlier.subjects)
    with Gallery.open(path, True, protection) as gallery, gallery.reading() as layout:
        if layout.identity != identity:
            raise InputError(f"The backup is of another gallery than {path}. Nothing was restored.")
        return LaterState.of(layout, subjects)


def _set_aside(path: Path) -> str:
    """A file whose holds cannot be read may be all that is left of something held."""
    aside = path.with_stem(f"{path.stem} damaged {datetime.now():%Y-%m-%d %H%M%S%f}")
    path.rename(aside)
    if os.path.lexists(journal := beside(path, "journal")):
        journal.rename(beside(aside, "journal"))
    return (
        f"The damaged file's legal holds could not be read, so it was kept as {aside.name}, where"
        " no erasure reaches. Place any later holds again, and then delete it."
    )
