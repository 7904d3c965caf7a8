"""Spartans as a maker of templates."""

import hashlib
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.face.face import Face
from canthus.matchers.describer import Describer, template_kind
from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.metric import learn_metric
from canthus.matchers.spartans.model import Model
from canthus.matchers.spartans.projection import Projection, unit
from canthus.matchers.spartans.views import periocular
from canthus.synthesis.mesh import DEPTH_FILE
from canthus_resources import FOLDER

MODEL_FILE = FOLDER / "spartans.npz"
PAPER_FILE = FOLDER / "spartans_paper.npz"
REVISION = 1  # raise it when a change to the code changes templates


class Spartans(Describer):
    def __init__(self, model: Model, kind: str) -> None:
        self.model, self.kind, self.size = model, kind, model.size

    @classmethod
    @cache
    def shipped(cls) -> "Spartans":
        kind = template_kind("spartans", REVISION, MODEL_FILE, DEPTH_FILE)
        return cls(Model.load(MODEL_FILE), kind)

    @classmethod
    @cache
    def paper(cls) -> "Spartans":
        """The shipped model that has every stage of the paper."""
        kind = template_kind("spartans_paper", REVISION, PAPER_FILE, DEPTH_FILE)
        return cls(Model.load(PAPER_FILE), kind)

    @classmethod
    def of(cls, name: str, model: Model) -> "Spartans":
        """For any model. Its kind and templates are the same before and after it is saved."""
        arrays, digest = model.arrays(), hashlib.sha256()
        for key in sorted(arrays):
            digest.update(key.encode() + arrays[key].tobytes())
        kind = template_kind(name, f"{REVISION} {digest.hexdigest()}", DEPTH_FILE)
        return cls(Model.from_arrays(arrays), kind)

    def describe(self, pixels: Pixels, face: Face) -> Floats:
        return self.describe_all([(pixels, face)])[0]

    def describe_all(self, faces: Sequence[tuple[Pixels, Face]]) -> list[Floats]:
        """One product serves them all, and most of its time goes on reading the weights."""
        recipe = self.model.recipe.features
        views = [periocular(pixels, face, recipe) for pixels, face in faces]
        features = [extract(view, recipe) for view in views]
        templates = self.model.templates(np.array(features)) if features else ()
        return [
            template if self.model.can_describe(feature) else self._like_nobody(face)
            for (_, face), feature, template in zip(faces, features, templates)
        ]

    def refit(self, a: Floats, b: Floats, same: Booleans) -> Projection:
        """Learn the metric anew from pairs of templates (P, size), with no trace of the old one.

        Returns a map from this describer's templates to new ones, which still need unit length.
        """
        assert self.model.metric
        undo = np.linalg.inv(self.model.metric.weights * self.model.metric.scales)
        pairs = np.arange(2 * len(same)).reshape(2, -1).T
        metric = learn_metric(self.model.recipe.metric, unit(np.vstack([a, b]) @ undo), pairs, same)
        return Projection.of(undo @ metric.weights)

    def _like_nobody(self, face: Face) -> Floats:
        """A random template, seeded by the face, or faces with hidden eyes would all match."""
        random = np.random.default_rng(zlib.crc32(face.points.astype(np.float32).tobytes()))
        return unit(random.standard_normal(self.size, np.float32))
