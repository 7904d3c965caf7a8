"""Write a trained network's checkpoint into the resources, as a compact ONNX file."""

import argparse
import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

import training
from canthus.face import detail
from canthus.face.frame import DESCRIPTOR_SIDE, LANDMARKER_SIDE
from canthus_resources import FOLDER
from networks import Descriptor, DetailGauge, Detector, Landmarker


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
    "descriptor": (Descriptor, (3, DESCRIPTOR_SIDE, DESCRIPTOR_SIDE)),
    "detail": (DetailGauge, (1, detail.HEIGHT, detail.WIDTH)),
}


def shrink(graph: onnx.GraphProto, to_bytes: bool) -> None:
    """Store the weights as float16, or as int8 with a scale for each output channel."""
    for item in [item for item in graph.initializer if len(item.dims) > 1]:
        name, weight = item.name, numpy_helper.to_array(item)
        largest = np.abs(weight).max(tuple(range(1, weight.ndim)), keepdims=True)
        scale = np.maximum(largest, np.float32(1e-12)) / 127
        codes = np.round(weight / scale).astype(np.int8) if to_bytes else np.float16(weight / scale)
        graph.initializer.remove(item)
        graph.initializer.append(numpy_helper.from_array(np.asarray(codes), f"{name}.codes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        widen = helper.make_node(
            "Cast", [f"{name}.codes"], [f"{name}.wide"], to=onnx.TensorProto.FLOAT
        )
        graph.node.insert(0, helper.make_node("Mul", [f"{name}.wide", f"{name}.scale"], [name]))
        graph.node.insert(0, widen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=NETWORKS)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--folder", type=Path, default=FOLDER)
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
    shrink(model.graph, to_bytes=kind is Descriptor)
    onnx.save(model, arguments.folder / f"{arguments.network}.onnx")


if __name__ == "__main__":
    main()
