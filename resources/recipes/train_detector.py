"""Train the detector on real scenes, with portraits pasted in at every size and tilt."""

import math
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

import degrade
import training
from canthus.face.frame import FACE_HEIGHT
from face_bank import (
    BOXED,
    IGNORED,
    POINTED,
    Portraits,
    Scenes,
    chance,
    patterns,
    pixel_grid,
    ragged_edge,
    read_pack,
    resample,
    turn,
    uniform,
)
from networks import STRIDES, Detector

SIDE = 192
FACES = 32  # a picture, at most
HEIGHTS = ((11, 44), (32, 96), (70, 190))  # of the faces that each stride answers for
TOO_LARGE = 260  # from here up a face is background: a coarser level of the pyramid finds it


def tilt(count: int) -> Tensor:
    return turn(
        torch.where(
            chance(0.22, count), uniform(-math.pi, math.pi, count), 0.2 * torch.randn(count)
        )
    )


def tiles(
    portraits: Portraits, scenes: Scenes, count: int, side: int, heights: tuple[float, float]
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Pictures; and for each face its centre and five anchors, its height, and what is known."""
    grid = pixel_grid(side)
    scene, place = scenes.draw(count)
    zoom = torch.where(chance(0.8, count), uniform(-0.9, 0.6, count), uniform(-1.8, -0.9, count))
    step = zoom.exp() * tilt(count)
    images = scenes.sample(scene, place[:, None, None] + step[:, None, None] * grid)
    spots = torch.cat([scenes.centre[scene][..., None], scenes.anchors[scene]], -1)
    spots = (spots - place[:, None, None]) / step[:, None, None]
    drawn = chance(0.15, count)
    images = torch.where(drawn[:, None, None, None], patterns(count, side), images)
    height, known = (
        scenes.height[scene] / step.abs()[:, None],
        scenes.known[scene] * ~drawn[:, None],
    )

    chosen, kind = portraits.draw_for_finder(count), torch.rand(count)
    size, upright = uniform(math.log(heights[0]), math.log(heights[1]), count).exp(), tilt(count)
    centre = torch.view_as_complex(uniform(-0.33, 0.33, count, 2)) * side
    step = portraits.height[chosen] * turn(portraits.roll[chosen]) / size / upright
    source = portraits.images(chosen)
    shrink = 2 if heights[1] < 100 else 1  # against aliasing
    positions = portraits.centre[chosen, None, None] + step[:, None, None] * (
        grid - centre[:, None, None]
    )
    face = resample(functional.avg_pool2d(source, shrink), positions / shrink)
    anchors = (portraits.anchors[chosen] - portraits.centre[chosen, None]) / step[:, None] + centre[
        :, None
    ]
    # Some patches show no face, so that a seam does not give a face away.
    pasted, decoy = kind < 0.62, kind > 0.85
    reach = size * uniform(0.55, 0.85, count)
    fade = (reach[:, None, None] - (grid - centre[:, None, None]).abs()) / (
        0.15 * size[:, None, None]
    )
    alpha = (
        ragged_edge(face[:, 3:]) * fade.clamp(0, 1)[:, None] * (pasted | decoy)[:, None, None, None]
    )
    patch = torch.where(decoy[:, None, None, None], patterns(count, side), face[:, :3])
    images = torch.lerp(images, patch, alpha)
    overlaid = (spots[..., 0] - centre[:, None]).abs() < reach[:, None] + 0.1 * height
    known = torch.where(overlaid & (pasted | decoy)[:, None], known.clamp(max=IGNORED), known)

    eyes, unit = anchors[:, :2].mean(1), upright * size / FACE_HEIGHT
    x, y = torch.view_as_real((grid - eyes[:, None, None]) / unit[:, None, None])[:, None].unbind(
        -1
    )
    cover = torch.rand(count)
    strip = (cover < 0.16) & (size > 28)
    worn = degrade.face_mask((cover > 0.16) & (cover < 0.34) & (pasted | decoy))(x, y)
    covered = torch.maximum(worn, degrade.obstacle(chance(0.12, count) & pasted)(x, y))
    images = torch.lerp(images, degrade.cloth(count, y), covered)
    images = degrade.poor_camera(degrade.relight(images, 1.2, 0.15), 0.45, 0.35, 1)
    outside = degrade.outside_crop(strip, cover > 0.9)
    images = torch.lerp(images, degrade.surround(strip, y), outside(x, y))
    x, y = torch.view_as_real((spots[..., 0] - eyes[:, None]) / unit[:, None])[
        :, None, None
    ].unbind(-1)
    cropped = (strip | (cover > 0.9))[:, None]
    known = torch.where(cropped, known.clamp(max=IGNORED) * (outside(x, y)[:, 0, 0] < 1), known)

    spots = torch.cat([torch.cat([centre[:, None], anchors], 1)[:, None], spots], 1)
    height, known = (
        torch.cat([size[:, None], height], 1),
        torch.cat([POINTED * pasted[:, None], known], 1),
    )
    beyond = torch.view_as_real(spots[..., 0]).abs().amax(-1) - side / 2
    known = torch.where(beyond > -0.12 * height, known.clamp(max=IGNORED), known)
    return images, spots, height, known * (beyond < 0.4 * height) * (height < TOO_LARGE)


def examples(portraits: Portraits, scenes: Scenes, count: int) -> tuple[Tensor, ...]:
    """Half are one tile with room for a large face, and half are four tiles with small ones."""
    half = count // 2
    whole = tiles(portraits, scenes, half, SIDE, (45, 180))
    images, spots, height, known = tiles(portraits, scenes, 4 * half, SIDE // 2, (14, 70))
    images = (
        images.view(half, 2, 2, 3, SIDE // 2, SIDE // 2)
        .permute(0, 3, 1, 4, 2, 5)
        .reshape(half, 3, SIDE, SIDE)
    )
    spots = spots.view(half, 4, -1, 6) + (pixel_grid(2) * SIDE / 2).view(4, 1, 1)
    four = (images, spots.flatten(1, 2), height.view(half, -1), known.view(half, -1))
    parts = []
    for images, spots, height, known in (whole, four):
        rows, best = torch.arange(half)[:, None], known.topk(FACES, 1).indices
        parts.append((images, spots[rows, best], height[rows, best], known[rows, best]))
    images, spots, height, known = map(torch.cat, zip(*parts))
    return (
        training.as_input(images),
        torch.view_as_real(spots) + SIDE / 2,
        height.clamp(min=1),
        known,
    )


class Lesson(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.network = Detector()
        levels = [
            (torch.view_as_real(pixel_grid(SIDE // s)).flatten(0, 1) * s + SIDE / 2, s, *span)
            for s, span in zip(STRIDES, HEIGHTS)
        ]
        self.cells = torch.cat([cells for cells, *_ in levels])
        facts = [torch.tensor(rest).expand(len(cells), 3) for cells, *rest in levels]
        self.stride, self.least, self.most = torch.cat(facts).T[..., None].float().contiguous()

    def forward(self, images: Tensor, spots: Tensor, height: Tensor, known: Tensor) -> Tensor:
        out = torch.cat(self.network(images), 1).float()
        apart = (
            (spots[:, None, :, 0] - self.cells[:, None]).square().sum(-1).sqrt()
        )  # (n, cells, faces)
        tall = height[:, None]
        answers = (
            (apart < torch.maximum(0.75 * self.stride, 0.17 * tall))
            & (tall > self.least)
            & (tall < self.most)
            & (known[:, None] >= BOXED)
        )
        near = (
            (apart < 0.3 * tall + 0.5 * self.stride)
            & (known[:, None] > 0)
            & (tall > self.least / 2)
            & (tall < self.most * 1.5)
        ).any(-1)
        positive, face = answers.any(-1), torch.where(answers, apart, 1e6).argmin(-1)
        spot = (
            spots.flatten(2).gather(1, face[..., None].expand(-1, -1, 12)).view(len(face), -1, 6, 2)
        )
        size, pointed = (
            height.gather(1, face)[..., None] / self.stride,
            known.gather(1, face) == POINTED,
        )
        offsets = (spot - self.cells[:, None]) / self.stride[..., None] + 0.5
        count = positive.sum().clamp(min=1)
        logit, target = out[..., 0], positive.float()
        focus = (logit.sigmoid() - target).abs()
        finding = (
            functional.binary_cross_entropy_with_logits(logit, target, reduction="none") * focus
        )
        boxing = ((out[..., 1:3] - offsets[:, :, 0]) / size).abs().sum(-1) * 2 + (
            out[..., 3:5] - size.log()
        ).abs().mean(-1)
        pointing = ((out[..., 5:] - offsets[:, :, 1:].flatten(2)) / size).abs().mean(-1)
        sums = [
            (finding * (positive | ~near)).sum(),
            (boxing * positive).sum(),
            5 * (pointing * positive * pointed).sum(),
        ]
        return torch.stack(sums) / count


def main() -> None:
    arguments = training.start(__doc__, "pack")
    pack = read_pack(arguments.pack)
    make = partial(examples, Portraits(pack["portraits"]), Scenes(pack["scenes"]))
    training.train(Lesson(), training.in_batches(make, arguments.batch, 8), arguments)


if __name__ == "__main__":
    main()
