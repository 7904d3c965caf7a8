"""Endless new people for the descriptor to learn from, each a blend of up to three real ones."""

import torch
from torch import Tensor

from canthus.face.frame import ARCFACE, DESCRIPTOR_SIDE
from face_bank import (
    Portraits,
    chance,
    mirror_some,
    pixel_grid,
    resample,
    resize,
    scatter,
    smooth_noise,
    uniform,
)

SIDE = 128  # the descriptor's crop, with a margin for misalignment
FLOW_CELLS = 32
QUEUE = 400_000


class Blends:
    def __init__(self, portraits: Portraits) -> None:
        self._portraits = portraits
        template = torch.as_tensor((ARCFACE - (DESCRIPTOR_SIDE - 1) / 2) @ (1, 1j)).cfloat()
        middle, centred = portraits.anchors.mean(1), template - template.mean()
        spread = portraits.anchors - middle[:, None]
        # A photo's position is origin + step * the aligned position.
        self._step = spread.abs().square().sum(1) / (spread.conj() * centred).sum(1)
        self._origin = middle - self._step * template.mean()
        self._points = (portraits.points - self._origin[:, None]) / self._step[:, None]
        # Galleries hold sharp photos of adults, which FairFace has fewer of.
        sharp = (portraits.sharpness / portraits.sharpness.median()).clamp(0.3, 1.4) ** 2
        weight = (
            sharp * torch.where(portraits.child, 0.2, 1) * torch.where(portraits.precise, 1, 0.6)
        )
        weight = weight * (1 + portraits.yaw.abs() / 60) * ~portraits.is_scene
        self._faces = self._by_yaw(
            torch.multinomial(weight * torch.where(portraits.is_lfw, 3, 1), QUEUE, True)
        )
        self._heads = self._by_yaw((portraits.is_lfw & portraits.precise).nonzero()[:, 0])

    def _by_yaw(self, chosen: Tensor) -> Tensor:
        return chosen[self._portraits.yaw[chosen].argsort()]

    def _sources(self, count: int) -> Tensor:
        """(count, 3): two faces turned alike, and one from LFW, whose photos also show the hair."""
        place = torch.randint(QUEUE, (count,))
        first = self._faces[place]
        second = self._faces[
            (place + torch.randint(-QUEUE // 50, QUEUE // 50, (count,))).clamp(0, QUEUE - 1)
        ]
        yaw = self._portraits.yaw
        place = torch.searchsorted(yaw[self._heads], yaw[first]) + torch.randint(-60, 60, (count,))
        return torch.stack([first, second, self._heads[place.clamp(0, len(self._heads) - 1)]], 1)

    def draw(self, count: int) -> Tensor:
        """(count, 3, SIDE, SIDE), aligned."""
        sources = self._sources(count)
        yaw, precise = self._portraits.yaw[sources], self._portraits.precise[sources]
        joins = precise & precise[:, :1] & ((yaw - yaw[:, :1]).abs() < 12) & chance(0.8, count, 1)
        joins[:, 0] = True
        joins[:, 2] &= chance(0.45, count)
        shares = (1.5 * torch.randn(count, 3) - 30 * ~joins).softmax(1)
        points = self._points[sources]
        shape = (shares[..., None] * points).sum(1)

        cells = pixel_grid(FLOW_CELLS).flatten() * SIDE / FLOW_CELLS
        pull = (
            -torch.cdist(torch.view_as_real(cells)[None], torch.view_as_real(shape)).square() / 80
        ).softmax(-1)
        moves = torch.view_as_real(points - shape[:, None]).permute(0, 1, 3, 2).flatten(1, 2)
        flow = (moves @ pull.mT).view(count, 3, 2, FLOW_CELLS, FLOW_CELLS)
        # Reshape the head too, nearly alike on both sides.
        reshaping = smooth_noise(count, 2, 7, FLOW_CELLS)
        reshaping = reshaping + 0.8 * reshaping.flip(-1) * torch.arange(-1, 2, 2)[:, None, None]
        flow = flow + (reshaping * uniform(0, 1.6, count, 1, 1, 1))[:, None]
        flow = resize(flow.flatten(0, 1), SIDE)
        view = (scatter(0.02, count).exp()).repeat_interleave(3)[:, None, None] * pixel_grid(SIDE)
        flat = sources.flatten()
        positions = self._origin[flat, None, None] + self._step[flat, None, None] * (
            view + torch.complex(*flow.unbind(1))
        )
        layers = resample(self._portraits.images(flat), positions).view(count, 3, 4, SIDE, SIDE)

        colours, alpha = layers[:, :, :3], layers[:, :, 3]
        skin = colours[..., 56:100, 42:86].mean((-2, -1), keepdim=True) + 0.05
        colours = colours * (skin[:, :1] / skin).clamp(0.4, 2.5)
        field = smooth_noise(count, 3, 7, SIDE)
        field = (field + field.flip(-1)) * uniform(0.5, 5, count, 1, 1, 1)
        weights = (field + (alpha + 1e-3).log() * 3 - 60 * ~joins[..., None, None]).softmax(1)
        face = (weights[:, :, None] * colours).sum(1)
        opacity = ((weights * alpha).sum(1, keepdim=True) - uniform(0, 0.4, count, 1, 1, 1)) * 3
        images = torch.lerp(colours[:, 2], face, opacity.clamp(0, 1))
        return mirror_some(images.clamp(0, 1), chance(0.5, count))
