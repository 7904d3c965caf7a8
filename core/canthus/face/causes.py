"""Naming what is wrong with a face, from how it excites the descriptor's layers."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeAlias, get_args

import numpy as np

from canthus.arrays import Floats
from canthus.errors import loading
from canthus.face.face import Face
from canthus.face.measures import Measures
from canthus.face.shape import Pose, mean_shape
from canthus.face.style import shipped_style
from canthus_resources import FOLDER

FILE = FOLDER / "causes.npz"

Cause: TypeAlias = Literal[
    "blur", "noise", "dither", "stretch", "bulge", "covered eyes", "drawing", "child", "no face"
]
CAUSES: tuple[Cause, ...] = get_args(Cause)


@dataclass(frozen=True, eq=False)
class Causes:
    beliefs: Floats  # (len(CAUSES),), each from 0 to 1
    style: Floats  # as `canthus.face.style` has it, for the causes that have no name
    aspect: float  # a pixel's likely width over its height, where "stretch" is named

    @property
    def named(self) -> tuple[Cause, ...]:
        return tuple(cause for cause, belief in zip(CAUSES, self.beliefs) if belief > 0.5)


def features(face: Face, measures: Measures) -> Floats:
    """The layers' statistics, the descriptor, and how the landmarks differ from the mean face's."""
    camera, upright = face.camera, Pose(roll=face.pose.roll).rotation[:2, :2]
    shape = 10 * ((face.points - camera.project(mean_shape())) @ upright).ravel() / camera.scale
    direction = 5 * measures.vector / measures.strength
    rest = np.log(measures.strength), measures.certainty
    return np.concatenate(
        [measures.statistics, direction, shape, abs(shape), rest], dtype=np.float32
    )


@cache
def _weights() -> Floats:
    """A row for each cause's logit, and last for the aspect's logarithm. Offsets end the rows."""
    with loading(FILE), np.load(FILE) as stored:
        weights: Floats = stored["weights"]
    return weights


@lru_cache(maxsize=4)  # quality and traits both ask
def causes_of(face: Face, measures: Measures) -> Causes:
    outputs = _weights() @ np.append(features(face, measures), np.float32(1))
    beliefs, aspect = 0.5 + np.tanh(outputs[:-1] / 2) / 2, np.exp(outputs[-1].clip(-2, 2))
    return Causes(beliefs, shipped_style().style(measures.statistics), float(aspect))
