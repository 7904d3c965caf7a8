"""Subjects out of a gallery, as their original files and three spreadsheets."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.face import landmarks
from canthus.filenames import prepare_folder, safe_name
from canthus.gallery.browse import Query, select, subjects_at
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto, Subject
from canthus.media.manifest import bare_title
from canthus.media.still import open_still
from canthus.progress import Progress, Workflow
from canthus.spreadsheet import csv_writer
from canthus.storage.damage import failing_to
from canthus.storage.drafts import private

MANIFEST = ("file", "subject", "subject id", "source", "captured")
SUBJECTS = ("subject id", "subject", "photos", "review by", "legal hold")
PHOTOS = ("file", "photo id", "sha256", "original name", "page", "seconds", "quality")
POINTS = tuple(f"{axis}{i}" for i in range(landmarks.COUNT) for axis in "xy")
SUFFIXES = {"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2", "HEIF": "heic"}


def export(gallery: Gallery, folder: Path, rows: Integers | None = None) -> Workflow[int]:
    """Export those rows of `select`, or everyone. Returns the number of photos.

    The spreadsheets appear last, so a folder without them is an export that was cut short.
    """
    rows = select(gallery, Query()) if rows is None else rows
    names = gallery.summary().fields
    titles = _titles(names)
    prepare_folder(folder)
    count = 0
    with (
        failing_to("export to", folder),
        csv_writer(folder / "manifest.csv") as to_manifest,
        csv_writer(folder / "subjects.csv") as to_subjects,
        csv_writer(folder / "photos.csv") as to_photos,
    ):
        to_manifest([*MANIFEST, *titles])
        to_subjects([*SUBJECTS, *titles])
        to_photos([*PHOTOS, *POINTS])
        for done in range(len(rows)):
            yield Progress("Exporting", done, len(rows))
            with gallery.reading():
                (subject,) = subjects_at(gallery, rows[done : done + 1])
                if subject is None:
                    continue
                values = [subject.fields.get(name) for name in names]
                to_subjects([*_subject_cells(subject), *values])
                for file, photo in _save_photos(gallery, subject, folder):
                    origin = photo.origin
                    to_manifest(
                        [file, subject.label, subject.id, origin.source, origin.captured, *values]
                    )
                    to_photos([file, *_photo_cells(photo)])
                    count += 1
    return count


def _save_photos(
    gallery: Gallery, subject: Subject, folder: Path
) -> Iterator[tuple[str, StoredPhoto]]:
    own = f"{safe_name(subject.label)} {subject.id}"
    for photo_id in subject.photo_ids:
        data = gallery.original(photo_id)
        name = f"{own}/{photo_id}.{_suffix(data)}"
        (folder / own).mkdir(mode=0o700, exist_ok=True)
        with open(folder / name, "xb", opener=private) as file:
            file.write(data)
        yield name, gallery.photo(photo_id)


def _suffix(data: bytes) -> str:
    """By the bytes: the name may be that of a video or a transaction."""
    try:
        with open_still(data, "") as image:
            return SUFFIXES.get(str(image.format), str(image.format).lower())
    except InputError:
        return "bin"


def _subject_cells(subject: Subject) -> Sequence[object]:
    hold = "yes" if subject.legal_hold else "no"
    return subject.id, subject.label, len(subject.photo_ids), subject.review_by, hold


def _photo_cells(photo: StoredPhoto) -> Sequence[object]:
    origin, points = photo.origin, photo.face.points.round(3).ravel().tolist()
    return photo.id, photo.sha256, origin.name, origin.page, origin.seconds, photo.quality, *points


def _titles(names: Iterable[str]) -> list[str]:
    """Fields' names as headings, none of which a manifest's reader would take for another."""
    taken = set(map(bare_title, (*MANIFEST, *SUBJECTS)))
    titles = []
    for title in names:
        while bare_title(title) in taken:
            title += " (field)"
        taken.add(bare_title(title))
        titles.append(title)
    return titles
