"""Faces, measures and templates of clean and handicapped photos, kept between runs.

A changed model costs only its own share: a face that is found as before keeps its templates.
"""

import pickle
import sqlite3
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.casework.versions import finder_version
from canthus.engine import Engine
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.handicaps import HANDICAPS
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.face.measures import Measures, measure
from canthus.matchers.families import FAMILIES, PAPER_DESCRIBER
from canthus.media.photo import read_photo
from canthus.workers.tasks import Task, run_tasks

CLEAN = "clean"
MISPLACED = "misplaced"  # the landmarks are moved off the face, as by eyes clicked on a collar
MODELS = ("deep", "sface", "spartans", PAPER_DESCRIBER)


@dataclass(frozen=True, eq=False)
class Entry:
    finder: str  # its version
    face: Face | None
    found: bool  # or else placed where the face was before the handicap, as an analyst would
    aspect: float  # the width over the height of a pixel, after the handicap
    measures: Measures | None
    templates: dict[str, Floats]  # by kind


class FaceCache:
    def __init__(self, engine: Engine, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.engine = engine
        self._store = sqlite3.connect(folder / "faces.sqlite", timeout=600, isolation_level=None)
        self._store.execute("pragma journal_mode = wal")
        self._store.execute("pragma synchronous = off")
        self._store.execute("create table if not exists entries (key primary key, entry)")

    def entries(
        self, paths: Sequence[Path], handicap: str = CLEAN, models: Collection[str] = MODELS
    ) -> list[Entry]:
        kinds = {self.engine.kinds_for(*FAMILIES)[name] for name in models}
        held = {path: self._read(path, handicap) for path in paths}
        due = [path for path, entry in held.items() if not _complete(entry, kinds)]
        clean: list[Face | None] = [None] * len(due)
        if due and handicap != CLEAN:
            clean = [entry.face for entry in self.entries(due, models=())]
        tasks = (
            Task[Path, Entry](path, partial(_analyse, path, handicap, face, held[path], kinds))
            for path, face in zip(due, clean)
        )
        for path, entry in filter(None, run_tasks(self.engine, tasks, len(due)) if due else ()):
            assert isinstance(entry, Entry), entry
            held[path] = entry
            row = _key(path, handicap), pickle.dumps(entry)
            self._store.execute("replace into entries values (?, ?)", row)
        return list(filter(None, map(held.get, paths)))

    def _read(self, path: Path, handicap: str) -> Entry | None:
        query = self._store.execute(
            "select entry from entries where key = ?", [_key(path, handicap)]
        )
        return next((pickle.loads(data) for (data,) in query), None)


def _key(path: Path, handicap: str) -> str:
    return f"{handicap} {'/'.join(path.parts[-3:])}"


def _complete(entry: Entry | None, kinds: set[str]) -> bool:
    if entry is None or entry.finder != finder_version():
        return False
    return entry.face is None or kinds <= entry.templates.keys()


def handicapped(path: Path, handicap: str, clean: Face | None) -> tuple[Pixels, Floats]:
    """The same pixels at every call, and how the photo was scaled across and down."""
    pixels = read_photo(path).pixels
    if clean is None or handicap not in HANDICAPS:
        return pixels, np.ones(2)
    random = np.random.default_rng(zlib.crc32(_key(path, handicap).encode()))
    harmed = HANDICAPS[handicap](pixels, clean, random)
    return harmed, np.array(harmed.shape[1::-1]) / pixels.shape[1::-1]


def _analyse(
    path: Path,
    handicap: str,
    clean: Face | None,
    old: Entry | None,
    kinds: set[str],
    engine: Engine,
) -> Entry:
    pixels, scale = handicapped(path, handicap, clean)
    if old and old.finder == finder_version():
        face, found = old.face, old.found
    elif handicap == MISPLACED:
        face, found = clean and _misplaced(clean, path), False
    else:
        face = choose_face(engine.finder.find(pixels, until_central=True), "centre", pixels)
        found = face is not None
        if not found and clean and handicap not in DEGRADATIONS:
            face = replace(clean, points=(clean.points + 0.5) * scale - 0.5)
    aspect = float(scale[1] / scale[0]) if handicap == "squashed" else 1.0
    entry = Entry(finder_version(), face, found, aspect, None, {})
    if old and old.face and face and np.array_equal(old.face.points, face.points):
        entry = replace(entry, measures=old.measures, templates=old.templates)
    if face and (missing := kinds - entry.templates.keys()):
        if engine.describers["deep"].kind in missing:
            entry = replace(entry, measures=measure(pixels, face))
        entry = replace(entry, templates=entry.templates | engine.templates(pixels, face, missing))
    return entry


def _misplaced(face: Face, path: Path) -> Face:
    """Most often below the face, on a collar or a tie, and of any size."""
    random = np.random.default_rng(zlib.crc32(path.name.encode()))
    angle = random.normal(np.pi / 2, 0.4 if random.random() < 0.6 else 2)
    shift = face.camera.scale * random.uniform(1.7, 2.4) * np.array([np.cos(angle), np.sin(angle)])
    middle = face.eyes.mean(0)
    return Face((face.points - middle) * random.uniform(0.4, 1.1) + middle + shift)
