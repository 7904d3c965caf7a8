"""Importing files into a gallery. Every one ends as enrolled, duplicate, review or rejected."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice, repeat
from typing import TypeAlias

from canthus.arrays import Floats
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.choice import FaceChoice
from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import open_hits_on
from canthus.gallery.records import Analysis, Claim, NewPhoto, Undecided
from canthus.media.entry import Entry
from canthus.media.preparation import Preparation
from canthus.progress import Progress, Workflow
from canthus.workers.batches import in_batches
from canthus.workers.groups import in_groups
from canthus.workers.tasks import Task, run_tasks
from canthus.workflows.enrol_faces import AnalysedPhoto, Request, examine_all
from canthus.workflows.enrol_files import OpenedFile, SettledPhoto, claim_of, open_entry, rejected
from canthus.workflows.rebuild import rebuild
from canthus.workflows.unsolved_hits import Compared, find_hits

FACE_KEPT = "It keeps the face that was chosen then: to change that, correct the photo."
FACE_UNSTRETCHED = (
    "The row's landmarks were placed without this pixel aspect."
    " Leave out the aspect, or empty that cell to have the face found again."
)

COMPARE_AFTER = 1000  # photos. Each comparison has to read all the unsolved faces first.

_Results: TypeAlias = list[AnalysedPhoto | InputError]
_Finished: TypeAlias = tuple[OpenedFile, _Results]


@dataclass(frozen=True)
class EnrolmentRow:
    """What became of a file, or of one of its pages."""

    file: str
    subject: str
    status: str  # enrolled, duplicate, review or rejected
    message: str
    subject_id: str | None
    photo_id: str | None


@dataclass(frozen=True)
class Enrolled(Progress):
    """Reports rows once they are on the disk."""

    rows: tuple[EnrolmentRow, ...] = ()


@dataclass(frozen=True)
class HitsRaised(Progress):
    """Reports what came of comparing the new photos with the unsolved faces, if anything did."""

    compared: Compared = field(default_factory=Compared)


@dataclass(frozen=True)
class _Ready:
    file: str
    new: NewPhoto | Claim
    warning: str


def enrol(
    engine: Engine,
    gallery: Gallery,
    entries: Sequence[Entry],
    choice: FaceChoice | Floats = None,
    scheduler: str | None = None,
    insist: bool = False,
    aspect: float | None = None,
) -> Workflow[Counter[str]]:
    """Yields an `Enrolled` after each commit, in the entries' order, and counts rows by status.

    It yields a `HitsRaised` whenever the new photos have raised hits on unsolved faces.

    To resume after a cancel or a crash, run it again: what is held already is not analysed twice.

    Args:
        choice: which of several faces to take, or two eye centres (2, 2) that place the face.
        scheduler: the address of a Dask scheduler, to use in place of this computer's cores.
        insist: also enrol files that were erased from this gallery, or moved to someone else.
        aspect: a pixel's width over its height, for the entries that give none. It is stored with
            each photo, and eyes are placed in the stretched picture.
    """
    Preparation(aspect=aspect)  # which refuses one that is out of range
    gallery.require_writable()
    if gallery.summary().photos:
        yield from rebuild(engine, gallery, scheduler)  # so that old and new photos compare alike
    counts: Counter[str] = Counter()
    done, uncompared = 0, set[str | None]()
    yield Progress("Enrolling", done, len(entries))
    files = (open_entry(gallery, with_options(each, insist, aspect)) for each in entries)
    groups = in_groups(files, lambda file: file.memory)
    tasks = (_task(group, choice) for group in groups)
    with closing(run_tasks(engine, tasks, len(entries), scheduler)) as results:
        for batch in in_batches(_by_file(results), _bytes):
            if not batch:
                yield Progress("Enrolling", done, len(entries))
                continue
            rows = _commit(gallery, batch, choice)
            done += len(batch)
            counts.update(row.status for row in rows)
            yield Enrolled("Enrolling", done, len(entries), rows)
            uncompared |= {row.photo_id for row in rows if row.status == "enrolled"}
            if len(uncompared) >= COMPARE_AFTER:
                yield from _compare(engine, gallery, uncompared, done, len(entries))
                uncompared = set()
    yield from _compare(engine, gallery, uncompared, done, len(entries))
    return counts


def summary(counts: Counter[str]) -> str:
    words = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
    return words or "No files were named, so nothing was enrolled."


def _compare(
    engine: Engine, gallery: Gallery, photo_ids: Set[str | None], done: int, total: int
) -> Workflow[None]:
    compared = yield from find_hits(engine, gallery)
    # Another window may have compared some of these photos meanwhile.
    theirs = open_hits_on(gallery, filter(None, photo_ids))
    hits = {hit.id: hit for hit in (*compared.hits, *theirs)}
    if hits or compared.problems:
        yield HitsRaised("Enrolling", done, total, replace(compared, hits=tuple(hits.values())))


def with_options(entry: Entry, insist: bool, aspect: float | None) -> Entry:
    """With an import's options, which `enrol` describes."""
    if aspect and entry.aspect is None:
        problem = entry.problem or (FACE_UNSTRETCHED if entry.face else None)
        entry = replace(entry, aspect=float(aspect), problem=problem)
    return replace(entry, insist=True) if insist else entry


