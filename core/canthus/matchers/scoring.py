"""The four matchers behind one interface."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Condition, assess


@dataclass(frozen=True, eq=False)
class Sample:
    templates: dict[str, Floats]  # by kind
    condition: Condition


def observe(engine: Engine, pixels: Pixels, face: Face) -> Sample:
    return Sample(engine.templates(pixels, face), assess(pixels, face).condition)
