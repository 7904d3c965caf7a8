"""Write a trained network's checkpoint into the resources, as a compact ONNX file."""

import argparse
import io
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from torch import Tensor, nn

import training
from canthus.arrays import Floats
from canthus.face import detail
from canthus.face.frame import DESCRIPTOR_SIDE, LANDMARKER_SIDE
from canthus.media.photo import read_photo
from canthus.runtime.network import as_batch
from canthus_resources import FOLDER
from networks import Descriptor, DetailGauge, Detector, Landmarker

PHOTOS = 100
# The weights that are stored as bytes: a convolution's have four axes, and a linear layer's two.
BYTE_RANKS = {"descriptor": (4, 2), "landmarker": (4,)}
OUTPUT_LAYER = re.compile(r"/heads\.\d/heads\.\d\.1/")


class YuNetFormat(Detector):
    """Class and object scores, boxes and points, each for the three strides."""

    def forward(self, pixels: Tensor) -> list[Tensor]:
        levels = super().forward(pixels)
        scores = [[level[..., :1].sigmoid() for level in levels] for _ in range(2)]
        return [
            *scores[0],
            *scores[1],
            *(x[..., 1:5] for x in levels),
            *(x[..., 5:] for x in levels),
        ]


NETWORKS: dict[str, tuple[type[nn.Module], tuple[int, int, int]]] = {
    "detector": (YuNetFormat, (3, 256, 256)),
    "landmarker": (Landmarker, (3, LANDMARKER_SIDE, LANDMARKER_SIDE)),
    "profile_landmarker": (Landmarker, (3, LANDMARKER_SIDE, LANDMARKER_SIDE)),
    "descriptor": (Descriptor, (3, DESCRIPTOR_SIDE, DESCRIPTOR_SIDE)),
    "detail": (DetailGauge, (1, detail.HEIGHT, detail.WIDTH)),
}


def shrink(graph: onnx.GraphProto, byte_ranks: tuple[int, ...]) -> None:
    """Store the weights as float16, or as int8 with a scale for each output channel."""
    for item in [item for item in graph.initializer if len(item.dims) > 1]:
        name, weight = item.name, numpy_helper.to_array(item)
        largest = np.abs(weight).max(tuple(range(1, weight.ndim)), keepdims=True)
        scale = np.maximum(largest, np.float32(1e-12)) / 127
        to_bytes = weight.ndim in byte_ranks
        codes = np.round(weight / scale).astype(np.int8) if to_bytes else np.float16(weight / scale)
        graph.initializer.remove(item)
        graph.initializer.append(numpy_helper.from_array(np.asarray(codes), f"{name}.codes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        widen = helper.make_node(
            "Cast", [f"{name}.codes"], [f"{name}.wide"], to=onnx.TensorProto.FLOAT
        )
        graph.node.insert(0, helper.make_node("Mul", [f"{name}.wide", f"{name}.scale"], [name]))
        graph.node.insert(0, widen)


class Photos(CalibrationDataReader):
    """The first photos of each folder, whose activations set the ranges of the bytes."""

    def __init__(self, folders: list[Path]) -> None:
        paths = (path for folder in folders for path in sorted(folder.iterdir())[:PHOTOS])
        views = (cv2.resize(read_photo(path).pixels, (256, 256)) for path in paths)
        self._batches: Iterator[Floats] = (as_batch(np.asarray(view, np.uint8)) for view in views)

    def get_next(self) -> dict[str, Floats] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


def save_in_bytes(model: onnx.ModelProto, photos: Photos, file: Path) -> None:
    """With every convolution computed in 8 bits, but for those on the pixels and the outputs."""
    layers = [node.name for node in model.graph.node if node.op_type == "Conv"]
    quantize_static(
        model,
        file,
        photos,
        op_types_to_quantize=["Conv"],
        nodes_to_exclude=[layers[0], *(name for name in layers if OUTPUT_LAYER.match(name))],
        per_channel=True,
        reduce_range=True,  # weights of 7 bits, whose sums cannot saturate on older processors
        activation_type=QuantType.QUInt8,
        extra_options={"OpTypesToExcludeOutputQuantization": ["Conv"], "QuantizeBias": False},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    parser.add_argument("--photos", type=Path, nargs="+", help="folders, for the detector")
    arguments = parser.parse_args()
    kind, shape = NETWORKS[arguments.network]
    holder = nn.ModuleDict({"network": kind()})
    missing = holder.load_state_dict(training.load(arguments.checkpoint), strict=False).missing_keys
    assert not missing, missing
    file = io.BytesIO()
    axes = {0: "n", 2: "height", 3: "width"} if kind is YuNetFormat else {0: "n"}
    example = (torch.zeros(1, *shape),)
    torch.onnx.export(
        holder["network"].eval(),
        example,
        file,
        input_names=["pixels"],
        dynamic_axes={"pixels": axes},
        dynamo=False,
    )
    model = onnx.load_from_string(file.getvalue())
    target = arguments.folder / f"{arguments.network}.onnx"
    if kind is YuNetFormat:
        save_in_bytes(model, Photos(arguments.photos), target)
    else:
        shrink(model.graph, BYTE_RANKS.get(arguments.network, ()))
        onnx.save(model, target)


if __name__ == "__main__":
    main()
