"""Bringing a gallery's templates in line with the models, from its originals and landmarks."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from canthus.arrays import Floats, Integers
from canthus.engine import Engine
from canthus.errors import GalleryError, InputError
from canthus.gallery.decoding import decode_stored
from canthus.gallery.gallery import Gallery
from canthus.gallery.kinds import drop_kind, lacking, put_templates
from canthus.gallery.records import StoredPhoto
from canthus.gallery.search import photos_at
from canthus.matchers.describer import describer_of
from canthus.matchers.families import family
from canthus.media.still import working_memory
from canthus.progress import Progress, Workflow
from canthus.storage.damage import DamageError
from canthus.workers.batches import in_batches
from canthus.workers.tasks import Task, run_tasks

_Templates: TypeAlias = dict[str, Floats]


@dataclass(frozen=True)
class Rebuilt:
    photos: int
    problems: tuple[str, ...]  # one for each photo whose templates could not be made


def needs_rebuild(engine: Engine, gallery: Gallery) -> int:
    """How many photos lack a template that this engine makes."""
    return len(lacking(gallery, kinds)) if (kinds := _incomplete(engine.kinds, gallery)) else 0


def missing_models(engine: Engine, gallery: Gallery) -> list[str]:
    """The models whose templates the gallery holds, but which this computer lacks."""
    return sorted(name for name in _names(gallery.summary().kinds) if not engine.describer(name))


def make_on_demand(engine: Engine, gallery: Gallery, *matchers: str) -> Workflow[None]:
    """Gives the gallery the templates that these matchers need, and enrolment does not make."""
    for name in matchers:
        describer = engine.describer(family(name).on_demand)
        if not (describer and _incomplete([describer.kind], gallery)):
            continue
        if gallery.read_only:
            raise GalleryError(
                f"{family(name).title} needs templates of its own in the gallery, and they cannot"
                f" be added, because {gallery.read_only}. Choose another matcher."
            )
        if problems := (yield from rebuild(engine, gallery, matchers=[name])).problems:
            raise GalleryError(f"{family(name).title} cannot search everyone. {problems[0]}")


def rebuild(
    engine: Engine, gallery: Gallery, scheduler: str | None = None, matchers: Iterable[str] = ()
) -> Workflow[Rebuilt]:
    """Makes the missing templates, then drops those of the same models' other versions.

    It commits as it goes, so running it again resumes it. Corrected landmarks are kept, and so are
    the templates of a model that is only absent. `matchers` may add kinds made on demand.
    """
    gallery.require_writable()
    done, problems, wanted = 0, [], list(engine.kinds_for(*matchers).values())
    if kinds := _incomplete(wanted, gallery):
        rows = lacking(gallery, kinds)
        tasks = _tasks(gallery, rows, kinds)
        with closing(run_tasks(engine, tasks, len(rows), scheduler)) as results:
            for batch in in_batches(results, lambda _: 0):
                made = []
                for photo, result in batch:
                    if isinstance(result, InputError):
                        problems.append(f"Photo {photo.id} of {photo.subject}: {result}")
                    else:
                        made.append((photo, result))
                if made:
                    put_templates(gallery, made)
                done += len(made)
                yield Progress("Rebuilding templates", done + len(problems), len(rows))
    if not problems:  # otherwise an old template may be all that is left of some photo
        for kind in gallery.summary().kinds:
            if kind not in wanted and describer_of(kind) in _names(wanted):
                yield from drop_kind(gallery, kind)
    return Rebuilt(done, tuple(problems))


def _names(kinds: Iterable[str]) -> set[str]:
    return set(map(describer_of, kinds))


def _incomplete(kinds: Iterable[str], gallery: Gallery) -> tuple[str, ...]:
    summary = gallery.summary()
    return tuple(kind for kind in kinds if summary.kinds.get(kind, 0) < summary.photos)


def _tasks(
    gallery: Gallery, rows: Integers, kinds: tuple[str, ...]
) -> Iterator[Task[StoredPhoto, _Templates | InputError]]:
    for index in range(len(rows)):
        try:
            (photo,) = photos_at(gallery, rows[index : index + 1])
        except InputError:
            continue  # removed since the rebuild began
        try:
            data = gallery.original(photo.id)
            memory = working_memory(data, "Its original", photo.origin.aspect)
        except DamageError:
            yield Task(photo, InputError("Its original is damaged. Restore a backup."))
        except InputError as error:
            yield Task(photo, error)
        else:
            yield Task(photo, partial(_templates, data, photo, kinds), memory)


def _templates(
    data: bytes, photo: StoredPhoto, kinds: tuple[str, ...], engine: Engine
) -> _Templates:
    pixels = decode_stored(data, replace(photo.origin, name="Its original")).pixels
    return engine.templates(pixels, photo.face, kinds)
