"""The engine's part of enrolling files. It runs in a worker, and never sees the gallery."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.records import Analysis, Undecided
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.original import Original
from canthus.media.photo import decode
from canthus.media.preparation import Preparation
from canthus.workers.groups import in_groups
from canthus.workflows.analysis import analyse_all
from canthus.workflows.locate import Refusal, Wanted, pick_face

_Chosen: TypeAlias = tuple[Pixels, Face]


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
        chosen = [_choose_face(engine, request) for request in group]
        analysed = iter(_analyse(engine, [each for each in chosen if isinstance(each, tuple)]))
        results += [next(analysed) if isinstance(each, tuple) else each for each in chosen]
    return results


def _choose_face(engine: Engine, request: Request) -> _Chosen | AnalysedPhoto | InputError:
    """The face to describe, or else the photo's result."""
    central = isinstance(request.wanted, str) and request.wanted == "centre"
    find = partial(engine.finder.find, until_central=central)
    try:
        photo = decode(request.original, Preparation(aspect=request.aspect))
        face, found = pick_face(engine, photo, request.wanted, find)
    except InputError as error:
        return error
    if isinstance(face, Refusal):
        return AnalysedPhoto(Undecided(face.message, found, make_thumbnail(photo.pixels)))
    return photo.pixels, face


def _analyse(engine: Engine, faces: list[_Chosen]) -> list[AnalysedPhoto | InputError]:
    """A face that a model refuses does not stop the others."""
    try:
        analysed = analyse_all(engine, faces)
    except InputError as error:
        return [_analyse(engine, [face])[0] for face in faces] if faces[1:] else [error]
    return [
        AnalysedPhoto(analysis, " ".join((quality.unsuitable or "", *quality.warnings)).strip())
        for analysis, quality in analysed
    ]
