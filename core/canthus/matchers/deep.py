"""Templates from a descriptor network: the project's own, SFace, or a laboratory's."""

from functools import cached_property

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.errors import InputError
from canthus.face import descriptor
from canthus.face.face import Face
from canthus.matchers.describer import Describer, template_kind
from canthus.models.descriptor import DescriptorSpec
from canthus.runtime.network import Network, as_batch

REVISION = 1
OWN = DescriptorSpec("deep", descriptor.FILE, descriptor.SIZE)


class DeepDescriber(Describer):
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
        vector = self._vector(descriptor.aligned(pixels, face, self._spec.side))
        length = np.linalg.norm(vector)
        if not 0 < length < np.inf:
            name = self._spec.name
            raise InputError(f"The {name} model gave no usable descriptor for this face.")
        return vector / length

    def _vector(self, view: Pixels) -> Floats:
        spec = self._spec
        mean, deviation = np.array([spec.mean, spec.std], np.float32).reshape(2, 3, 1, 1)
        batch = (as_batch(view[..., ::-1] if spec.channels == "BGR" else view) - mean) / deviation
        return self.network(batch)[0].ravel().astype(np.float32)


class OwnDescriber(DeepDescriber):
    """It shares its pass through the network with the judging of quality."""

    def __init__(self) -> None:
        super().__init__(OWN)

    def _vector(self, view: Pixels) -> Floats:
        return descriptor.describe(view).vector
