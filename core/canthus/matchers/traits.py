"""What a gallery keeps of a face besides who it resembles, so that a pair is judged by both."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.errors import loading
from canthus.face import causes, descriptor, style
from canthus.face.causes import CAUSES, Cause, causes_of
from canthus.face.face import Face
from canthus.face.measures import Measures, measure
from canthus.face.quality import CONDITIONS, TURNED, Quality, judge
from canthus.matchers.describer import Describer, describer_of, template_kind
from canthus.matchers.sample import Sample, Templates
from canthus_resources import FOLDER

NAME = "traits"
REVISION = 1
COHORT_FILE = FOLDER / "cohort.npz"
NEIGHBOURS = slice(3, 100)  # of the cohort. The very nearest could hold this person.
FULL_STRENGTH = 75  # the descriptor's length, from which a face counts as not weak at all
# The places of a template's first values. The causes' beliefs and the style follow them.
_CROWDING, _WEAKNESS, _TURN, _UNSUITABLE, _HANDICAPPED, _CONDITION, _SCALARS = range(7)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Composites of strangers of every kind. A face that many resemble scores high by chance."""

    centre: Floats  # (D,)
    members: Floats  # (n, D), less the centre
    scale: Floats  # the mean score of the neighbours of an ordinary face, and the unit above that

    def crowding(self, vector: Floats) -> float:
        centred = vector / np.linalg.norm(vector) - self.centre
        scores = np.sort(self.members @ centred)[::-1] / np.linalg.norm(centred)
        return float((scores[NEIGHBOURS].mean() - self.scale[0]) / self.scale[1])


@cache
def shipped_cohort() -> Cohort:
    with loading(COHORT_FILE), np.load(COHORT_FILE) as stored:
        return Cohort(**{name: stored[name].astype(np.float32) for name in stored})


def is_traits(kind: str) -> bool:
    return describer_of(kind) == NAME


@dataclass(frozen=True, eq=False)
class Traits:
    """The parts of traits templates, (..., size). Each part has their leading axes."""

    values: Floats

    @classmethod
    def of(cls, templates: Templates) -> "Traits | None":
        """None for the photos of a gallery that has not been rebuilt."""
        held = (values for kind, values in templates.items() if is_traits(kind))
        return next(map(cls, held), None)

    @classmethod
    def of_all(cls, samples: Sequence[Sample]) -> "Traits":
        return cls(np.array([held.values for each in samples if (held := cls.of(each.templates))]))

    @property
    def crowding(self) -> Floats:
        """0 for an ordinary face, and about 2 for a young child's."""
        return self.values[..., _CROWDING]

    @property
    def weakness(self) -> Floats:
        """0 for a clear face, and about 1 for one that cannot be recognised."""
        return self.values[..., _WEAKNESS]

    @property
    def turn(self) -> Floats:
        """From 0 to 1, which is a profile."""
        return self.values[..., _TURN]

    @property
    def unsuitable(self) -> Booleans:
        return self.values[..., _UNSUITABLE] > 0

    @property
    def handicapped(self) -> Booleans:
        return self.values[..., _HANDICAPPED] > 0

    def belief(self, cause: Cause) -> Floats:
        return self.values[..., _SCALARS + CAUSES.index(cause)]

    @property
    def style(self) -> Floats:
        return self.values[..., _SCALARS + len(CAUSES) :]


def stored_samples(templates: Templates) -> list[Sample] | None:
    """Enrolled photos, (M, D) of each kind, as probes. None where they have no traits."""
    if (traits := Traits.of(templates)) is None:
        return None
    conditions = (CONDITIONS[round(number)] for number in traits.values[:, _CONDITION].tolist())
    rows = (dict(zip(templates, row)) for row in zip(*templates.values()))
    return list(map(Sample, rows, conditions))


def traits_template(face: Face, measures: Measures, quality: Quality) -> Floats:
    scalars = (
        shipped_cohort().crowding(measures.vector),
        max(np.log(FULL_STRENGTH / measures.strength), 0),
        np.clip((abs(face.pose.yaw) - TURNED) / 25, 0, 1),
        bool(quality.unsuitable),
        bool(quality.handicaps),
        CONDITIONS.index(quality.condition),
    )
    found = causes_of(face, measures)
    return np.concatenate([scalars, found.beliefs, found.style], dtype=np.float32)


def quality_and_traits(pixels: Pixels, face: Face) -> tuple[Quality, Floats]:
    """Both follow from the same measures."""
    quality = judge(face, measures := measure(pixels, face))
    return quality, traits_template(face, measures, quality)


class TraitsDescriber(Describer):
    size = _SCALARS + len(CAUSES) + style.SIZE

    def __init__(self) -> None:
        files = descriptor.FILE, causes.FILE, style.FILE, COHORT_FILE
        self.kind = template_kind(NAME, REVISION, *files)

    def describe(self, pixels: Pixels, face: Face) -> Floats:
        return quality_and_traits(pixels, face)[1]
