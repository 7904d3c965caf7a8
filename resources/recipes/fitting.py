"""What the recipes that follow from the models share: their arguments, and faces ready to score."""

import argparse
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Booleans, Floats, Integers
from canthus.engine import Engine
from canthus.evaluation.handicaps import FITTED
from canthus.face.face import Face
from canthus.face.measures import Measures
from canthus.face.quality import Quality, judge
from canthus.matchers import traits
from canthus.matchers.allowance import unmeasured
from canthus.matchers.families import FAMILIES
from canthus.matchers.fusion import Term
from canthus.matchers.matcher import Matcher
from canthus.matchers.matcher_file import save_matcher
from canthus.matchers.matcher_store import SHIPPED, file_name, shipped_matchers
from canthus.matchers.sample import FITTED_CONDITIONS, Sample, Templates, stack
from canthus.matchers.scorers import Cosine, SpartansMetric
from canthus.matchers.traits import Traits, traits_template
from face_cache import CLEAN, MISPLACED, MODELS, Entry, FaceCache
from photo_sets import Photos, Sets

CONDITIONS = FITTED_CONDITIONS
SAME_PERSON = 0.6  # cosine of SFace
# The training people and FairFace's adults are each cut in two. The first part teaches what kinds
# of photo there are, and the second shows how strangers of each kind score.
TEACHING_PEOPLE, TEACHING_ADULTS, TEACHING_CHILDREN = 1100, 3000, 700


@dataclass(frozen=True, eq=False)
class Faces:
    """Those photos of a set that have a face. The rest count only in `tried`."""

    engine: Engine
    entries: list[Entry]
    rows: Integers  # their places in the set
    labels: NDArray[np.str_]
    paths: list[Path]
    tried: int

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, chosen: Booleans | slice) -> "Faces":
        places = np.arange(len(self))[chosen].tolist()
        entries, paths = [self.entries[n] for n in places], [self.paths[n] for n in places]
        return Faces(
            self.engine, entries, self.rows[places], self.labels[places], paths, len(places)
        )

    @property
    def seen(self) -> list[tuple[Face, Measures]]:
        return [(each.face, each.measures) for each in self.entries if each.face and each.measures]

    def vectors(self, model: str) -> Floats:
        kind = self.engine.named_kinds[model]
        return np.array([entry.templates[kind] for entry in self.entries])

    @cached_property
    def qualities(self) -> list[Quality]:
        return [judge(*each) for each in self.seen]

    @cached_property
    def samples(self) -> list[Sample]:
        kind = self.engine.named_kinds[traits.NAME]
        return [
            Sample(
                entry.templates | {kind: traits_template(*seen, quality)},
                quality.condition,
                quality,
            )
            for entry, seen, quality in zip(self.entries, self.seen, self.qualities)
        ]

    @cached_property
    def templates(self) -> Templates:
        return stack(self.samples, self.samples[0].templates)

    @cached_property
    def traits(self) -> Traits:
        return Traits.of_all(self.samples)


class FittingData:
    def __init__(self, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        add_arguments(parser)
        arguments = parser.parse_args()
        self.engine = Engine(arguments.models, threads=1)
        self.sets = Sets(arguments.data, arguments.fairface)
        self._cache = FaceCache(self.engine, arguments.cache)

    def faces(
        self, photos: Photos, handicap: str = CLEAN, models: Collection[str] = MODELS
    ) -> Faces:
        entries = self._cache.entries(photos.paths, handicap, models)
        rows = np.flatnonzero([entry.face is not None for entry in entries])
        found, paths = [entries[row] for row in rows], [photos.paths[row] for row in rows]
        return Faces(self.engine, found, rows, photos.labels[rows], paths, len(entries))

    def teaching_faces(self) -> Iterator[tuple[str, Faces]]:
        """Faces of every fitted kind, with the project's own descriptor alone."""
        people, adults = self.sets.train_people[:TEACHING_PEOPLE], self.sets.adults
        clean = people + adults[:TEACHING_ADULTS] + self.sets.london("*", 0)
        yield CLEAN, self.faces(clean, CLEAN, ["deep"])
        yield "child", self.faces(self.sets.children[:TEACHING_CHILDREN], CLEAN, ["deep"])
        for number, handicap in enumerate([*FITTED, MISPLACED]):
            photos = people[number % 5 :: 5]
            if handicap != MISPLACED:  # FairFace shows nothing but the face
                photos += adults[number % 10 : 1000 : 10]
            yield handicap, self.faces(photos, handicap, ["deep"])

    @cached_property
    def other_adults(self) -> Faces:
        return self.faces(self.sets.adults[TEACHING_ADULTS : TEACHING_ADULTS + 2000])

    def matchers(self) -> list[Matcher]:
        """Every matcher, with and without the optional descriptor."""
        return sorted(shipped_matchers(), key=lambda matcher: "sface" in matcher.named_kinds)

    def new_matcher(self, family: str, scorer: type[Cosine], terms: tuple[Term, ...]) -> Matcher:
        """With nothing learnt or measured yet."""
        used = [*(describer for term in terms for describer in term), traits.NAME]
        kinds = {name: self.engine.kinds_for(family)[name] for name in used}
        name = family if scorer is SpartansMetric else f"{family}:{used[0]}"
        title = FAMILIES[family].title + ", with SFace" * ("sface" in kinds)
        return Matcher(name, family, title, scorer(terms, kinds))


def ship(matcher: Matcher) -> None:
    save_matcher(matcher, file := SHIPPED / file_name(matcher.name))
    file.chmod(0o644)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="the folder that holds lfw and london")
    parser.add_argument("fairface", type=Path, help="FairFace's CSV file, beside fair_face")
    parser.add_argument("models", type=Path, help="a folder with SFace")
    parser.add_argument("cache", type=Path, help="a folder for faces and templates")


def different(probes: Faces, references: Faces) -> Booleans:
    """(N, M). FairFace names no one and repeats people, so its pairs are model-labelled."""
    if "fair_face" in probes.paths[0].parts:
        apart = probes.vectors("sface") @ references.vectors("sface").T < SAME_PERSON
        return np.asarray(apart & (np.array(probes.paths)[:, None] != np.array(references.paths)))
    return np.asarray(probes.labels[:, None] != references.labels)


def strangers(probes: Faces, references: Faces) -> Booleans:
    """(N, M): the pairs of different people that a threshold applies to."""
    measured = unmeasured(probes.traits, references.traits) == 0
    return np.asarray(different(probes, references) & measured)
