"""From an evaluation's files to what the matchers compare, on every core."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.evaluation.failure import Failure
from canthus.face.choice import FaceChoice, choose_face
from canthus.face.face import Face
from canthus.matchers.describer import Describer
from canthus.matchers.probe_set import why_unsuitable
from canthus.matchers.sample import Sample
from canthus.media.photo import IMAGE_SUFFIXES, read_photo
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.progress import Progress, Workflow
from canthus.workers.tasks import Task, run_tasks


@dataclass(frozen=True, eq=False)
class DescribedPhoto:
    sample: Sample | None  # None where there is no face, or the file is unreadable
    faces: int = 0
    sha256: str = ""
    problem: str | None = None  # why the file is unreadable
    unsuitable: str | None = None  # why a search refuses the face

    @property
    def searchable(self) -> Sample | None:
        return None if self.unsuitable else self.sample

    @property
    def search_condition(self) -> str:
        if self.sample is None:
            return "unreadable" if self.problem else "no face"
        return "unsuitable" if self.unsuitable else self.sample.condition

    def failure(self, file: Path) -> Failure | None:
        if self.problem:
            return Failure(file, "unreadable", self.problem)
        return None if self.sample else Failure(file, "no_face", "No face found.")

    def search_failure(self, file: Path) -> Failure | None:
        if self.unsuitable:
            return Failure(file, "unsuitable", self.unsuitable)
        return self.failure(file)

    def left_out(self, file: Path, originals: dict[str, Path]) -> Failure | None:
        """Why it counts for nothing. `originals` collects one person's files by their hash."""
        original = originals.setdefault(self.sha256, file)
        if self.problem and file.suffix.lower() not in IMAGE_SUFFIXES:
            return Failure(file, "left_out", self.problem)
        if self.sha256 and original != file:  # it would match itself, and flatter
            return Failure(file, "left_out", f"It is a copy of {original.name}.")
        return None


def describe_photos(
    engine: Engine,
    files: Sequence[Path],
    choice: FaceChoice,
    preparation: Preparation = UNPREPARED,
    matchers: Sequence[str] = (),
) -> Workflow[list[DescribedPhoto]]:
    """One for each file, in order. No pixels are kept. `matchers` may need further templates."""
    descriptions: list[DescribedPhoto] = []
    calls = (partial(_describe, file, choice, preparation, matchers) for file in files)
    tasks = (Task[None, DescribedPhoto](None, call) for call in calls)
    with closing(run_tasks(engine, tasks, len(files))) as outcomes:
        for outcome in outcomes:
            match outcome:
                case (_, InputError() as error):
                    descriptions.append(DescribedPhoto(None, problem=str(error)))
                case (_, DescribedPhoto() as described):
                    descriptions.append(described)
            yield Progress("Reading photos", len(descriptions), len(files))
    return descriptions


def stack_templates(descriptions: Sequence[DescribedPhoto], describer: Describer) -> Floats:
    """(photos, size), with a row of NaN for each photo that failed."""
    failed = np.full(describer.size, np.nan, np.float32)
    return np.array(
        [o.sample.templates[describer.kind] if o.sample else failed for o in descriptions]
    )


def _describe(
    file: Path,
    choice: FaceChoice,
    preparation: Preparation,
    matchers: Sequence[str],
    engine: Engine,
) -> DescribedPhoto:
    photo = read_photo(file, preparation)
    faces = engine.finder.find(photo.pixels)
    face = choose_face(faces, choice, photo.pixels)
    if not face:
        return DescribedPhoto(None, len(faces), photo.sha256)
    return describe_face(engine, photo.pixels, face, len(faces), photo.sha256, matchers)


def describe_face(
    engine: Engine, pixels: Pixels, face: Face, faces: int, sha256: str, matchers: Sequence[str]
) -> DescribedPhoto:
    sample = engine.sample(pixels, face, *matchers)
    return DescribedPhoto(sample, faces, sha256, unsuitable=why_unsuitable([sample]))
