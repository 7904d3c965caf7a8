"""Pair lists in the style of Labeled Faces in the Wild.

    10 300                  View 2's header: folds, and pairs of each kind in a fold
    1100                    or View 1's: pairs of each kind
    Ann_Lee 1 4             one person: Ann_Lee/Ann_Lee_0001.jpg and Ann_Lee/Ann_Lee_0004.jpg
    Ann_Lee 1 Bo_Chan 2     two people

Cells are parted by tabs, commas, semicolons, bars or spaces. The header may be missing or be a row
of column names, as in the CSV copies of these lists.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from canthus.arrays import Booleans, Integers
from canthus.errors import InputError
from canthus.evaluation.protocol import FOLDS, Protocol
from canthus.media.delimiter import DELIMITERS, find_delimiter
from canthus.media.entry import plain_text
from canthus.media.files import open_file, read_text
from canthus.media.photo import IMAGE_SUFFIXES

LARGEST_FILE = 64_000_000  # bytes; about two million pairs
MOST_FOLDS = 100
NUMBER = re.compile(r"([0-9]{1,9})(?:\.0)?")  # data frames write 4.0 in a column with gaps
ENDS_IN_NUMBER = re.compile(rf"(?:^|[{DELIMITERS}]) ?{NUMBER.pattern}$")
NUMBERED_STEM = re.compile(r"[0-9]+$")


@dataclass(frozen=True, order=True)
class ListedPhoto:
    person: str
    number: int


def read_pair_list(path: Path, photos: Path | None = None) -> Protocol:
    """`photos` has a sub-folder for each person. By default it is looked for beside the list.

    A listed photo that is missing keeps its place, and fails when it is read.
    """
    header, rows = _parse(path)
    listed = sorted({photo for row in rows for photo in row})
    index = {photo: place for place, photo in enumerate(listed)}
    same = np.array([a.person == b.person for a, b in rows])
    folds, own = _folds(path, header, same)
    root = _photo_folder(path, photos, {photo.person for photo in listed})
    protocol = Protocol(
        photos=tuple(_locate(root, listed)),
        people=tuple(photo.person for photo in listed),
        pairs=np.array([(index[a], index[b]) for a, b in rows]),
        folds=folds,
    )
    # Where the same people fill every fold, nothing is left to train on.
    kinds = (np.unique(same[protocol.training(fold)]) for fold in range(protocol.fold_count))
    return replace(protocol, refit=own and all(len(each) == 2 for each in kinds))


def _parse(path: Path) -> tuple[list[int], list[tuple[ListedPhoto, ListedPhoto]]]:
    """The header's numbers, if there is one, and the pairs."""
    with open_file(path):
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path.name} is too large: a pair list's limit is 64 MB.")
    header: list[int] | None = None  # until the first line that is not blank
    pairs = []
    for number, line in enumerate(plain_text(read_text(path)).splitlines(), 1):
        cells = _cells(line, lambda cells: not cells or _pair(cells) is not None)
        if cells and (pair := _pair(cells)):
            if pair[0] == pair[1]:
                raise InputError(f"{path.name}, line {number}: a photo is paired with itself.")
            pairs.append(pair)
        elif cells is None:
            if pairs or header is not None or not (cells := _cells(line, _is_header)):
                raise InputError(
                    f"{path.name}, line {number}: expected “name 1 2” for one person or "
                    f"“name 1 name 2” for two, found “{' '.join(line.split())[:80]}”."
                )
            header = [count for count in _numbers(cells) if count is not None]
    if not pairs:
        raise InputError(f"{path.name} cannot be evaluated. It lists no pairs.")
    return header or [], pairs


def _cells(line: str, expected: Callable[[list[str]], bool]) -> list[str] | None:
    """Those that are not blank. In a list typed by hand, lines may differ in their delimiters."""
    found = find_delimiter(
        [line], lambda cells: expected([*filter(None, cells)]), DELIMITERS + " ", strict=False
    )
    return [*filter(None, found[1])] if found else None


def _numbers(cells: list[str]) -> list[int | None]:
    return [int(match[1]) if (match := NUMBER.fullmatch(cell)) else None for cell in cells]


