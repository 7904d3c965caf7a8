"""From the paths that an analyst gives to an entry for every file."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from canthus.errors import InputError
from canthus.media import table
from canthus.media.address import Address
from canthus.media.entry import Entry, plain_text
from canthus.media.manifest import read_manifest

MOST_DEPTH = 64  # folders below the one that is given

_SYSTEM_NAMES = ("thumbs.db", "desktop.ini", "__macosx", "@eadir", "$recycle.bin")
# AppleDouble, .DS_Store, Thumbs.db, and desktop.ini in its two encodings.
_SYSTEM_HEADS = (b"\0\x05\x16\x07", b"\0\0\0\x01", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"[")
_AMBIGUOUS = (
    "Several of the folders hold a file of this name, which may show different people. If each"
    " folder is a subject, give the folder that holds them. If not, name the subject or import them"
    " one by one."
)


def list_entries(paths: Iterable[Path | str], day_first: bool | None = None) -> list[Entry]:
    """Folders are walked in order of name, and a table among the paths is read as a manifest.

    The subject is a sub-folder's name for everything below it, and a loose file's stem. Nothing
    is left out and nothing raises: what cannot be imported has an entry with its problem.
    """
    entries: list[Entry] = []
    loose: defaultdict[str, list[int]] = defaultdict(list)  # in the given folders, by stem
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            found = list(_folder_entries(path))
            for index, entry in enumerate(found, len(entries)):
                if entry.path.parent == path and not entry.problem:
                    loose[entry.subject].append(index)
            entries += found or [Entry(path, "", problem=f"The folder {path} holds no files.")]
        elif path.suffix.lower() in table.SUFFIXES:
            entries += manifest_entries(path, day_first)
        else:
            entries.append(_loose(path))
    # `people/*` gives each subject's folder by itself, and everyone's 1.jpg would be one person.
    for indices in loose.values():
        if len(indices) > 1 and len({entries[i].path.parent.resolve() for i in indices}) > 1:
            for index in indices:
                entries[index] = replace(entries[index], problem=_AMBIGUOUS)
    return entries


def manifest_entries(path: Path, day_first: bool | None = None) -> list[Entry]:
    try:
        return read_manifest(path, day_first)
    except InputError as error:
        return [Entry(path, "", problem=str(error))]


def require_no_manifest(paths: Iterable[Path], manifests: Collection[Path] = ()) -> None:
    """For an import that names one subject. `manifests` are those given apart from the paths."""
    if manifests or any(path.suffix.lower() in table.SUFFIXES for path in paths):
        raise InputError("A manifest names its own subjects, so give no subject with it.")


def for_subject(entry: Entry, label: str, subject_id: str | None = None) -> Entry:
    """As the analyst names it, whatever its file, folder or manifest would."""
    problem = None if entry.problem == _AMBIGUOUS else entry.problem
    return replace(
        entry, subject=_label(label), subject_id=subject_id, key_field=None, problem=problem
    )


def _loose(path: Path) -> Entry:
    try:
        return Entry(path, _label(Address.parse(path).file.stem))
    except InputError as error:
        return Entry(path, "", problem=str(error))


def walk(
    folder: Path, passed_over: Callable[[str], bool], above: tuple[Path, ...] = ()
) -> Iterator[tuple[Path, str | None]]:
    """Every file below a folder in order of name, and with its problem each folder not entered.

    A folder whose name is `passed_over` is given as if it were a file.
    """
    if len(above) > MOST_DEPTH:
        yield folder, f"{folder.name} lies more than {MOST_DEPTH} folders deep, which is the limit."
        return
    try:
        real = folder.resolve()
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name)
    except OSError as error:
        yield folder, f"The folder {folder.name} cannot be read: {error.strerror}."
        return
    if real in above:
        yield folder, f"{folder.name} links back to a folder above it."
        return
    for child in children:
        if not passed_over(child.name) and os.path.isdir(child):  # noqa: PTH112
            yield from walk(folder / child.name, passed_over, (*above, real))
        else:
            yield folder / child.name, None


def is_system_file(path: Path, head: bytes) -> bool:
    """What a file manager leaves behind. A photo that only has such a name is none."""
    named = path.name.startswith("._") or path.name.lower() in (*_SYSTEM_NAMES, ".ds_store")
    return named and head.startswith(_SYSTEM_HEADS)


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_NAMES


def _folder_entries(folder: Path) -> Iterator[Entry]:
    for path, problem in walk(folder, _is_hidden):
        parts = path.relative_to(folder).parts
        subject = _label(parts[0]) if len(parts) > (0 if problem else 1) else ""
        if not problem and _is_hidden(path.name):
            problem = f"{path.name} is a hidden or system file."
        elif not problem and path.suffix.lower() in table.SUFFIXES:
            problem = f"{path.name} is a table. If it is a manifest, import it by itself."
        yield Entry(path, subject or ("" if problem else _label(path.stem)), problem=problem)


def _label(name: str) -> str:
    return plain_text(name).strip()
