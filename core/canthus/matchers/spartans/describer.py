"""Spartans as a maker of templates."""

from dataclasses import dataclass

from canthus.arrays import Floats, Pixels
from canthus.face.face import Face
from canthus.matchers.describer import template_kind
from canthus.matchers.spartans.features import extract
from canthus.matchers.spartans.model import Model
from canthus.matchers.spartans.views import periocular
from canthus.synthesis.mesh import DEPTH_FILE
from canthus_resources import FOLDER

MODEL_FILE = FOLDER / "spartans.npz"
REVISION = 1  # raise it when a change to the code changes templates


@dataclass(frozen=True, eq=False)
class Spartans:
    model: Model
    kind: str

    @classmethod
    def shipped(cls) -> "Spartans":
        kind = template_kind("spartans", REVISION, MODEL_FILE, DEPTH_FILE)
        return cls(Model.load(MODEL_FILE), kind)

    @property
    def size(self) -> int:
        assert self.model.compaction, "a recipe without a size makes no templates to store"
        return len(self.model.compaction.scales)

    def describe(self, pixels: Pixels, face: Face) -> Floats:
        features = self.model.recipe.features
        feature = extract(periocular(pixels, face, features), features)
        template: Floats = self.model.templates(feature[None])[0]
        return template
