"""The photos that Spartans is trained on, with the faces that the project's finder gives."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np

from canthus.arrays import Pixels
from canthus.evaluation import conditions
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.matchers.spartans.recipe import Features
from canthus.matchers.spartans.training import Generic, training_views
from canthus.matchers.spartans.views import periocular
from canthus.media.photo import read_photo

Seen: TypeAlias = tuple[Pixels, Face]

OTHERS = 2000
MOST_YAW = 30
YOUNG = ("0-2", "03-Sep", "Oct-19")  # as FairFace's table spells 3-9 and 10-19


@dataclass(frozen=True, eq=False)
class GenericPhotos:
    people: list[list[Seen]]  # each person's most frontal photo, then degraded copies of it
    others: list[Seen]

    @classmethod
    def read(cls, lfw: Path, fairface_table: Path, fairface: Path) -> "GenericPhotos":
        """People from LFW's train-people.txt, who are in no View 2 pair; others from FairFace."""
        random = np.random.default_rng(0)
        people = []
        for index, name in enumerate((lfw / "train-people.txt").read_text().split()):
            if found := [*filter(None, map(read_face, sorted((lfw / "people" / name).iterdir())))]:
                photo = min(found, key=lambda seen: abs(seen[1].pose.yaw))
                harms = (conditions.masked, (conditions.eyes_only, conditions.small)[index % 2])
                people.append([photo, *(central(harm(*photo, random)) or photo for harm in harms)])
        return cls(people, list(islice(_frontal_adults(fairface_table, fairface), OTHERS)))

    def views(self, features: Features, degraded: bool = True) -> Generic:
        people = self.people if degraded else [copies[:1] for copies in self.people]
        random = np.random.default_rng(0)
        return Generic(
            [training_views(copies, features, random) for copies in people],
            [periocular(*seen, features) for seen in self.others],
        )


@cache
def _finder() -> Finder:
    return Finder()


def central(pixels: Pixels) -> Seen | None:
    face = choose_face(_finder().find(pixels), "centre", pixels)
    return (pixels, face) if face else None


def read_face(path: Path) -> Seen | None:
    return central(read_photo(path).pixels)


def _frontal_adults(table: Path, folder: Path) -> Iterator[Seen]:
    for row in csv.DictReader(table.read_text().splitlines()):
        seen = row["age"] not in YOUNG and read_face(folder / row["file"])
        if seen and abs(seen[1].pose.yaw) < MOST_YAW:
            yield seen