def _pair(cells: list[str]) -> tuple[ListedPhoto, ListedPhoto] | None:
    match _numbers(cells):
        case [_, int(first), int(second)]:
            return ListedPhoto(cells[0], first), ListedPhoto(cells[0], second)
        case [_, int(first), _, int(second)]:
            return ListedPhoto(cells[0], first), ListedPhoto(cells[2], second)
    return None


def _is_header(cells: list[str]) -> bool:
    """One or two counts, or three or four column names."""
    if None not in _numbers(cells):
        return len(cells) in (1, 2)
    # A number at the end of a cell, after a delimiter, is what is left of a mistyped pair.
    return len(cells) in (3, 4) and not any(ENDS_IN_NUMBER.search(cell) for cell in cells)


def _folds(path: Path, header: list[int], same: Booleans) -> tuple[Integers, bool]:
    """Each pair's fold, and whether the folds are the list's own."""
    found = int(same.sum()), int((~same).sum())
    if not all(found):
        raise InputError(
            f"{path.name} needs pairs of one person and pairs of two people, "
            f"and has {found[0]:,} and {found[1]:,}."
        )
    if header and found != (math.prod(header),) * 2:
        raise InputError(
            f"{path.name}'s first line promises {math.prod(header):,} pairs of each kind, but it "
            f"has {found[0]:,} of one person and {found[1]:,} of two. Correct or remove that line."
        )
    if len(header) == 2:
        own = header[0]
    else:
        # View 2 without its header still shows its folds, as equal runs of each kind in turn.
        runs = np.diff(np.flatnonzero(np.diff(same, prepend=~same[0], append=~same[-1])))
        own = len(runs) // 2 if not header and runs.min() == runs.max() > 1 else 1
    if own > MOST_FOLDS:
        raise InputError(f"{path.name} has {own:,} folds, and the limit is {MOST_FOLDS}.")
    count = own if own > 1 else min(FOLDS, *found)
    folds = np.empty(len(same), int)
    for kind, size in zip((same, ~same), found):
        folds[kind] = np.arange(size) * count // size
    return folds, own > 1


def _photo_folder(path: Path, photos: Path | None, people: set[str]) -> Path:
    """The folder that holds the listed people: the one given or the list's, or one inside it."""
    start = photos or path.parent
    if not start.is_dir():
        raise InputError(f"{start} is not a folder.")
    if _sub_folders(start).keys() & people:
        return start
    found = [inner for inner in _sub_folders(start).values() if _sub_folders(inner).keys() & people]
    if len(found) > 1:
        raise InputError(
            f"The people of {path.name} are in more than one folder "
            f"({', '.join(sorted(folder.name for folder in found))}). Choose the photo folder."
        )
    if not found:
        raise InputError(
            f"No person of {path.name}, such as {min(people)}, has a sub-folder in {start}. "
            "Choose the photo folder."
        )
    return found[0]


def _sub_folders(folder: Path) -> dict[str, Path]:
    return {plain_text(inner.name): inner for inner in folder.glob("*/")}


def _locate(root: Path, listed: list[ListedPhoto]) -> Iterator[Path]:
    """A photo is the image in its person's folder whose name ends in its number."""
    folders = _sub_folders(root)
    files = defaultdict(list)
    for person in folders.keys() & {photo.person for photo in listed}:
        for file in folders[person].glob("[!.]*"):
            number = NUMBERED_STEM.search(file.stem)
            if number and file.suffix.lower() in IMAGE_SUFFIXES:
                files[ListedPhoto(person, int(number[0]))].append(file)
    for photo in listed:
        match sorted(files[photo]):
            case [file]:
                yield file
            case [first, second, *_]:
                raise InputError(
                    f"Photo {photo.number} of {photo.person} could be {first.name} or "
                    f"{second.name}. Move one of them out of the folder."
                )
            case _:
                name = re.sub(r"[\\/:#]|^\.", "_", photo.person)  # never a way out of the root
                yield root / name / f"{name}_{photo.number:04}.jpg"
