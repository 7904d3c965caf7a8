"""Templates from a descriptor network: the project's own, SFace, or a laboratory's."""

from functools import cached_property

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.errors import InputError
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import ARCFACE, DESCRIPTOR_SIDE, crop, inverse, similarity
from canthus.matchers.describer import template_kind
from canthus.models.descriptor import DescriptorSpec
from canthus.network import Network, as_batch
from canthus_resources import FOLDER

REVISION = 1
OWN = DescriptorSpec("deep", FOLDER / "descriptor.onnx", 128)


def aligned(pixels: Pixels, face: Face, side: int = DESCRIPTOR_SIDE) -> Pixels:
    """The ArcFace crop, with grey for whatever lies outside the photo."""
    template = (ARCFACE + 0.5) * side / DESCRIPTOR_SIDE - 0.5
    return crop(pixels, inverse(similarity(landmarks.anchors(face.points), template)), side, side)


class DeepDescriber:
    """It loads its network on first use."""

    def __init__(self, spec: DescriptorSpec, threads: int = 0) -> None:
        self.size = spec.size
        recipe = f"{REVISION} {spec.side} {spec.channels} {spec.mean} {spec.std}"
        self.kind = template_kind(spec.name, recipe, spec.path)
        self._spec, self._threads = spec, threads

    @cached_property
    def network(self) -> Network:
        side = self._spec.side
        return Network(self._spec.path, (1, 3, side, side), threads=self._threads)

    def describe(self, pixels: Pixels, face: Face) -> Floats:
        spec, view = self._spec, aligned(pixels, face, self._spec.side)
        mean, deviation = np.array([spec.mean, spec.std], np.float32).reshape(2, 3, 1, 1)
        batch = (as_batch(view[..., ::-1] if spec.channels == "BGR" else view) - mean) / deviation
        vector = self.network(batch)[0].ravel().astype(np.float32)
        length = np.linalg.norm(vector)
        if not 0 < length < np.inf:
            raise InputError(f"The {spec.name} model gave no usable descriptor for this face.")
        return vector / length
