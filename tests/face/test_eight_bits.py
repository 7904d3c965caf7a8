"""The networks that compute in 8 bits must give what their weights give in floating point."""

import numpy as np
import onnx
import pytest

from canthus.face import descriptor
from canthus.face.ranges import shipped_ranges
from canthus.media.photo import read_photo
from canthus.runtime.network import Network, as_batch
from canthus.workflows.demo import PEOPLE
from canthus_resources import FOLDER


@pytest.mark.parametrize("name", ["descriptor", "landmarker"])
def test_the_ranges_name_tensors_of_their_network(name):
    nodes = onnx.load(FOLDER / f"{name}.onnx").graph.node
    rectified = {node.output[0] for node in nodes if node.op_type == "Relu"}
    assert shipped_ranges(name).keys() < rectified
    assert len(shipped_ranges(name)) > 0.8 * len(rectified)


def test_templates_in_8_bits_can_be_compared_with_those_in_floating_point(engine):
    exact = Network(descriptor.FILE, (1, 3, 112, 112), exact=True)
    cosines = []
    for path in sorted(PEOPLE.glob("*/*"))[:8]:
        pixels = read_photo(path).pixels
        (face,) = engine.finder.find(pixels)
        vector = exact(as_batch(descriptor.aligned(pixels, face)))[0][0]
        template = engine.describers["deep"].describe(pixels, face)
        cosines.append(template @ vector / np.linalg.norm(vector))
    assert min(cosines) > 0.999
    assert max(cosines) < 0.999995, "it did not compute in 8 bits"
