"""A manifest: a table that names each file, its subject, and any other fields."""

import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

from canthus.errors import InputError
from canthus.media.address import Address
from canthus.media.cells import KEPT_DIGITS, Formula, cut_to_zeros, why_no_id
from canthus.media.dates import column_parser
from canthus.media.entry import Entry, plain_text
from canthus.media.face_cell import parse_face
from canthus.media.preparation import Preparation, parse_aspect
from canthus.media.rows import CellRows
from canthus.media.table import read_tables
from canthus.media.text_limits import LONGEST_LABEL, LONGEST_VALUE

# The columns with a meaning of their own, each with its spellings in order of preference.
COLUMNS = {
    "file": ("file", "filename"),
    "subject": ("subject",),
    "source": ("source",),
    "captured": ("captured", "capturedate", "datecaptured", "datetaken", "photodate", "date"),
    "key": ("subjectid", "personid", "id"),
    "review_by": ("reviewby", "reviewdate", "reviewbydate"),
    "subject_review_by": ("subjectreviewby",),
    "legal_hold": ("legalhold",),
    "face": ("facelandmarks",),
    "aspect": ("pixelaspect", "pixelaspectratio"),
}
NO_PHOTO = "(no photo)"  # in place of a file
SUBJECTS_OWN = "subject:"  # before the title of a field that does not go with the photo
LONGEST_PATH = 4096

_DATES = ("captured", "review_by", "subject_review_by")
_YES = ("yes", "y", "true", "1", "x")
_NO = ("", "no", "n", "false", "0")
_PLAIN_SPACES = str.maketrans("\u00a0\u202f", "  ")  # a pasted name is not another person's
_LONGEST_TITLE = 100  # of those above, however they are spaced


def read_manifest(path: Path, day_first: bool | None = None) -> list[Entry]:
    """An entry for every row; a bad row's has its problem.

    Raises:
        InputError: where the file as a whole is no manifest.
    """
    tables = read_tables(path, _is_header)
    if not tables:
        raise InputError(f"{path.name} has no header row with the columns “file” and “subject”.")
    entries = []
    for table in tables:
        reader = _RowReader(path, table, day_first)
        entries += [reader.entry(place, cells) for place, cells in table.rows]
    if not entries:
        raise InputError(f"{path.name} lists no files under its header.")
    return entries


def bare_title(name: str) -> str:
    """A column's title without what does not tell it from another."""
    return re.sub(r"[\s_\-\ufeff]", "", name).casefold()


def is_subjects_own(title: str) -> bool:
    return ":" in title and bare_title(title).startswith(SUBJECTS_OWN)


def _is_header(cells: Sequence[str]) -> bool:
    names = {bare_title(cell) for cell in cells if len(cell) < _LONGEST_TITLE}
    return all(names.intersection(COLUMNS[role]) for role in ("file", "subject"))


