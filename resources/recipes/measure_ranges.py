"""Measure how large the descriptor's and the landmarker's tensors get, to compute them in 8 bits.

python resources/recipes/measure_ranges.py DATA fairface_label_train.csv MODELS CACHE
"""

import argparse
import json
from collections.abc import Iterator
from itertools import cycle

import numpy as np
import onnx

from canthus.arrays import Pixels
from canthus.evaluation.handicaps import FITTED
from canthus.face import descriptor, ranges
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.face.frame import LANDMARKER_SIDE, CropFrame, crop
from canthus.runtime.network import Network, as_batch
from canthus_resources import FOLDER
from face_cache import CLEAN, handicapped
from fitting import add_arguments
from photo_sets import Sets

PEOPLE, ADULTS = 600, 200
# The share of photos in which no value is clipped. A wider range rounds every value more coarsely.
UNCLIPPED = 0.99


def training_faces(sets: Sets) -> Iterator[tuple[Pixels, Face]]:
    """Each training photo as it is, and with one of the fitted handicaps."""
    finder = Finder()

    def central(pixels: Pixels) -> Face | None:
        return choose_face(finder.find(pixels, until_central=True), "centre", pixels)

    photos = sets.train_people[:PEOPLE] + sets.adults[:ADULTS]
    for path, handicap in zip(photos.paths, cycle(FITTED)):
        pixels, _ = handicapped(path, CLEAN, None)
        if clean := central(pixels):
            yield pixels, clean
            harmed, _ = handicapped(path, handicap, clean)
            if face := central(harmed):
                yield harmed, face


def ranges_of(name: str, views: list[Pixels], exact: tuple[str, ...]) -> dict[str, float]:
    """Of every rectified tensor but the `exact` ones."""
    file = FOLDER / f"{name}.onnx"
    rectified = (node.output[0] for node in onnx.load(file).graph.node if node.op_type == "Relu")
    names = tuple(tensor for tensor in rectified if tensor not in exact)
    network = Network(file, as_batch(views[0]).shape, exact=True, inner=names)
    largest = [[x.max() for x in network(as_batch(view))[-len(names) :]] for view in views]
    tops = np.quantile(np.array(largest, float), UNCLIPPED, axis=0)
    return dict(zip(names, tops.round(2).tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    faces = list(training_faces(Sets(arguments.data, arguments.fairface)))
    aligned = [descriptor.aligned(*each) for each in faces]
    side = LANDMARKER_SIDE
    framed = [crop(x, CropFrame.of(face.camera).to_photo(), side, side) for x, face in faces]
    # Rounding the tensors that stay exact would save little time, and double the worst error.
    measured = {
        "descriptor": ranges_of("descriptor", aligned, exact=descriptor.STAGES),
        "landmarker": ranges_of("landmarker", framed, exact=descriptor.STAGES[:1]),
    }
    ranges.FILE.write_text(json.dumps(measured, indent=2) + "\n")


if __name__ == "__main__":
    main()
