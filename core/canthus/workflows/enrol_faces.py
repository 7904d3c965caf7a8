"""The engine's part of enrolling files. It runs in a worker, and never sees the gallery."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.quality import assess
from canthus.gallery.records import Analysis, Undecided
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.original import Original
from canthus.media.photo import decode
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workers.lockstep import in_groups, in_lockstep
from canthus.workflows.analysis import analyse
from canthus.workflows.locate import Refusal, Wanted, pick_face


@dataclass(frozen=True)
class Request:
    original: Original
    wanted: Wanted
    memory: int
    aspect: float | None = None


@dataclass(frozen=True)
class AnalysedPhoto:
    finding: Analysis | Undecided
    warning: str = ""


def examine_all(requests: Sequence[Request], engine: Engine) -> list[AnalysedPhoto | InputError]:
    results: list[AnalysedPhoto | InputError] = []
    for group in in_groups(requests, lambda request: request.memory):
        results += in_lockstep([_examine(engine, each) for each in group])
    return results


def _examine(engine: Engine, request: Request) -> Workflow[AnalysedPhoto]:
    photo, wanted = decode(request.original, Preparation(aspect=request.aspect)), request.wanted
    central = isinstance(wanted, str) and wanted == "centre"
    yield Progress("Finding faces")
    find = partial(engine.finder.find, until_central=central)
    face, found = pick_face(engine, photo, wanted, find)
    if isinstance(face, Refusal):
        return AnalysedPhoto(Undecided(face.message, found, make_thumbnail(photo.pixels)))
    yield Progress("Assessing the face")
    quality = assess(photo.pixels, face)
    analysis = yield from analyse(engine, photo.pixels, face, quality)
    return AnalysedPhoto(analysis, " ".join((quality.unsuitable or "", *quality.warnings)).strip())
