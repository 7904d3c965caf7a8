"""Templates of clean and degraded photos, which the fusion and the thresholds are fitted on.

Faces and templates are kept in a cache folder, so a changed model costs only its own share.
"""

import argparse
import csv
import pickle
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Booleans, Floats, Pixels
from canthus.engine import Engine
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.face.quality import Condition, Quality, assess
from canthus.matchers.matcher import Matcher, build_matcher
from canthus.matchers.sample import Sample, Templates
from canthus.media.photo import read_photo

CONDITIONS: tuple[Condition, ...] = ("clean", "masked", "eyes", "small")
SAME_PERSON = 0.65  # cosine of SFace
CHILDREN = ("0-2", "03-Sep", "Oct-19")


@dataclass(frozen=True)
class Photos:
    name: str  # in the cache
    paths: list[Path]
    labels: NDArray[np.str_]  # each photo's person or, in FairFace, its group


def view_1(lfw: Path) -> tuple[Photos, Photos, list[int]]:
    """Everyone in View 1, the second photo of each same pair, and its mate's place."""
    lines = [
        line.split()
        for part in ("Train", "Test")
        for line in (lfw / f"pairsDev{part}.txt").read_text().splitlines()
    ]

    def photo(name: str, number: str) -> Path:
        return lfw / "people" / name / f"{name}_{int(number):04}.jpg"

    pairs = [(photo(*line[:2]), photo(line[0], line[2])) for line in lines if len(line) == 3]
    places = {path: place for place, path in enumerate(dict.fromkeys(first for first, _ in pairs))}
    others: dict[str, Path] = {}
    for line in (line for line in lines if len(line) == 4):
        for name, number in (line[:2], line[2:]):
            others.setdefault(name, photo(name, number))
    paired = {path.parent.name for path in places}
    references = [*places, *(path for name, path in others.items() if name not in paired)]
    probes = _people("view-1-probes", [second for _, second in pairs])
    return _people("view-1-references", references), probes, [places[first] for first, _ in pairs]


def train_people(lfw: Path) -> Photos:
    names = (lfw / "train-people.txt").read_text().split()
    return _people("train-people", [min((lfw / "people" / name).iterdir()) for name in names])


def fairface(labels: Path, start: int, stop: int) -> Photos:
    """These of the adults in one of FairFace's label files, with their race and gender labels."""
    rows = [
        row for row in csv.DictReader(labels.read_text().splitlines()) if row["age"] not in CHILDREN
    ]
    held = [row for row in rows if (labels.parent / "fair_face" / row["file"]).exists()][start:stop]
    groups = np.array([f"{row['race']} {row['gender']}" for row in held])
    return Photos(
        f"{labels.stem}-{start}-{stop}",
        [labels.parent / "fair_face" / row["file"] for row in held],
        groups,
    )


def training_faces(labels: Path) -> tuple[Photos, Photos]:
    """Probes and references."""
    return fairface(labels, 0, 1400), fairface(labels, 1400, 4400)


def _people(name: str, paths: list[Path]) -> Photos:
    return Photos(name, paths, np.array([path.parent.name for path in paths]))


class Cache:
    def __init__(self, engine: Engine, folder: Path) -> None:
        self.engine, self._folder = engine, folder
        folder.mkdir(parents=True, exist_ok=True)

    def templates(self, photos: Photos, condition: Condition, name: str) -> Floats:
        """(photos, D) from that describer, with zeros where no face was found."""
        describer = self.engine.describers[name]
        file = self._folder / f"{photos.name}.{condition}.{describer.kind}.npy"
        if not file.exists():
            faces, blank = self.faces(photos, condition), np.zeros(describer.size, np.float32)
            np.save(
                file,
                [
                    describer.describe(self._pixels(photos, condition, n), face) if face else blank
                    for n, face in enumerate(faces)
                ],
            )
        vectors: Floats = np.load(file)
        return vectors

    def samples(self, photos: Photos, condition: Condition) -> list[Sample]:
        kinds = self.engine.named_kinds.items()
        columns = {kind: self.templates(photos, condition, name) for name, kind in kinds}
        return [Sample(dict(zip(columns, row)), condition) for row in zip(*columns.values())]

    def stacked(self, photos: Photos) -> Templates:
        return {
            kind: self.templates(photos, "clean", name)
            for name, kind in self.engine.named_kinds.items()
        }

    def matchers(self) -> list[Matcher]:
        """Every matcher, with and without the optional descriptor."""
        every = self.engine.named_kinds
        own = {name: every[name] for name in ("deep", "spartans")}
        built = (
            build_matcher(name, kinds)
            for kinds in (own, every)
            for name in ("fused", "deep", "pls", "spartans")
        )
        return list({matcher.name: matcher for matcher in built}.values())

    def scores(
        self, matcher: Matcher, probes: Photos, condition: Condition, references: Photos
    ) -> Floats:
        """(probes, references), with minus infinity where either has no face."""
        scores = matcher.score(self.samples(probes, condition), self.stacked(references))
        found = [
            self.templates(photos, how, "deep").any(1)
            for photos, how in ((probes, condition), (references, "clean"))
        ]
        return np.where(np.outer(found[0], found[1]), scores, -np.inf)

    def faces(self, photos: Photos, condition: Condition) -> list[Face | None]:
        file = self._folder / f"{photos.name}.{condition}.pickle"
        if not file.exists():
            found = []
            for number in range(len(photos.paths)):
                pixels = self._pixels(photos, condition, number)
                found.append(choose_face(self.engine.finder.find(pixels), "centre", pixels))
            file.write_bytes(pickle.dumps(found))
        return self._read(file)

    def qualities(self, photos: Photos, condition: Condition) -> list[Quality | None]:
        faces = enumerate(self.faces(photos, condition))
        return [
            assess(self._pixels(photos, condition, n), face) if face else None for n, face in faces
        ]

    @staticmethod
    @cache
    def _read(file: Path) -> list[Face | None]:
        faces: list[Face | None] = pickle.loads(file.read_bytes())
        return faces

    def _pixels(self, photos: Photos, condition: Condition, number: int) -> Pixels:
        pixels = read_photo(photos.paths[number]).pixels
        face = None if condition == "clean" else self.faces(photos, "clean")[number]
        return (
            DEGRADATIONS[condition](pixels, face, np.random.default_rng(number)) if face else pixels
        )


def same_person(cache: Cache, probes: Photos, references: Photos) -> Booleans:
    """FairFace shows some people more than once. These pairs are model-labelled."""
    one, other = (cache.templates(photos, "clean", "sface") for photos in (probes, references))
    return one @ other.T > SAME_PERSON


def read_arguments(description: str | None) -> tuple[Cache, Path, Path]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("lfw", type=Path)
    parser.add_argument(
        "labels", type=Path, help="FairFace's CSV file, beside the folder fair_face"
    )
    parser.add_argument("models", type=Path, help="a folder with SFace")
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    return (
        Cache(Engine(arguments.models, threads=1), arguments.cache),
        arguments.lfw,
        arguments.labels,
    )
