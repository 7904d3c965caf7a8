"""From the files of a triage to its tasks: one for each still, and for each stretch of video."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.media.container import count_cameras, is_video
from canthus.media.files import open_file, read_file
from canthus.media.nist import is_transaction
from canthus.media.original import page_count
from canthus.media.playback import Playback
from canthus.media.still import working_memory
from canthus.triaging.listing import refused
from canthus.triaging.material import Source
from canthus.triaging.saving import ScanStore
from canthus.triaging.scanning import Findings, scan_portable, scan_still, scan_stretch
from canthus.workers.tasks import Task

STRETCH = 10.0  # seconds of video for one task, which is also the most that a crash loses of each
_NOTHING = Findings(())
_HASHED_AT_ONCE = 1 << 22  # bytes


@dataclass(frozen=True)
class SourcePart:
    """What a task's result belongs to."""

    source: Source
    file: int  # the place of its file among those listed
    key: str = ""  # under which a case keeps its scan
    span: tuple[float, float] | None = None  # seconds
    share: float = 1.0  # of its file that is done with it
    scan: Callable[[Engine], Findings] | None = None  # from the file, should a cluster give None

    @property
    def is_first(self) -> bool:
        return not self.span or self.span[0] == 0

    @property
    def is_last(self) -> bool:
        return not self.span or self.span[1] == self.source.duration


ScanTask: TypeAlias = Task[SourcePart, Findings | None]


@dataclass(frozen=True)
class TaskMaker:
    aspect: float | None
    recipe: str  # stands for the models and the code that a scan depends on
    store: ScanStore
    remote: bool = False  # the workers may not see this computer's files

    def tasks(self, source: Source, file: int) -> Iterator[ScanTask | None]:
        """A file that cannot be read gives one task, with nothing to do."""
        try:
            if source.status != "reading":
                yield Task(SourcePart(source, file), _NOTHING)
            elif is_video(source.file) and not source.page:
                yield from self._video(source, file)
            else:
                yield from self._stills(source, file)
        except InputError as error:
            yield Task(SourcePart(refused(source, error), file), _NOTHING)
        except Exception as error:  # whatever one file does to a reader stops no other
            why = f"{source.name} could not be read: {type(error).__name__}: {error}."
            yield Task(SourcePart(refused(source, why), file), _NOTHING)

    def _stills(self, source: Source, file: int) -> Iterator[ScanTask]:
        data, name = read_file(source.file), source.file.name
        source = replace(source, sha256=hashlib.sha256(data).hexdigest())
        try:
            if source.camera:
                raise InputError(f"{name} is not a video, so it has no cameras.")
            count = 1 if source.page else page_count(data, name)
            memory = (
                10 * len(data) if is_transaction(data) else working_memory(data, name, self.aspect)
            )
        except InputError as error:
            yield Task(SourcePart(refused(source, error), file), _NOTHING)
            return
        for done, page in enumerate([source.page] if count == 1 else range(1, count + 1), 1):
            key = self._key(source.sha256, page)
            call = self.store.get(key) or partial(scan_still, data, name, page, self.aspect)
            part = SourcePart(replace(source, page=page), file, key, share=done / count)
            yield Task(part, call, memory if callable(call) else 0)

    def _video(self, source: Source, file: int) -> Iterator[ScanTask | None]:
        source = replace(source, sha256=(yield from _hashing(source.file)))
        try:
            count = 1 if source.camera else max(count_cameras(source.file), 1)
        except InputError as error:
            yield Task(SourcePart(refused(source, error), file), _NOTHING)
            return
        for done, camera in enumerate([source.camera] if count == 1 else range(1, count + 1)):
            each = replace(source, camera=camera)
            try:
                playback = Playback(source.file, camera or 1)
            except InputError as error:
                yield Task(SourcePart(refused(each, error), file), _NOTHING)
                continue
            each = replace(each, duration=playback.duration)
            for span in playback.stretches(STRETCH):
                key = self._key(source.sha256, camera or 1, span)
                share = (done + span[1] / playback.duration) / count
                yield self._stretch(SourcePart(each, file, key, span, share), playback, span)

    def _stretch(self, part: SourcePart, playback: Playback, span: tuple[float, float]) -> ScanTask:
        if known := self.store.get(part.key):
            return Task(part, known)
        scan = partial(scan_stretch, playback, *span, self.aspect)
        if self.remote:
            with suppress(InputError):  # the scan will then tell what is wrong with the file
                portable = playback.portable(*span)
                call = partial(scan_portable, portable, *span, self.aspect)
                return Task(replace(part, scan=scan), call, portable.memory)
        return Task(part, scan)

    def _key(self, *parts: object) -> str:
        return hashlib.sha256(repr((*parts, self.aspect, self.recipe)).encode()).hexdigest()[:32]


def _hashing(file: Path) -> Generator[None, None, str]:
    """In steps, between which the job can report and be cancelled. A video can be huge."""
    digest = hashlib.sha256()
    with open_file(file) as opened:
        while data := opened.read(_HASHED_AT_ONCE):
            digest.update(data)
            yield None
    return digest.hexdigest()
