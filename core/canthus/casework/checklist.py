"""The components of a morphological comparison, and the scale of opinions.

An examination names its version, so a published version's file is never changed or removed.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import cattrs

from canthus.casework.records import ROLES, Examination, Opinion, PhotoAnalysis, same_name
from canthus.errors import CanthusError, InputError
from canthus_resources import FOLDER

CURRENT = 2


@dataclass(frozen=True)
class Characteristic:
    key: str
    name: str
    consider: str  # what to look at


@dataclass(frozen=True)
class Component(Characteristic):
    characteristics: tuple[Characteristic, ...] = ()  # its finer parts, with keys as "nose/tip"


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

    @property
    def names(self) -> dict[str, str]:
        """Of each component and then its characteristics, by key, as "Nose" and "Nose: tip"."""
        names = {}
        for whole in self.components:
            names[whole.key] = whole.name
            names |= {c.key: f"{whole.name}: {c.name.lower()}" for c in whole.characteristics}
        return names

    def require_keys(self, keys: Iterable[str]) -> None:
        if unknown := set(keys) - self.names.keys():
            raise InputError(f"The checklist has no component {min(unknown)}.")

    def require_fitting(self, examination: Examination) -> None:
        self.require_keys([*examination.observations, *examination.second_observations])
        opinions = [*filter(None, map(examination.opinion_of, ROLES))]
        resolution = examination.resolution
        for value in (*(each.step for each in opinions), resolution and resolution.step):
            if value not in (None, *(step.value for step in self.scale)):
                raise InputError(f"The scale of opinions has no step {value}.")
        if not all(each.examiner.strip() for each in opinions):
            raise InputError("An opinion needs the examiner's name.")
        if second := examination.second_opinion:
            require_another(second.examiner, examination.opinion)
        if resolution and not (
            opinions[1:] and resolution.by.strip() and resolution.reasons.strip()
        ):
            raise InputError("A resolution needs both opinions, a name and reasons.")


def require_another(second_examiner: str, *firsts: Opinion | PhotoAnalysis | None) -> None:
    """`firsts` are the records that name the first examiner."""
    if any(each and same_name(each.examiner, second_examiner) for each in firsts):
        raise InputError("The second analysis and opinion must be another examiner's.")


@cache
def checklist(version: int = CURRENT) -> Checklist:
    file = FOLDER / "checklists" / f"{version}.json"
    if not file.is_file():
        raise CanthusError(f"Version {version} of the checklist is from a newer Canthus.")
    return cattrs.structure(json.loads(file.read_bytes()), Checklist)
