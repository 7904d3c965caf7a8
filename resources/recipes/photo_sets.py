"""Which photos of the public sets are used for what. Nothing is fitted on the reporting sets."""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Integers

YOUNG = ("0-2", "03-Sep")  # as FairFace's table spells 3-9
MINORS = (*YOUNG, "Oct-19")
DEV_TEST_PAIRS = 500  # the last of View 1's same pairs; Spartans' metric and PLS saw the others


@dataclass(frozen=True, eq=False)
class Photos:
    paths: list[Path]
    labels: NDArray[np.str_]  # each photo's person or, in FairFace, its group

    @classmethod
    def of_people(cls, paths: list[Path]) -> "Photos":
        return cls(paths, np.array([path.parent.name for path in paths]))

    def __getitem__(self, rows: slice | Integers) -> "Photos":
        return Photos(np.array(self.paths)[rows].tolist(), self.labels[rows])

    def __add__(self, other: "Photos") -> "Photos":
        return Photos(self.paths + other.paths, np.concatenate([self.labels, other.labels]))


def train_people(lfw: Path) -> Photos:
    """The first photo of each person who is in no View 2 pair."""
    names = (lfw / "train-people.txt").read_text().split()
    return Photos.of_people([min((lfw / "people" / name).iterdir()) for name in names])


def fairface(table: Path, ages: tuple[str, ...] | None = None) -> Photos:
    """The adults, or those of these ages, with FairFace's own labels of race and gender."""
    rows = [
        row
        for row in csv.DictReader(table.read_text().splitlines())
        if (row["age"] in ages if ages else row["age"] not in MINORS)
        and (table.parent / "fair_face" / row["file"]).exists()
    ]
    groups = np.array([f"{row['race']} {row['gender']}" for row in rows])
    return Photos([table.parent / "fair_face" / row["file"] for row in rows], groups)


@dataclass(frozen=True)
class Sets:
    data: Path  # holds lfw and london
    table: Path  # FairFace's training CSV, beside the folder fair_face

    @cached_property
    def view_1(self) -> tuple[Photos, Photos, Integers]:
        """Everyone in View 1, the second photo of each same pair, and its mate's place."""
        lfw = self.data / "lfw"
        lines = [
            line.split()
            for part in ("Train", "Test")
            for line in (lfw / f"pairsDev{part}.txt").read_text().splitlines()
        ]

        def photo(name: str, number: str) -> Path:
            return lfw / "people" / name / f"{name}_{int(number):04}.jpg"

        pairs = [(photo(*line[:2]), photo(line[0], line[2])) for line in lines if len(line) == 3]
        places = {path: place for place, path in enumerate(dict.fromkeys(a for a, _ in pairs))}
        others: dict[str, Path] = {}
        for line in (line for line in lines if len(line) == 4):
            for name, number in (line[:2], line[2:]):
                others.setdefault(name, photo(name, number))
        paired = {path.parent.name for path in places}
        references = [*places, *(path for name, path in others.items() if name not in paired)]
        mates = np.array([places[first] for first, _ in pairs])
        return Photos.of_people(references), Photos.of_people([b for _, b in pairs]), mates

    @cached_property
    def reporting(self) -> tuple[Photos, Photos]:
        """The first photo of everyone in LFW, and the second of those who have one."""
        people = [sorted(each.iterdir()) for each in sorted((self.data / "lfw/people").iterdir())]
        seconds = [photos[1] for photos in people if len(photos) > 1]
        return Photos.of_people([photos[0] for photos in people]), Photos.of_people(seconds)

    def several(self, in_view_1: bool, people: int) -> tuple[Photos, Photos]:
        """Of people with four photos or more: the first of each, and the three after it."""
        named = set(self.view_1[0].labels.tolist())
        folders = sorted((self.data / "lfw/people").iterdir())
        each = (sorted(one.iterdir()) for one in folders if (one.name in named) == in_view_1)
        chosen = [photos for photos in each if len(photos) >= 4][:people]
        others = [photo for photos in chosen for photo in photos[1:4]]
        return Photos.of_people([photos[0] for photos in chosen]), Photos.of_people(others)

    @cached_property
    def train_people(self) -> Photos:
        return train_people(self.data / "lfw")

    @cached_property
    def adults(self) -> Photos:
        return fairface(self.table)

    @cached_property
    def children(self) -> Photos:
        return fairface(self.table, YOUNG)

    def london(self, pattern: str, half: int) -> Photos:
        """Half 0 may be fitted on, and half 1 is for testing."""
        people = sorted((self.data / "london/people").iterdir())
        chosen = (people[: len(people) // 2], people[len(people) // 2 :])[half]
        return Photos.of_people([path for each in chosen for path in sorted(each.glob(pattern))])
