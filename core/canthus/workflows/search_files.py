"""Searching with files: every core describes them, and the caller ranks each probe in turn."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice
from canthus.gallery.gallery import Gallery
from canthus.matchers.probe_set import require_size
from canthus.matchers.sample import Sample
from canthus.media.original import Original
from canthus.media.preparation import UNPREPARED, Preparation
from canthus.progress import finish
from canthus.workers.pool import attempt
from canthus.workers.tasks import Task, run_tasks
from canthus.workflows.locate import Located, Refusal, locate
from canthus.workflows.search import SearchResult, SearchSettings, search_described


@dataclass(frozen=True, eq=False)
class ProbeFile:
    path: Path
    outcome: Sample | Refusal
    reading_notes: tuple[str, ...] = ()
    located: Located | None = None  # its pixels and face, where the caller asked for them


@dataclass(frozen=True, eq=False)
class FileSearch:
    """One probe's files, and what came of them."""

    files: tuple[ProbeFile, ...]
    result: SearchResult | Refusal  # a refusal where no file gave a face

    @property
    def described(self) -> list[ProbeFile]:
        """The files that gave a face, in the order of the result's samples."""
        return [each for each in self.files if isinstance(each.outcome, Sample)]

    @property
    def leading(self) -> ProbeFile:
        """The file with the clearest face, or the first if none gave one."""
        result = self.result
        return self.files[0] if isinstance(result, Refusal) else self.described[result.leading]

    @property
    def left_out(self) -> list[tuple[Path, str]]:
        """Each file that took no part, and why."""
        why = {f: f.outcome.message for f in self.files if isinstance(f.outcome, Refusal)}
        if isinstance(self.result, SearchResult):
            why |= {self.described[place]: each for place, each in self.result.left_out.items()}
        return [(file.path, why[file]) for file in self.files if file in why]


def search_files(
    engine: Engine,
    gallery: Gallery,
    paths: Sequence[Path | Original],
    wanted: FaceChoice | Floats,
    settings: SearchSettings,
    preparation: Preparation = UNPREPARED,
    *,
    together: bool = False,
    with_pixels: bool = False,
) -> Generator[FileSearch, None, None]:
    """One search for each path, in order. Closing the generator stops the workers.

    Args:
        together: the paths show one person, and make one search.
        with_pixels: bring the pixels back from the workers, as planes and cases need.
    """
    if together:
        require_size(len(paths))
    asked = wanted, preparation, settings.matcher, with_pixels
    calls = [(_path(each), partial(_describe, each, *asked)) for each in paths]
    with closing(_outcomes(engine, calls)) as outcomes:
        files = (
            ProbeFile(path, Refusal("unreadable", str(file)))
            if isinstance(file, InputError)
            else file
            for path, file in filter(None, outcomes)
        )
        for probe in [tuple(files)] if together else zip(files):
            yield _search(engine, gallery, probe, settings)


def _outcomes(
    engine: Engine, calls: Sequence[tuple[Path, Callable[[Engine], ProbeFile]]]
) -> Generator[tuple[Path, ProbeFile | InputError] | None, None, None]:
    """One file needs no other thread, which would have to set each network up for itself."""
    if len(calls) == 1:
        yield from ((path, attempt(call, engine)) for path, call in calls)
    else:
        yield from run_tasks(engine, (Task[Path, ProbeFile](*each) for each in calls), len(calls))


def _search(
    engine: Engine, gallery: Gallery, files: tuple[ProbeFile, ...], settings: SearchSettings
) -> FileSearch:
    samples = [each.outcome for each in files if isinstance(each.outcome, Sample)]
    if isinstance(first := files[0].outcome, Refusal) and not samples:
        why = f"None of the {len(files)} photos gave a face. " * (len(files) > 1) + first.message
        return FileSearch(files, replace(first, message=why))
    faces = [each.located.pair for each in files if each.located]
    result = finish(search_described(engine, gallery, samples, settings, faces))
    names = tuple(each.path.name for each in files if isinstance(each.outcome, Sample))
    return FileSearch(files, replace(result, names=names))


def _path(photo: Path | Original) -> Path:
    return Path(photo.name) if isinstance(photo, Original) else photo


def _describe(
    photo: Path | Original,
    wanted: FaceChoice | Floats,
    preparation: Preparation,
    matcher: str,
    with_pixels: bool,
    engine: Engine,
) -> ProbeFile:
    path, found = _path(photo), locate(engine, photo, wanted, preparation)
    if isinstance(found, Refusal):
        return ProbeFile(path, found, found.reading_notes)
    sample = engine.sample(*found.pair, matcher)
    return ProbeFile(path, sample, found.reading_notes, found if with_pixels else None)
