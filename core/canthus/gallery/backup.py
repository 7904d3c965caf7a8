"""Backups. One is an ordinary gallery, checked before it gets its name."""

from pathlib import Path

from canthus.errors import GalleryError, InputError
from canthus.gallery.check import check
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import FORMAT
from canthus.progress import Workflow
from canthus.storage.creation import replacing
from canthus.storage.drafts import real_path
from canthus.storage.header import Header

ERASED_RETURN = "Anyone who was erased after the backup was made is in the gallery again."


def back_up(gallery: Gallery, path: Path, replace: bool = False) -> Workflow[None]:
    yield from _copy(gallery.path, path, replace)


def restore(backup: Path, path: Path, replace: bool = False) -> Workflow[None]:
    """No instance may have the gallery at `path` open for writing."""
    yield from _copy(backup, path, replace)
    with Gallery.open(path) as restored, restored.writing() as layout:
        layout.log.add("restore")


def _copy(source: Path, path: Path, replace: bool) -> Workflow[None]:
    if real_path(path) == real_path(source):
        raise InputError("A gallery cannot be copied onto itself. Choose another name.")
    with replacing(path) as partial:
        if path.exists():
            _require_replaceable(path, replace)
        with Gallery.open(source, read_only=True) as original, partial.open("wb") as file:
            yield from original.file.copy_to(file)
        with Gallery.open(partial, read_only=True) as copy:
            problems = yield from check(copy)
        if problems:
            raise GalleryError(f"{source} is damaged, so it was not copied. {problems[0]}")


def _require_replaceable(path: Path, replace: bool) -> None:
    if not replace:
        raise InputError(f"{path} already exists. Choose another name, or ask to replace it.")
    with path.open("rb", buffering=0) as file:
        if Header.read(file).title != FORMAT.title:
            raise InputError(f"{path} is not a Canthus gallery, so it was not replaced.")
