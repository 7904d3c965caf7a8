"""Triage: from videos, folders and archives to the people in them, each searched once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from time import monotonic

from canthus.casework.case import Case
from canthus.casework.versions import versions
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.gallery.browse import matching
from canthus.gallery.gallery import Gallery
from canthus.matchers.families import family
from canthus.media.container import SUFFIXES
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.triaging import scanning
from canthus.triaging.extending import extended
from canthus.triaging.fragments import with_fragments_joined
from canthus.triaging.gathering import Gathering
from canthus.triaging.grouping import group
from canthus.triaging.likeness import Likeness
from canthus.triaging.listing import list_files
from canthus.triaging.material import Material, Source, Track
from canthus.triaging.people import Person, Triage, order_seen
from canthus.triaging.saving import ScanStore, save_triage, saved_triage
from canthus.triaging.scanning import Findings
from canthus.workers.pool import attempt
from canthus.workers.tasks import run_tasks
from canthus.workflows.search import SearchSettings
from canthus.workflows.triage_files import SourcePart, TaskMaker
from canthus.workflows.triage_people import TriageProgress, search_people

__all__ = ["TriageProgress", "TriageSettings", "triage"]

SHOW_EVERY, SAVE_EVERY = 0.5, 2.0  # seconds
_SHOWING_SHARE = 0.1  # of the time, at most, goes on grouping what has been found so far


@dataclass(frozen=True)
class TriageSettings:
    aspect: float | None = None  # a pixel's width over its height, in place of what files state
    search: SearchSettings = field(default_factory=lambda: SearchSettings(top=5))

    def __post_init__(self) -> None:
        Preparation(aspect=self.aspect)  # which refuses one that is out of range
        if (chosen := family(self.search.matcher)).on_demand:
            raise InputError(f"Triage cannot use {chosen.title}. Choose another matcher.")


def triage(
    engine: Engine,
    paths: Iterable[str | PathLike[str]] | PathLike[str],
    gallery: Gallery | None = None,
    case: Case | None = None,
    settings: TriageSettings | None = None,
    scheduler: str | None = None,
    interim: bool = True,
    earlier: Triage | None = None,
) -> Workflow[Triage]:
    """Whatever a saved case already holds of these files is not done again, and its edits stay.

    Args:
        scheduler: the address of a Dask scheduler, to use in place of this computer's cores.
        interim: whether to yield, as `TriageProgress`, the people found so far.
        earlier: a triage of a part of these files, whose groups and corrections are to stay. By
            default it is the case's latest.
    """
    several = [paths] if isinstance(paths, str | PathLike) else paths
    settings, given = settings or TriageSettings(), tuple(map(Path, several))
    if gallery:
        matching(gallery, settings.search.where)  # which refuses a wrong field before the long part
    files = []
    for source in list_files(given, _own_files(gallery, case)):
        files.append(source)
        yield Progress("Listing the files")
    likeness = Likeness(engine)
    store = ScanStore(case, given, settings.aspect)
    maker = TaskMaker(settings.aspect, _recipe(engine), store, remote=bool(scheduler))
    gathering = Gathering(likeness, given, settings.aspect)
    tasks = (task for number, source in enumerate(files) for task in maker.tasks(source, number))
    groups: list[list[Track]] = []
    show_at, news, progress = 0.0, False, Progress("Finding faces")
    with closing(run_tasks(engine, tasks, _work(files), scheduler)) as results:
        for result in _saved(_completed(results, engine), store):
            if result:
                part, found = result
                _gather(gathering, part, found)
                progress, news = _progress(part, len(files)), True
            yield progress
            if interim and news and (began := monotonic()) >= show_at:
                material = gathering.material()
                groups = yield from _quietly(group(likeness, material.tracks, groups), progress)
                so_far = replace(_people(material, groups), complete=False)
                news, show_at = (
                    False,
                    began + max(SHOW_EVERY, (monotonic() - began) / _SHOWING_SHARE),
                )
                yield TriageProgress(progress.message, progress.done, progress.total, triage=so_far)
    material = gathering.material()
    if saved := case and saved_triage(case, material.key):
        # Its paths were made absolute, and the caller's are as they were given.
        found_all = replace(saved, material=replace(material, tracks=saved.material.tracks))
    else:
        groups = yield from group(likeness, material.tracks)
        found_all = _people(material, with_fragments_joined(likeness, groups))
        if earlier := earlier or (saved_triage(case) if case else None):
            found_all = extended(earlier, found_all)
    if case:
        save_triage(case, found_all)
    yield TriageProgress("Grouping the faces", triage=found_all)
    if not gallery:
        return found_all
    return (yield from search_people(engine, gallery, found_all, settings.search, case))


_Result = tuple[SourcePart, Findings | InputError] | None


def _completed(
    results: Iterator[tuple[SourcePart, Findings | InputError | None] | None], engine: Engine
) -> Iterator[_Result]:
    """What a cluster could not scan without the whole file is scanned here."""
    for result in results:
        if result is None:
            yield None
            continue
        part, found = result
        if found is None:
            assert part.scan
            found = attempt(part.scan, engine)
        yield part, found


def _saved(results: Iterator[_Result], store: ScanStore) -> Iterator[_Result]:
    """Passes them on, and keeps them in the case a few at a time."""
    waiting: dict[str, Findings] = {}
    due = monotonic() + SAVE_EVERY
    for result in results:
        if result and result[0].key and isinstance(result[1], Findings):
            waiting[result[0].key] = result[1]
        if waiting and (monotonic() >= due or (result and result[0].span)):
            store.keep(waiting)
            waiting, due = {}, monotonic() + SAVE_EVERY
        yield result
    store.keep(waiting)


def _gather(gathering: Gathering, part: SourcePart, found: Findings | InputError) -> None:
    if part.is_first:
        gathering.begin(part.source)
    gathering.add(part.key, part.span, found)
    if part.is_last:
        gathering.end()


def _progress(part: SourcePart, files: int) -> Progress:
    """One video counts in seconds, and anything else in files."""
    if files == 1 and part.source.duration:
        total = round(part.source.duration)
        return Progress("Finding faces, in seconds of video", round(part.share * total), total)
    return Progress("Finding faces", part.file + int(part.share), files)


def _quietly(workflow: Workflow[list[list[Track]]], shown: Progress) -> Workflow[list[list[Track]]]:
    """It can still be cancelled at each of its steps."""
    try:
        while True:
            next(workflow)
            yield shown
    except StopIteration as end:
        groups: list[list[Track]] = end.value
        return groups


def _people(material: Material, groups: list[list[Track]]) -> Triage:
    """Numbered in the order in which they are first seen."""
    ordered = sorted(groups, key=lambda tracks: min(map(order_seen, tracks)))
    return Triage(material, tuple(Person.of(n, tracks) for n, tracks in enumerate(ordered, 1)))


def _own_files(gallery: Gallery | None, case: Case | None) -> list[Path]:
    return [each.path for each in (gallery, case) if each and each.path]


def _recipe(engine: Engine) -> str:
    used = versions(engine)
    return repr((scanning.REVISION, used["finder"], used["quality"], sorted(engine.kinds)))


def _work(files: Sequence[Source]) -> int:
    """In small stills. A video is taken to be worth one for each 4 kB, and a photo for 200 kB."""
    units = (4000 if each.file.suffix.lower() in SUFFIXES else 200_000 for each in files)
    return sum(max(each.size // unit, 1) for each, unit in zip(files, units))
