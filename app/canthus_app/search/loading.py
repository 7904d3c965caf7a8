"""What the workspace fetches in workers. Nothing here touches a widget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtGui import QImage

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.pictures import one_face, picture_of
from canthus.casework.records import Picture
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto, Subject
from canthus.media.address import Address
from canthus.media.limits import check_size
from canthus.media.photo import Photo, decode, decode_photo, read_photo
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workflows.case_search import SearchSnapshot, probe_for, probe_for_face, search_for_case
from canthus.workflows.correct import stored_pixels
from canthus.workflows.correlate import psr_of_each
from canthus.workflows.search import Candidate, SearchResult, SearchSettings
from canthus_app.widgets.frame_dialog import holds_several
from canthus_app.widgets.saving import png_bytes

PASTED = "Pasted picture"


@dataclass(frozen=True, eq=False)
class LoadedPhoto:
    photo: Photo
    faces: Sequence[Face]
    picture: Picture
    number: int | None = None  # in the case; a read-only one takes no new probe

    @property
    def sha256(self) -> str:
        return self.picture.sha256


@dataclass(frozen=True, eq=False)
class CandidateRow:
    candidate: Candidate
    photo: StoredPhoto
    thumbnail: QImage


@dataclass(frozen=True, eq=False)
class CandidateListing:
    findings: SearchSnapshot
    rows: Sequence[CandidateRow]

    @property
    def result(self) -> SearchResult:
        return self.findings.result


@dataclass(frozen=True, eq=False)
class Reference:
    """The selected candidate's whole photo."""

    row: CandidateRow
    subject: Subject
    pixels: Pixels


@dataclass(frozen=True)
class Measured(Progress):
    """The PSR of row number `done`, counting from 1."""

    psr: float = 0.0


def find_faces(engine: Engine, photo: Photo) -> Workflow[LoadedPhoto]:
    yield Progress("Finding faces")
    return LoadedPhoto(photo, engine.finder.find(photo.pixels), picture_of(photo))


def read_probe(engine: Engine, path: Path) -> Workflow[LoadedPhoto | Path]:
    """The path itself comes back when the analyst must first choose a page or a frame."""
    yield Progress(f"Reading {path.name}")
    if Address.parse(path).file == path and holds_several(path):
        return path
    return (yield from find_faces(engine, read_photo(path)))


def pasted_probe(engine: Engine, image: QImage) -> Workflow[LoadedPhoto]:
    check_size(image.width(), image.height(), PASTED)
    return find_faces(engine, decode_photo(png_bytes(image), PASTED))


def filed(case: Case, reading: Workflow[LoadedPhoto | Path]) -> Workflow[LoadedPhoto | Path]:
    probe = yield from reading
    if isinstance(probe, Path) or case.read_only:
        return probe
    return replace(probe, number=probe_for(case, probe.photo))


def prepared_probe(
    engine: Engine, case: Case, before: LoadedPhoto, face: Face | None, preparation: Preparation
) -> Workflow[LoadedPhoto]:
    """The same original under another preparation. The face that was chosen stays chosen."""
    yield Progress("Preparing the probe")
    probe = yield from find_faces(engine, decode(before.photo, preparation))
    if case.read_only:
        return probe
    same = [f for f in probe.faces if face and one_face(before.picture, face, probe.picture, f)]
    if len(same) == 1:
        return replace(probe, number=probe_for_face(case, probe.photo, same[0], probe.faces))
    return replace(probe, number=probe_for(case, probe.photo))


def kept_probe(engine: Engine, case: Case, number: int) -> Workflow[LoadedPhoto]:
    probe = yield from find_faces(engine, case.photo(case.contents.probes[number].picture))
    return replace(probe, number=number)


def list_candidates(
    engine: Engine, gallery: Gallery, pixels: Pixels, face: Face, settings: SearchSettings
) -> Workflow[CandidateListing]:
    findings = yield from search_for_case(engine, gallery, pixels, face, settings)
    with gallery.reading():
        rows = [
            CandidateRow(
                each,
                gallery.photo(each.photo_id),
                QImage.fromData(gallery.thumbnail(each.photo_id)),
            )
            for each in findings.result.candidates
        ]
    return CandidateListing(findings, rows)


def measure_psr(
    gallery: Gallery, rows: Sequence[CandidateRow], pixels: Pixels, face: Face
) -> Workflow[None]:
    references = ((stored_pixels(gallery, row.photo.id), row.photo.face) for row in rows)
    for done, psr in enumerate(psr_of_each(references, pixels, face), 1):
        yield Measured("Correlating", done, len(rows), psr)


def read_reference(gallery: Gallery, row: CandidateRow) -> Reference:
    return Reference(
        row, gallery.subject(row.photo.subject_id), stored_pixels(gallery, row.photo.id)
    )