class _RowReader:
    """What one table's columns mean."""

    def __init__(self, path: Path, table: CellRows, day_first: bool | None) -> None:
        self._path, self._header = path, [plain_text(title) for title in table.header]
        self._files = _Files(path.parent)
        names = [bare_title(title) for title in self._header]
        counts = Counter(names)
        if twice := [t for t, name in zip(self._header, names) if name and counts[name] > 1]:
            raise InputError(f"{path.name} has more than one column called “{twice[0]}”.")
        self._places = {
            role: names.index(found[0])
            for role, spellings in COLUMNS.items()
            if (found := [name for name in spellings if name in counts])
        }
        # The id is a field as well, and so is a bare "date", which may mean something else too.
        taken = {i for role, i in self._places.items() if role != "key" and names[i] != "date"}
        self._fields = {i for i, name in enumerate(names) if name and i not in taken}

        def column(role: str) -> list[str]:
            return [self._cell(cells, role) for _, cells in table.rows]

        self._dates: dict[str, Callable[[str], date]]
        self._dates = {r: column_parser(column(r), day_first) for r in _DATES if r in self._places}
        self._cut = cut_to_zeros(column("key" if "key" in self._places else "subject"))

    def entry(self, place: str, cells: list[str]) -> Entry:
        said = {role: self._cell(cells, role) for role in COLUMNS}
        label = plain_text(said["subject"][: LONGEST_LABEL + 1]).translate(_PLAIN_SPACES)
        entry = Entry(self._path, label)
        try:
            if said["file"] == NO_PHOTO:
                entry = replace(entry, has_photo=False)
            elif 0 < len(said["file"]) <= LONGEST_PATH:
                entry = replace(entry, path=self._files.find(said["file"]))
            self._check_cells(cells)
            self._check_identity(said)
            return self._filled(entry, said, cells)
        except InputError as error:
            return replace(entry, problem=f"{self._path.name}, {place}: {error}")

    def _cell(self, cells: list[str], role: str) -> str:
        place = self._places.get(role, len(cells))
        return cells[place] if place < len(cells) else ""

    def _title(self, role: str) -> str:
        return self._header[self._places[role]]

    def _check_cells(self, cells: list[str]) -> None:
        if len(cells) > len(self._header):
            raise InputError(
                f"The row has {len(cells)} cells and the header {len(self._header)}."
                " Put quotation marks round a value that holds the separator."
            )
        limits = {self._places["file"]: LONGEST_PATH, self._places["subject"]: LONGEST_LABEL}
        for place, (title, cell) in enumerate(zip(self._header, cells)):
            if title and len(cell) > (limit := limits.get(place, LONGEST_VALUE)):
                raise InputError(
                    f"The cell under “{title}” has {len(cell):,} characters, and the limit is"
                    f" {limit:,}."
                )
            if title and isinstance(cell, Formula) and cell == "=":
                raise InputError(
                    f"The cell under “{title}” is a formula with no value. Open the workbook in a"
                    " spreadsheet program and save it."
                )

    def _check_identity(self, said: dict[str, str]) -> None:
        for role in ("file", "subject"):
            if not said[role]:
                raise InputError(f"The row names no {role}.")
        for role in ("subject", "key"):
            cell = said[role]
            # A label is any text. An id that starts as a formula does is one, in a CSV file.
            cause = why_no_id(Formula(cell) if role == "key" and cell.startswith("=") else cell)
            if cell in self._cut:
                cause = (
                    f"A spreadsheet keeps {KEPT_DIGITS} digits, and seems to have rounded it to"
                    f" {cell}. Type it again in a column of text, and save the table as .xlsx."
                )
            if cause:
                raise InputError(f"The cell under “{self._title(role)}” identifies no one. {cause}")

    def _filled(self, entry: Entry, said: dict[str, str], cells: list[str]) -> Entry:
        dates = {role: parse(said[role]) for role, parse in self._dates.items() if said[role]}
        fields = {
            self._header[place]: plain_text(cell)
            for place, cell in enumerate(cells)
            if place in self._fields and cell
        }
        hold = said["legal_hold"].casefold()
        if hold not in (*_YES, *_NO):
            raise InputError(f"Write yes or no for the legal hold, not “{hold[:40]}”.")
        face, reading = parse_face(said["face"]) if said["face"] else (None, None)
        given = Preparation(aspect=parse_aspect(said["aspect"]) if said["aspect"] else None)
        own = {
            title.partition(":")[2].strip(): fields.pop(title)
            for title in list(fields)
            if is_subjects_own(title)
        }
        return replace(
            entry,
            fields=fields,
            source=plain_text(said["source"]),
            captured=dates.get("captured"),
            key_field=self._title("key") if said["key"] else None,
            face=face,
            reading=reading,
            aspect=given.aspect,
            review_by=dates.get("review_by"),
            legal_hold=hold in _YES,
            subject_fields=own,
            subject_review_by=dates.get("subject_review_by"),
        )


class _Files:
    """Finds files as Windows would: with either slash, and in any letter case."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names = cache(_names_by_spelling)

    def find(self, typed: str) -> Path:
        if os.path.lexists(self._folder / typed):
            return self._folder / typed
        wanted = self._folder / typed.replace("\\", "/")
        file = Address.parse(wanted).file
        found = Path()
        for part in file.parts:
            found /= part if os.path.lexists(found / part) else self._respelt(found, part)
        return Path(f"{found}{str(wanted).removeprefix(str(file))}")

    def _respelt(self, folder: Path, name: str) -> str:
        matches = self._names(folder).get(plain_text(name).casefold(), [name])
        if len(matches) > 1:
            raise InputError(f"“{name}” could be {' or '.join(sorted(matches))}.")
        return matches[0]


def _names_by_spelling(folder: Path) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    try:
        for path in folder.iterdir():
            names.setdefault(plain_text(path.name).casefold(), []).append(path.name)
    except (OSError, ValueError):
        return {}  # reading the file will name the cause
    return names
