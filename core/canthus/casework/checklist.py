"""The components of a morphological comparison, and the scale of opinions.

An examination names its version, so a published version's file is never changed or removed.
"""

import json
from dataclasses import dataclass
from functools import cache

import cattrs

from canthus.casework.records import Examination
from canthus.errors import CanthusError, InputError
from canthus_resources import FOLDER

CURRENT = 1


@dataclass(frozen=True)
class Component:
    key: str
    name: str
    consider: str  # what to look at


@dataclass(frozen=True)
class ScaleStep:
    value: int
    short: str
    statement: str


@dataclass(frozen=True)
class Checklist:
    version: int
    components: tuple[Component, ...]
    scale: tuple[ScaleStep, ...]  # from different people to the same person

    def step(self, value: int) -> ScaleStep:
        return next(step for step in self.scale if step.value == value)

    def require_fitting(self, examination: Examination) -> None:
        if unknown := examination.observations.keys() - {each.key for each in self.components}:
            raise InputError(f"The checklist has no component {min(unknown)}.")
        opinions = [each for each in (examination.opinion, examination.second_opinion) if each]
        for opinion in opinions:
            if opinion.step not in (step.value for step in self.scale):
                raise InputError(f"The scale of opinions has no step {opinion.step}.")
            if not opinion.examiner.strip():
                raise InputError("An opinion needs the examiner's name.")
        if len({" ".join(each.examiner.casefold().split()) for each in opinions}) < len(opinions):
            raise InputError("The second opinion must be another examiner's.")


@cache
def checklist(version: int = CURRENT) -> Checklist:
    file = FOLDER / "checklists" / f"{version}.json"
    if not file.is_file():
        raise CanthusError(f"Version {version} of the checklist is from a newer Canthus.")
    return cattrs.structure(json.loads(file.read_bytes()), Checklist)
