"""Subjects out of a gallery, as their original files and three spreadsheets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.face import landmarks
from canthus.gallery import audit
from canthus.gallery.browse import Query, ids_at, select, subjects_at
from canthus.gallery.fields import joined
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Particulars, StoredPhoto, Subject
from canthus.media.face_cell import face_cell
from canthus.media.manifest import NO_PHOTO, SUBJECTS_OWN, bare_title, is_subjects_own
from canthus.media.rows import MOST_CELLS, MOST_CHARACTERS, MOST_ROWS
from canthus.media.still import open_still
from canthus.progress import Progress, Workflow
from canthus.storage.damage import failing_to
from canthus.storage.drafts import private
from canthus.storage.filenames import prepare_folder, safe_name
from canthus.storage.spreadsheet import csv_writer

MANIFEST = ("file", "subject", "subject id", "source", "captured")
RETENTION = ("review by", "subject review by", "legal hold")
FACE = "face landmarks"
ASPECT = "pixel aspect"
SUBJECTS = ("subject id", "subject", "photos", "review by", "legal hold")
PHOTOS = ("file", "photo id", "sha256", "original name", "page", "seconds", "quality")
POINTS = tuple(f"{axis}{i}" for i in range(landmarks.COUNT) for axis in "xy")
WITHOUT_UNSOLVED = "The unsolved faces are not in it: they have an export of their own."
SUFFIXES = {"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2", "HEIF": "heic"}


def export(
    gallery: Gallery, folder: Path | str, rows: Integers | None = None, purpose: str = ""
) -> Workflow[int]:
    """Export those rows of `select`, or everyone. Returns the number of photos.

    The spreadsheets appear last, so a folder without them is an export that was cut short. The
    log notes it before the first file is written, since such a folder holds copies too.
    """
    folder = Path(folder)
    rows = select(gallery, Query()) if rows is None else rows
    names = gallery.summary().fields
    titles = _titles(names)
    prepare_folder(folder)
    audit.record_copying(gallery, "export", ids_at(gallery, rows), purpose, folder)
    count = 0
    with failing_to("export to", folder), ExitStack() as stack:
        manifest = _Manifest(stack, folder, names, titles)
        to_subjects = stack.enter_context(csv_writer(folder / "subjects.csv"))
        to_photos = stack.enter_context(csv_writer(folder / "photos.csv"))
        to_subjects([*SUBJECTS, *titles])
        to_photos([*PHOTOS, *POINTS, ASPECT])
        for done in range(len(rows)):
            yield Progress("Exporting", done, len(rows))
            with gallery.reading():
                (subject,) = subjects_at(gallery, rows[done : done + 1])
                if subject is None:
                    continue
                own = gallery.own_particulars(subject.id)
                to_subjects([*_subject_cells(subject), *map(subject.fields.get, names)])
                if not subject.photo_ids:
                    manifest.add(NO_PHOTO, subject, own, None)
                for file, photo in _save_photos(gallery, subject, folder):
                    manifest.add(file, subject, own, photo)
                    to_photos([file, *_photo_cells(photo), photo.origin.aspect])
                    count += 1
    return count


def export_notes(gallery: Gallery) -> list[str]:
    """What to tell the analyst after any export of this gallery's subjects."""
    with gallery.reading() as layout:
        unsolved = WITHOUT_UNSOLVED if layout.unsolved.totals.faces else None
    return list(filter(None, (audit.unlogged_note(gallery), unsolved)))


class _Manifest:
    """`manifest.csv`, and `manifest-2.csv` and so on where one would pass a manifest's limits."""

    def __init__(
        self, stack: ExitStack, folder: Path, names: Sequence[str], titles: Sequence[str]
    ) -> None:
        self._stack, self._folder, self._names = stack, folder, names
        own = (f"{SUBJECTS_OWN} {title}" for title in titles)
        self._header = [*MANIFEST, *titles, *RETENTION, *own, FACE, ASPECT]
        self._most_rows = min(MOST_ROWS, MOST_CELLS // (2 * len(self._header)))
        self._files = self._rows = self._bytes = 0
        self._write = self._begin()

    def add(self, file: str, subject: Subject, own: Particulars, photo: StoredPhoto | None) -> None:
        if self._rows >= self._most_rows or self._bytes > MOST_CHARACTERS // 2:
            self._write = self._begin()
        came_with = photo.particulars if photo else Particulars()
        origin = (photo.origin.source, photo.origin.captured) if photo else (None, None)
        row = [
            *(file, subject.label, subject.id, *origin),
            *map(joined(own.fields, came_with.fields, known=self._names).get, self._names),
            *(came_with.review_by, own.review_by, _yes_or_no(subject.legal_hold)),
            *map(joined(own.fields, known=self._names).get, self._names),
            photo and face_cell(photo.face, photo.origin.reading),
            photo and photo.origin.aspect,
        ]
        self._write(row)
        self._rows += 1
        self._bytes += len(str(row).encode())

    def _begin(self) -> Callable[[Sequence[object]], object]:
        self._files, self._rows, self._bytes = self._files + 1, 0, 0
        name = "manifest.csv" if self._files == 1 else f"manifest-{self._files}.csv"
        write = self._stack.enter_context(csv_writer(self._folder / name))
        write(self._header)
        return write


def _save_photos(
    gallery: Gallery, subject: Subject, folder: Path
) -> Iterator[tuple[str, StoredPhoto]]:
    own = f"{safe_name(subject.label)} {subject.id}"
    for photo_id in subject.photo_ids:
        data = gallery.original(photo_id)
        name = f"{own}/{photo_id}.{suffix_of(data)}"
        (folder / own).mkdir(mode=0o700, exist_ok=True)
        with open(folder / name, "xb", opener=private) as file:
            file.write(data)
        yield name, gallery.photo(photo_id)


def suffix_of(data: bytes) -> str:
    """By the bytes: the name may be that of a video or a transaction."""
    try:
        with open_still(data, "") as image:
            return SUFFIXES.get(str(image.format), str(image.format).lower())
    except InputError:
        return "bin"


def _subject_cells(subject: Subject) -> Sequence[object]:
    hold = _yes_or_no(subject.legal_hold)
    return subject.id, subject.label, len(subject.photo_ids), subject.review_by, hold


def _yes_or_no(value: bool) -> str:
    return "yes" if value else "no"


def _photo_cells(photo: StoredPhoto) -> Sequence[object]:
    origin, points = photo.origin, photo.face.points.round(3).ravel().tolist()
    return photo.id, photo.sha256, origin.name, origin.page, origin.seconds, photo.quality, *points


def _titles(names: Iterable[str]) -> list[str]:
    """Fields' names as headings, none of which a manifest's reader would take for another."""
    taken = set(map(bare_title, (*MANIFEST, *RETENTION, FACE, ASPECT, *SUBJECTS)))
    titles = []
    for name in names:
        title = f"(field) {name}" if is_subjects_own(name) else name
        while bare_title(title) in taken:
            title += " (field)"
        taken.add(bare_title(title))
        titles.append(title)
    return titles
