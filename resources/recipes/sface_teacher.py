"""SFace in PyTorch, read from its ONNX file, so that it can label faces as they are made."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

HINT_LAYERS = ("conv_12", "conv_14")  # 14 x 14 x 512 and 7 x 7 x 1024


class Teacher(nn.Module):
    """Returns unit descriptors, and two inner feature maps for the student to imitate."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        graph = onnx.load(path).graph
        self._stored = {item.name: onnx.numpy_helper.to_array(item) for item in graph.initializer}
        self._layers = []
        for node in graph.node:
            if node.op_type == "Conv":
                name = node.output[0].removesuffix("_conv2d")
                settings = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
                gain, bias = self._normalization(f"{name}_batchnorm", 1e-3)
                weight = self._value(f"{name}_conv2d_weight") * gain[:, None, None, None]
                weight = weight.bfloat16().contiguous(memory_format=torch.channels_last)
                shape = (settings["strides"][0], settings["pads"][0], 1, settings["group"])
                slope = self._value(f"{name}_relu_gamma")
                self._layers.append((name, weight, shape, bias[:, None, None], slope))
        before, after = self._normalization("bn1", 2e-5), self._normalization("fc1", 2e-5)
        weight = self._value("pre_fc1_weight").view(128, 1024, 7, 7)
        bias = self._value("pre_fc1_bias") + weight.sum((2, 3)) @ before[1]
        weight = weight * before[0][:, None, None] * after[0][:, None, None, None]
        self._weight, self._bias = (
            weight.permute(0, 2, 3, 1).flatten(1).bfloat16(),
            bias * after[0] + after[1],
        )

    def _value(self, name: str) -> Tensor:
        if name in self._stored:
            return torch.tensor(self._stored[name])
        codes, scales, zeros = (
            self._stored[f"{name}_{part}"] for part in ("quantized", "scales", "zero_point")
        )
        blocks = codes.reshape(*scales.shape, -1).astype(np.float32)
        values = (blocks - zeros[..., None]) * scales[..., None]
        return torch.tensor(values.reshape(self._stored.get(f"{name}_shape", codes.shape)))

    def _normalization(self, name: str, epsilon: float) -> tuple[Tensor, Tensor]:
        gamma, beta, mean, variance = (
            self._value(f"{name}_{part}") for part in ("gamma", "beta", "moving_mean", "moving_var")
        )
        gain = gamma / (variance + epsilon).sqrt()
        return gain, beta - mean * gain

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        x, hints = ((pixels - 127.5) / 128).bfloat16(), []
        for name, weight, shape, bias, slope in self._layers:
            x = functional.conv2d(x, weight, None, *shape) + bias
            x = torch.where(x > 0, x, x * slope).bfloat16()
            if name in HINT_LAYERS:
                hints.append(x)
        out = functional.linear(x.permute(0, 2, 3, 1).flatten(1), self._weight) + self._bias
        return functional.normalize(out), *hints
