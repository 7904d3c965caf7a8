"""What the workspace fetches in workers. Nothing here touches a widget."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtGui import QImage

from canthus.arrays import Pixels
from canthus.casework.case import Case
from canthus.casework.pictures import one_face, picture_of
from canthus.casework.probes import probe_for
from canthus.casework.records import Marking, Picture
from canthus.correlation.distributions import Pair
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto, Subject
from canthus.media.address import Address
from canthus.media.limits import check_size
from canthus.media.photo import Photo, decode, decode_photo, read_photo
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workflows.search import Candidate, SearchResult, SearchSettings, search_together
from canthus_app.widgets.frame_dialog import holds_several
from canthus_app.widgets.pictures import read_image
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
    subject: Subject
    thumbnail: QImage

    @property
    def photo(self) -> StoredPhoto:
        return self.candidate.photo.stored


@dataclass(frozen=True, eq=False)
class CandidateListing:
    result: SearchResult
    rows: Sequence[CandidateRow]


@dataclass(frozen=True, eq=False)
class Reference:
    """The selected candidate's whole photo."""

    row: CandidateRow
    pixels: Pixels

    @property
    def subject(self) -> Subject:
        return self.row.subject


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
    marking = Marking(same[0], among=len(probe.faces)) if len(same) == 1 else None
    return replace(probe, number=probe_for(case, probe.photo, marking))


def kept_probe(engine: Engine, case: Case, number: int) -> Workflow[LoadedPhoto]:
    probe = yield from find_faces(engine, case.photo(case.contents.probes[number].picture))
    return replace(probe, number=number)


def list_candidates(
    engine: Engine, gallery: Gallery, faces: Sequence[Pair], settings: SearchSettings
) -> Workflow[CandidateListing]:
    result = yield from search_together(engine, gallery, faces, settings)
    with gallery.reading():
        rows = [
            CandidateRow(
                each,
                gallery.subject(each.subject_id),
                read_image(gallery.thumbnail(each.photo_id)),
            )
            for each in result.candidates
        ]
    return CandidateListing(result, rows)


def measure_psr(result: SearchResult, face: int) -> Workflow[None]:
    for done, candidate in enumerate(result.candidates, 1):
        psr = result.plane(candidate, face).psr
        yield Measured("Correlating", done, len(result.candidates), psr)


def read_reference(row: CandidateRow) -> Reference:
    return Reference(row, row.candidate.photo.pixels())
