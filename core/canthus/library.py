"""The four calls of `import canthus`. Each runs its workflow to the end, and returns the result.

Each imports its own workflow, since importing all four takes as long as a search.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice, require_choice
from canthus.matchers import matcher_store
from canthus.matchers.families import DEFAULT, family
from canthus.media.array_photo import array_original
from canthus.media.entry import Entry
from canthus.media.original import Original
from canthus.media.preparation import Preparation
from canthus.models.catalogue import models_folder
from canthus.progress import Progress, finish

if TYPE_CHECKING:
    from canthus.casework.case import Case
    from canthus.gallery.gallery import Gallery
    from canthus.triaging.people import Triage
    from canthus.workflows.compare import ComparisonResult
    from canthus.workflows.enrol import EnrolmentRow
    from canthus.workflows.search import SearchResult

__all__ = ["Enrolment", "compare", "enrol", "search", "triage"]

PathText: TypeAlias = str | os.PathLike[str]
Picture: TypeAlias = PathText | NDArray[Any]
Report: TypeAlias = Callable[[Progress], None] | None

MOST_PRINTED = 20  # rows


@dataclass(frozen=True, repr=False)
class Enrolment:
    """What became of every file."""

    rows: tuple["EnrolmentRow", ...]
    notes: tuple[str, ...] = ()  # such as the hits that were raised on unsolved faces

    @property
    def counts(self) -> Counter[str]:
        """By status: enrolled, duplicate, review and rejected."""
        return Counter(row.status for row in self.rows)

    def __repr__(self) -> str:
        from canthus.workflows.enrol import summary

        amiss = [row for row in self.rows if row.status in ("review", "rejected")]
        lines = [f"{row.status}: {row.file}: {row.message}" for row in amiss[:MOST_PRINTED]]
        lines += [f"{len(amiss) - MOST_PRINTED:,} more are in `rows`."] * (len(amiss) > len(lines))
        return "\n".join([summary(self.counts), *lines, *self.notes])


def enrol(
    gallery: "Gallery | PathText",
    paths: Picture | Iterable[Picture],
    *,
    subject: str | None = None,
    face: FaceChoice = None,
    aspect: float | None = None,
    passphrase: str | None = None,
    engine: Engine | None = None,
    progress: Report = None,
) -> Enrolment:
    """Adds photos, folders or manifests to a gallery, which is created if there is none.

    A file that cannot be enrolled raises nothing: it has its row, with the reason.

    Args:
        subject: who all the photos show. Without it, a sub-folder's name or a file's stem says.
        face: which of several to take: "largest", "centre", or a number from 1.
        aspect: a pixel's width over its height, in place of what the files state.
        passphrase: opens a protected gallery, and protects a new one.
    """
    from canthus.workflows import enrol as enrolling

    require_choice(face)
    Preparation(aspect=aspect)
    entries = _entries(_pictures(paths, compression=6), subject)
    engine, rows = engine or _engine(), list[enrolling.EnrolmentRow]()
    notes = list(engine.problems)

    def collect(step: Progress) -> None:
        rows.extend(step.rows if isinstance(step, enrolling.Enrolled) else ())
        notes.extend([step.compared.message] if isinstance(step, enrolling.HitsRaised) else ())
        if progress:
            progress(step)

    with (
        _opened(gallery, passphrase, create=True) as opened,
        closing(enrolling.enrol(engine, opened, entries, face, aspect=aspect)) as workflow,
    ):
        finish(workflow, collect)
    return Enrolment(tuple(rows), tuple(notes))


def search(
    gallery: "Gallery | PathText",
    probe: Picture | Iterable[Picture],
    *,
    matcher: str = DEFAULT,
    top: int = 10,
    false_alarm_rate: float = 0.01,
    where: Mapping[str, str] | None = None,
    face: FaceChoice = None,
    aspect: float | None = None,
    override: str | None = None,
    reason: str = "",
    passphrase: str | None = None,
    engine: Engine | None = None,
) -> "SearchResult":
    """Ranks a gallery's people against one photo, or against a list of photos of one person.

    Args:
        where: search only the subjects whose fields have these values.
        override: the reason for searching with a face that is unsuitable.
        reason: the case or purpose, for the gallery's log.

    Raises:
        InputError: where no photo can be read, or none shows just one face and `face` picks none.
    """
    engine = engine or _engine().start_loading()  # first, so that it loads during the imports

    from canthus.workflows.locate import Refusal
    from canthus.workflows.search import SearchSettings
    from canthus.workflows.search_files import search_files

    require_choice(face)
    settings = SearchSettings(matcher, top, false_alarm_rate, dict(where or {}), override)
    asked = _pictures(probe), face, settings.logged(reason), Preparation(aspect=aspect)
    with _opened(gallery, passphrase) as opened:
        (done,) = search_files(engine, opened, *asked, together=True, with_pixels=True)
    if isinstance(done.result, Refusal):
        raise InputError(done.result.message)
    notes = [f"{file.path.name}: {note}" for file in done.files for note in file.reading_notes]
    notes += _left_out(file.outcome for file in done.files)
    return replace(done.result, notes=(*done.result.notes, *notes))


def compare(
    a: Picture | Iterable[Picture],
    b: Picture,
    *,
    matcher: str = DEFAULT,
    face: FaceChoice = None,
    aspect: float | tuple[float | None, float | None] | None = None,
    override: str | None = None,
    engine: Engine | None = None,
) -> "ComparisonResult":
    """Scores a photo, or a list of photos of one person, against one other.

    Args:
        aspect: that of `a`'s pixels, or a pair of them for `a` and `b`.
        override: the reason for comparing a face that is unsuitable. Such a pair gets no ratio.

    Raises:
        InputError: as `search` does, and for an unsuitable face.
    """
    engine = engine or _engine().start_loading()

    from canthus.workflows.compare import compare_together
    from canthus.workflows.locate import Located, Refusal, locate, locate_both

    require_choice(face)
    family(matcher)
    aspects = aspect if isinstance(aspect, tuple) else (aspect, None)
    preparations = [Preparation(aspect=each) for each in aspects]
    firsts, seconds = _pictures(a), _pictures(b)
    if not firsts or len(seconds) != 1:
        raise InputError("Compare takes a photo or a list of them, and then one other photo.")
    first, known = locate_both(engine, (firsts[0], *seconds), (face, face), preparations)
    found = [first, *(locate(engine, each, face, preparations[0]) for each in firsts[1:])]
    faces = [each for each in found if isinstance(each, Located)]
    if isinstance(first, Refusal) and not faces:
        raise InputError(first.message)
    if isinstance(known, Refusal):
        raise InputError(known.message)
    pairs = [each.pair for each in faces]
    result = finish(compare_together(engine, pairs, known.pair, matcher, override=override))
    notes = [f"{x.photo.name}: {note}" for x in (*faces, known) for note in x.reading_notes]
    return replace(result, notes=(*result.notes, *notes, *_left_out(found), *engine.problems))


def triage(
    paths: PathText | Iterable[PathText],
    gallery: "Gallery | PathText | None" = None,
    *,
    case: "Case | PathText | None" = None,
    matcher: str = DEFAULT,
    false_alarm_rate: float = 0.01,
    aspect: float | None = None,
    reason: str = "",
    passphrase: str | None = None,
    engine: Engine | None = None,
    progress: Report = None,
) -> "Triage":
    """Finds the people in videos, folders and zip archives, and searches each once in a gallery.

    Args:
        case: keeps the work, so that a run that was stopped resumes. It is created if needed.
    """
    from canthus.casework.case import Case
    from canthus.workflows import triage as triaging

    files = _pictures(paths)
    if any(isinstance(each, Original) for each in files):
        raise InputError("Triage takes files and folders, since its results point into them.")
    limits = replace(triaging.TriageSettings().search, matcher=matcher)
    limits = replace(limits, false_alarm_rate=false_alarm_rate)
    with (
        nullcontext() if gallery is None else _opened(gallery, passphrase) as opened,
        nullcontext(case)
        if case is None or isinstance(case, Case)
        else Case.open_or_create(Path(case), opened, passphrase) as kept,
    ):
        settings = triaging.TriageSettings(aspect, limits.logged(reason, kept))
        given = [each for each in files if isinstance(each, Path)]
        workflow = triaging.triage(engine or _engine(), given, opened, kept, settings, None, False)
        with closing(workflow):
            return finish(workflow, progress)


def _pictures(given: Picture | Iterable[Picture], compression: int = 0) -> list[Path | Original]:
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes | np.ndarray)
    items: list[Any] = list(given) if several else [given]  # type: ignore[arg-type]
    pictures: list[Path | Original] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, np.ndarray):
            pictures.append(array_original(item, f"Array {number}", compression))
        elif isinstance(item, str | os.PathLike) and os.fspath(item):
            pictures.append(Path(item))
        else:
            raise InputError(f"Expected a path or a NumPy array, not {item!r:.60}.")
    return pictures


def _entries(pictures: list[Path | Original], subject: str | None) -> list[Entry]:
    from canthus.media.entries import for_subject, list_entries, require_no_manifest

    paths = [each for each in pictures if isinstance(each, Path)]
    arrays = [Entry(Path(x.name), "", data=x.data) for x in pictures if isinstance(x, Original)]
    if subject is None:
        if arrays:
            raise InputError("An array has no name to take a subject from. Give `subject`.")
        return list_entries(paths)
    require_no_manifest(paths)
    return [for_subject(entry, subject) for entry in (*list_entries(paths), *arrays)]


def _left_out(outcomes: Iterable[object]) -> list[str]:
    from canthus.workflows.locate import Refusal

    return [f"Left out: {each.message}" for each in outcomes if isinstance(each, Refusal)]


def _opened(
    gallery: "Gallery | PathText", passphrase: str | None, create: bool = False
) -> AbstractContextManager["Gallery"]:
    """One that the caller opened stays open."""
    from canthus.gallery.gallery import Gallery

    if isinstance(gallery, Gallery):
        return nullcontext(gallery)
    if not isinstance(gallery, str | os.PathLike):
        raise InputError(f"Expected a gallery or its path first, not {gallery!r:.60}.")
    if create:
        return Gallery.open_or_create(Path(gallery), passphrase)
    return Gallery.open(Path(gallery), passphrase=passphrase)


def _engine() -> Engine:
    """The same one from call to call, until a model or a matcher is added, changed or removed."""
    folder = models_folder()
    files = (*folder.glob("*.*"), *(folder / matcher_store.SUBFOLDER).glob("*.npz"))
    return _engine_of(folder, frozenset((file, file.lstat().st_mtime_ns) for file in files))


@lru_cache(maxsize=1)
def _engine_of(folder: Path, _files: frozenset[tuple[Path, int]]) -> Engine:
    return Engine(folder)
