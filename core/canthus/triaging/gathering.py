"""Gathering the scans, which come in order, into sources and tracks."""

import hashlib
from dataclasses import replace
from pathlib import Path

from canthus.errors import InputError
from canthus.media.frame import clock
from canthus.triaging.likeness import Likeness
from canthus.triaging.linking import Linker
from canthus.triaging.material import Material, Source, Track
from canthus.triaging.scanning import Findings

MOST_NOTES = 20  # of a source. A recorder that pauses can give one for every visitor.


class Gathering:
    def __init__(self, likeness: Likeness, paths: tuple[Path, ...], aspect: float | None) -> None:
        self._likeness, self._paths, self._aspect = likeness, paths, aspect
        self._sources: list[Source] = []
        self._tracks: list[Track] = []
        self._linker = Linker(likeness)
        self._digest = hashlib.sha256()

    def begin(self, source: Source) -> None:
        self._sources.append(source)
        self._digest.update(ascii((source.path.absolute(), source.status)).encode())

    def add(self, key: str, span: tuple[float, float] | None, found: Findings | InputError) -> None:
        """A scan of the latest source. One that failed leaves the rest of a video usable."""
        source = self._sources[-1]
        if isinstance(found, InputError):
            where = f"From {clock(span[0])} to {clock(span[1])} it was not read. " if span else ""
            self._sources[-1] = replace(source, message=source.message or f"{where}{found}")
            found = Findings((), (where.strip(),) if where and source.message else ())
        else:
            self._digest.update(key.encode())
        notes = tuple(dict.fromkeys((*source.notes, *found.notes)))
        if len(notes) > MOST_NOTES:
            notes = (*notes[:MOST_NOTES], "There are more such notes, which each frame gives.")
        self._sources[-1] = replace(self._sources[-1], notes=notes, captured=found.captured)
        pieces = [piece.in_source(len(self._sources) - 1) for piece in found.pieces]
        if span:
            self._linker.add(pieces)
        else:
            self._tracks += self._numbered(pieces)

    def end(self) -> None:
        source = self._sources[-1]
        if source.status == "reading":
            self._sources[-1] = replace(source, status="unreadable" if source.message else "read")
        self._tracks += self._numbered(self._linker.finished_tracks())
        self._linker = Linker(self._likeness)

    def material(self) -> Material:
        tracks = (*self._tracks, *self._numbered(self._linker.tracks))
        key = self._digest.hexdigest()
        return Material(self._paths, self._aspect, tuple(self._sources), tracks, key)

    def _numbered(self, tracks: list[Track]) -> list[Track]:
        return [replace(each, number=n) for n, each in enumerate(tracks, len(self._tracks) + 1)]
