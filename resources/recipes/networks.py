"""The networks. Each takes pixels from 0 to 255, as (n, channels, height, width)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from canthus.face import landmarks

STRIDES = (8, 16, 32)
DESCRIPTOR_SIZE = 128


def layer(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(layer(width, width), layer(width, width)[:2])
        nn.init.constant_(self.branch[1][1].weight, 0.2)

    def forward(self, x: Tensor) -> Tensor:
        return (x + self.branch(x)).relu()


class Trunk(nn.Module):
    """Stages of (width, residual blocks), each halving the size. It returns all their outputs."""

    def __init__(self, *stages: tuple[int, int], channels: int = 3) -> None:
        super().__init__()
        widths = [channels, *(width for width, _ in stages)]
        self.stages = nn.ModuleList(
            nn.Sequential(layer(before, width, 2), *(Residual(width) for _ in range(blocks)))
            for before, (width, blocks) in zip(widths, stages)
        )

    def forward(self, pixels: Tensor) -> list[Tensor]:
        maps = [(pixels - 128) / 64]
        for stage in self.stages:
            maps.append(stage(maps[-1]))
        return maps[1:]


class Detector(nn.Module):
    """For each stride, (n, cells, 15): a logit, a box and five points, in YuNet's coding."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((16, 0), (32, 0), (48, 1), (80, 2), (112, 2))
        self.lateral = nn.ModuleList(layer(width, 48, kernel=1) for width in (48, 80, 112))
        self.heads = nn.ModuleList(
            nn.Sequential(layer(48, 48), nn.Conv2d(48, 15, 1)) for _ in STRIDES
        )
        for head in self.heads:
            nn.init.constant_(head[1].bias[:1], -4)

    def forward(self, pixels: Tensor) -> list[Tensor]:
        maps = [lateral(x) for lateral, x in zip(self.lateral, self.trunk(pixels)[2:])]
        for level in (1, 0):
            maps[level] = maps[level] + functional.interpolate(maps[level + 1], scale_factor=2.0)
        return [head(x).flatten(2).transpose(1, 2) for head, x in zip(self.heads, maps)]


class Landmarker(nn.Module):
    """The logit of a face, (n,), and for each point (n, 79, 4): x and y from the crop's centre in
    quarters of its side, the logarithm of their expected error, and the logit of being in view.
    """

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((16, 0), (48, 1), (80, 2), (128, 2))
        self.neck = nn.Sequential(
            layer(128, 48, kernel=1), nn.Flatten(), nn.Linear(48 * 36, 256), nn.SiLU()
        )
        self.head = nn.Linear(256, 1 + 4 * landmarks.COUNT)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        features = self.neck(self.trunk(pixels)[-1])
        with torch.autocast(pixels.device.type, enabled=False):  # positions need every digit
            out = self.head(features.float())
        return out[:, 0], out[:, 1:].reshape(-1, landmarks.COUNT, 4)


class Descriptor(nn.Module):
    """A descriptor (n, 128), and the logit (n,) of its expected cosine to a clean photo's."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((32, 0), (64, 2), (160, 6), (288, 2))
        self.head = nn.Sequential(nn.Flatten(), nn.Linear(288 * 49, DESCRIPTOR_SIZE + 1))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        return self.read(self.trunk(pixels)[-1])

    def read(self, last_map: Tensor) -> tuple[Tensor, Tensor]:
        out = self.head(last_map).float()
        return out[:, 1:], out[:, 0] / 8


class DetailGauge(nn.Module):
    """The logarithm (n,) of the share of its size that a grey patch's detail is worth."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk((16, 0), (32, 1), (48, 0), channels=1)
        self.head = nn.Linear(48, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        return self.head(self.trunk(pixels)[-1].mean((2, 3)))[:, 0] - 1
