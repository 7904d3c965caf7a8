"""Reading the photos that a matcher is fitted on, on every core."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.failure import Failure
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.fitting.division import Person
from canthus.fitting.labelled_faces import LabelledFaces, Variants
from canthus.fitting.plan import FitPlan
from canthus.matchers.describer import Describer
from canthus.matchers.probe_set import why_unsuitable
from canthus.matchers.sample import FITTED_CONDITIONS, Sample
from canthus.media.entry import Entry
from canthus.media.photo import read_photo
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workers.tasks import Task, run_tasks
from canthus.workflows.locate import Located, Refusal, locate

AT_ONCE = 8  # photos in a task, since a trained describer travels with each task
MOST_HANDICAPPED = 2000  # photos in each part of the people. The others are used as they are.
AROUND = 2.0  # eye distances from the face's middle to the edge of what is given a handicap

Made = TypeVar("Made")


@dataclass(frozen=True)
class FacesOnDisk:
    """Each pass over it reads the photos again, one at a time."""

    plan: FitPlan
    faces: Sequence[tuple[Entry, Face]]

    def __iter__(self) -> Iterator[tuple[Pixels, Face]]:
        for entry, face in self.faces:
            yield read_photo(entry.path, _preparation(self.plan, entry)).pixels, face


class FitPhotos:
    """It collects the failures, and lets no file count twice, even under two people."""

    def __init__(self, engine: Engine, plan: FitPlan) -> None:
        self.failures: list[Failure] = []
        self._engine, self._plan = engine, plan
        self._seen: dict[str, Entry] = {}

    def faces(self, people: Sequence[Person]) -> Workflow[tuple[FacesOnDisk, list[int]]]:
        """With the number of each face's person."""
        entries = [(n, entry) for n, person in enumerate(people) for entry in person]
        found = yield from self._each("Finding faces", [(x, _face) for _, x in entries])
        kept = [(n, entry, face) for (n, entry), face in zip(entries, found) if face]
        return FacesOnDisk(self._plan, [(x, face) for _, x, face in kept]), [n for n, *_ in kept]

    def described(
        self, message: str, people: Sequence[Person], trained: Mapping[str, Describer]
    ) -> Workflow[LabelledFaces]:
        places = [(n, turn) for n, person in enumerate(people) for turn in range(len(person))]
        # Second photos are the first probes, and references only show what a handicap does.
        handicapped = set(sorted(places, key=lambda x: (x[1] == 0, x[1]))[:MOST_HANDICAPPED])
        describe = partial(_variants, tuple(trained.values()))
        jobs = [(people[n][t], partial(describe, (n, t) in handicapped)) for n, t in places]
        photos: list[list[Variants]] = [[] for _ in people]
        for (n, turn), variants in zip(places, (yield from self._each(message, jobs))):
            if variants and (clean := variants["clean"]) and (why := why_unsuitable([clean])):
                self.failures.append(Failure(people[n][turn].path, "unsuitable", why))
            photos[n] += [variants] if variants else []
        return LabelledFaces.of(photos)

    def _each(
        self, message: str, jobs: Sequence[tuple[Entry, Callable[[Engine, Located], Made]]]
    ) -> Workflow[list[Made | None]]:
        """What each job makes of its photo's face, or None where there is a failure instead."""
        groups = (jobs[start : start + AT_ONCE] for start in range(0, len(jobs), AT_ONCE))
        tasks = (Task[Any, Any](group, partial(_run, self._plan, group)) for group in groups)
        made: list[Made | None] = []
        with closing(run_tasks(self._engine, tasks, 2 * len(jobs))) as outcomes:
            for outcome in outcomes:
                yield Progress(message, len(made), len(jobs))
                if outcome:
                    group, results = outcome
                    if isinstance(results, InputError):
                        results = [Refusal("unreadable", str(results))] * len(group)
                    made += [self._kept(job[0], result) for job, result in zip(group, results)]
        return made

    def _kept(self, entry: Entry, result: tuple[str, Made] | Refusal) -> Made | None:
        if isinstance(result, Refusal):
            unreadable = result.status == "unreadable"
            failure = Failure(entry.path, "unreadable" if unreadable else "no_face", result.message)
        elif (first := self._seen.setdefault(result[0], entry)) is not entry:
            failure = Failure(entry.path, "left_out", f"It is a copy of {first.path}.")
        else:
            return result[1]
        self.failures.append(failure)
        return None


def _preparation(plan: FitPlan, entry: Entry) -> Preparation:
    return Preparation(aspect=entry.aspect or plan.aspect)


def _run(
    plan: FitPlan, jobs: Sequence[tuple[Entry, Callable[[Engine, Located], Made]]], engine: Engine
) -> list[tuple[str, Made] | Refusal]:
    results: list[tuple[str, Made] | Refusal] = []
    for entry, job in jobs:
        found = locate(engine, entry.path, entry.face or plan.face, _preparation(plan, entry))
        try:
            results.append(
                found if isinstance(found, Refusal) else (found.photo.sha256, job(engine, found))
            )
        except InputError as error:
            results.append(Refusal("unreadable", str(error)))
    return results


def _face(_: Engine, found: Located) -> Face:
    return found.face


def _variants(
    trained: Sequence[Describer], handicap: bool, engine: Engine, found: Located
) -> Variants:
    def sample(pixels: Pixels, face: Face) -> Sample:
        plain = engine.sample(pixels, face)
        more = {describer.kind: describer.describe(pixels, face) for describer in trained}
        return replace(plain, templates={**plain.templates, **more})

    variants: dict[str, Sample | None] = {"clean": sample(*found.pair)}
    random = np.random.default_rng(zlib.crc32(found.photo.sha256.encode()))
    for name, degrade in DEGRADATIONS.items() if handicap else ():
        pixels = degrade(*_around(*found.pair), random)
        face = choose_face(engine.finder.find(pixels, until_central=True), "centre", pixels)
        variants[name] = sample(pixels, face) if face else None
    return {each: variants[each] for each in FITTED_CONDITIONS if each in variants}


def _around(pixels: Pixels, face: Face) -> tuple[Pixels, Face]:
    """Centred on the labelled face, so that no bystander is taken for it after the handicap."""
    middle, reach = face.points.mean(0), AROUND * face.camera.scale
    (left, top), (right, bottom) = np.maximum([middle - reach, middle + reach], 0).astype(int)
    return pixels[top : bottom + 1, left : right + 1], replace(
        face, points=face.points - (left, top)
    )
