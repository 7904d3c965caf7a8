"""Backups. One is an ordinary gallery, checked before it gets its name."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from canthus.errors import GalleryError, InputError
from canthus.gallery import erased_files
from canthus.gallery.check import check_file
from canthus.gallery.gallery import Gallery
from canthus.gallery.holds import Hold, holds_of, renew_holds
from canthus.gallery.layout import FORMAT, GalleryLayout
from canthus.progress import Workflow
from canthus.storage.creation import replacing
from canthus.storage.damage import DamageError
from canthus.storage.drafts import beside, real_path
from canthus.storage.header import FileHeader
from canthus.storage.unfinished import discard_unfinished, noting_copy

ERASED_RETURN = "Anyone who was erased after the backup was made is in the gallery again."


@dataclass(frozen=True)
class _Later:
    """What a restore keeps of the gallery as it has since become."""

    holds: list[Hold]
    key: bytes
    erased: list[bytes]


def back_up(gallery: Gallery, path: Path, replace: bool = False) -> Workflow[None]:
    """`replace` applies only to an earlier copy of the same gallery, which loses nothing."""
    with _drafting(gallery.path, path, replace) as partial:
        if path.exists():
            _require_earlier_copy(path, gallery)
        yield from _copy(gallery.path, partial)


def restore(
    backup: Path, path: Path, replace: bool = False, holds_from: Path | None = None
) -> Workflow[str]:
    """Returns what the analyst should know. No instance may have `path` open for writing.

    Args:
        replace: applies only to the gallery that the backup was made from. Its holds are kept.
        holds_from: that gallery, if it is not the one replaced, to have its holds placed too.
    """
    notes, replaced = [ERASED_RETURN], None
    with _drafting(backup, path, replace) as partial:
        identity = _identity(backup)
        other = _later_state(holds_from, identity) if holds_from else None
        if path.exists():
            with suppress(DamageError):
                replaced = _later_state(path, identity)
        yield from _copy(backup, partial)
        with Gallery.open(partial) as restored, restored.writing() as layout:
            layout.log.add("restore")
            if replaced and (missing := _carry_over(layout, replaced)):
                raise InputError(
                    f"{path} was not replaced: the backup lacks {missing}."
                    " Restore it under a new name, with --holds-from."
                )
            if other and (missing := _carry_over(layout, other)):
                notes.append(f"The backup lacks {missing}, so keep {holds_from}.")
        if path.exists() and not replaced:
            notes.append(_set_aside(real_path(path)))
    return " ".join(notes)


def same_gallery(one: Path, other: Path) -> bool:
    """Whether one file began as a copy of the other, or both as copies of a third."""
    return _identity(one) == _identity(other)


def _identity(path: Path) -> str:
    with Gallery.open(path, read_only=True) as gallery, gallery.reading() as layout:
        return layout.identity


@contextmanager
def _drafting(source: Path, path: Path, replace: bool) -> Iterator[Path]:
    source = real_path(source)
    if real_path(path) == source:
        raise InputError("A gallery cannot be copied onto itself. Choose another name.")
    discard_unfinished(source, FORMAT.title)
    with ExitStack() as note, replacing(path) as partial:
        if path.exists():
            _require_replaceable(path, replace)
        note.enter_context(noting_copy(source, path))
        yield partial


def _copy(source: Path, partial: Path) -> Workflow[None]:
    with Gallery.open(source, read_only=True) as original, partial.open("wb") as file:
        yield from original.file.copy_to(file)
    if problems := (yield from check_file(partial)):
        raise GalleryError(f"{source} is damaged, so it was not copied. {problems[0]}")


def _require_replaceable(path: Path, replace: bool) -> None:
    if not replace:
        raise InputError(f"{path} already exists. Choose another name, or ask to replace it.")
    with path.open("rb", buffering=0) as file:
        if FileHeader.read(file).title != FORMAT.title:
            raise InputError(f"{path} is not a Canthus gallery, so it was not replaced.")


def _require_earlier_copy(path: Path, gallery: Gallery) -> None:
    """Its whole log must be the start of the gallery's."""
    try:
        with Gallery.open(path, read_only=True) as copy, copy.reading() as old:
            identity, revision, last = old.identity, len(old.log), old.log.hash_at(len(old.log))
    except DamageError:
        cause = "is damaged, and may be no copy of"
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


def _later_state(path: Path, identity: str) -> _Later:
    with Gallery.open(path, read_only=True) as gallery, gallery.reading() as layout:
        if layout.identity != identity:
            raise InputError(f"The backup is of another gallery than {path}. Nothing was restored.")
        return _Later(holds_of(layout), *erased_files.listed(layout))


def _carry_over(layout: GalleryLayout, later: _Later) -> str:
    """Says what is held but not in the backup, if anything."""
    erased_files.carry_over(layout, later.key, later.erased)
    missing = [hold.subject_id for hold in renew_holds(layout, later.holds)]
    ids = ", ".join(missing[:3]) + (f" and {len(missing) - 3:,} more" if missing[3:] else "")
    return ids and f"subjects or photos that are under a legal hold ({ids})"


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
