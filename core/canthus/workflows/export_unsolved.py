"""Unsolved faces out of a gallery, as their original files and two spreadsheets.

They are no part of an export of subjects, whose folder can be imported again: they would be
enrolled with it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from pathlib import Path

from canthus.gallery import audit
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import Hit, list_hits
from canthus.gallery.unsolved import UnsolvedFace, each_unsolved, lookup, unsolved_original
from canthus.progress import Progress, Workflow
from canthus.storage.damage import failing_to
from canthus.storage.drafts import private
from canthus.storage.filenames import prepare_folder, safe_name
from canthus.storage.spreadsheet import write_csv
from canthus.workflows.export import POINTS, suffix_of

FACES = ("file", "unsolved id", "reference", "review by", "legal hold", "false-alarm rate")
IMAGES = ("sha256", "original name", "preparation")


def export_unsolved(gallery: Gallery, folder: Path | str, purpose: str = "") -> Workflow[int]:
    """Returns the number of faces. The log comes first and the spreadsheets last."""
    folder = Path(folder)
    with gallery.reading():
        faces, hits = list(each_unsolved(gallery)), list_hits(gallery, decided=True)
    prepare_folder(folder)
    ids = (*(face.id for face in faces), *(each for hit in hits for each in hit.ids))
    audit.record_copying(gallery, "export", ids, purpose, folder)
    rows: list[Sequence[object]] = [(*FACES, *IMAGES, *POINTS)]
    with failing_to("export to", folder):
        for done, face in enumerate(faces):
            yield Progress("Exporting", done, len(faces))
            with gallery.reading() as layout:
                if lookup(layout, face.id) is not None:
                    rows += _save(gallery, face, folder)
        write_csv(folder / "unsolved.csv", rows)
        headings = [each.name.replace("_", " ") for each in fields(Hit)]
        write_csv(folder / "hits.csv", [headings, *([*hit_row(hit).values()] for hit in hits)])
    return len(faces)


def hit_row(hit: Hit) -> dict[str, object]:
    """With its times in ISO form."""
    return {k: v.isoformat() if isinstance(v, datetime) else v for k, v in vars(hit).items()}


def _save(gallery: Gallery, face: UnsolvedFace, folder: Path) -> Iterator[Sequence[object]]:
    own = f"{safe_name(face.reference)} {face.id}"
    (folder / own).mkdir(mode=0o700)
    kept = face.id, face.reference, face.review_by, "yes" if face.legal_hold else "no", face.rate
    for place, image in enumerate(face.images):
        data = unsolved_original(gallery, face.id, place)
        name = f"{own}/{place + 1}.{suffix_of(data)}"
        with open(folder / name, "xb", opener=private) as file:
            file.write(data)
        made = image.sha256, image.origin.name, " ".join(image.preparation.steps())
        yield name, *kept, *made, *image.face.points.round(3).ravel().tolist()