def _task(files: list[OpenedFile], choice: FaceChoice | Floats) -> Task[list[OpenedFile], _Results]:
    requests = [
        Request(photo.original, file.entry.face or choice, photo.memory, photo.origin.aspect)
        for file in files
        for photo in file.pending
    ]
    if not requests:
        return Task(files, [])
    parts = tuple(_task([file], choice) for file in files) if files[1:] else ()
    return Task(files, partial(examine_all, requests), sum(file.memory for file in files), parts)


def _by_file(
    outcomes: Iterable[tuple[list[OpenedFile], _Results | InputError] | None],
) -> Iterator[_Finished | None]:
    for outcome in outcomes:
        if outcome is None:
            yield None
            continue
        files, results = outcome
        remaining = repeat(results) if isinstance(results, InputError) else iter(results)
        for file in files:
            yield file, list(islice(remaining, len(file.pending)))


def _bytes(finished: _Finished) -> int:
    return sum(len(photo.original.data) for photo in finished[0].pending)


def _commit(
    gallery: Gallery, batch: list[_Finished], choice: FaceChoice | Floats
) -> tuple[EnrolmentRow, ...]:
    photos = [
        (opened.entry, photo) for opened, results in batch for photo in _ready(opened, results)
    ]
    new = [photo.new for _, photo in photos if isinstance(photo, _Ready)]
    outcomes = iter(add_photos(gallery, new) if new else ())
    rows = []
    for entry, photo in photos:
        if isinstance(photo, SettledPhoto):
            file, outcome = str(photo.path), photo.outcome
        else:
            file, outcome = photo.file, next(outcomes)
            if outcome.status == "enrolled":
                outcome = replace(outcome, message=f"{outcome.message} {photo.warning}".strip())
        if outcome.status == "duplicate" and (entry.face or not isinstance(choice, str | None)):
            outcome = replace(outcome, message=f"{outcome.message} {FACE_KEPT}")
        ids = outcome.subject_id, outcome.photo_id
        rows.append(EnrolmentRow(file, entry.subject, outcome.status, outcome.message, *ids))
    return tuple(rows)


def _ready(opened: OpenedFile, results: _Results) -> Iterator[_Ready | SettledPhoto]:
    if not opened.photos:
        yield _Ready(str(opened.entry.path), claim_of(opened.entry, {}), "")
    # A scan of several people's photos must not become one subject unseen.
    doubtful = opened.loose_pages and len(opened.photos) - sum(map(_is_blank, results)) > 1
    remaining = iter(results)
    for photo in opened.photos:
        if isinstance(photo, SettledPhoto):
            yield photo
        elif isinstance(result := next(remaining), InputError):
            yield rejected(photo.path, result)
        else:
            finding = result.finding
            if doubtful and isinstance(finding, Analysis):
                reason = f"{photo.original.name} is one of several pages with faces. Confirm whose."
                finding = Undecided(reason, (finding.face,), finding.thumbnail)
            data, chosen = photo.original.data, opened.entry.face is not None
            new = NewPhoto(photo.claim, data, photo.origin, finding, compare=True, chosen=chosen)
            yield _Ready(str(photo.path), new, result.warning)


def _is_blank(result: AnalysedPhoto | InputError) -> bool:
    finding = result.finding if isinstance(result, AnalysedPhoto) else None
    return isinstance(finding, Undecided) and not finding.faces
