"""What all faces share, which says nothing of who one is and is taken out before correlating."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from canthus.arrays import Floats
from canthus.correlation.channels import shown, view_channels
from canthus.correlation.settings import ViewChannels
from canthus.errors import loading
from canthus.face.shape import Pose
from canthus.synthesis.render import View
from canthus.synthesis.window import WINDOWS, Region, RenderWindow
from canthus_resources import FOLDER

FILE = FOLDER / "correlation.npz"
# Finer detail than this seldom survives from one photo of a person to the next.
VIEW_WINDOWS: dict[Region, RenderWindow] = {
    "face": RenderWindow(64, 64, 22, 20, pivot_depth=0.3),
    "periocular": WINDOWS["periocular"].resized(80, 32),
}


@dataclass(frozen=True, eq=False)
class GenericFace:
    """Statistics of many people's frontal views."""

    window: RenderWindow
    channels: ViewChannels
    mix: Floats  # (channels, channels): makes them uncorrelated, as a diagonal T assumes
    mean: Floats  # (channels, height, width), before mixing
    weight: Floats  # (height, width): less where faces vary anyway, as a mouth does
    nuisance: Floats  # (n, channels * height * width), orthonormal: light, pose and expression
    noise: Floats  # (channels, height, width / 2 + 1): the spectrum C, with a mean of 1

    def deviation(self, view: View) -> Floats:
        """(channels, height, width): how the view differs from the mean; 0 where it is covered."""
        share = shown(view)
        weight = self.weight * share
        own, mean = view_channels(view, self.channels) * weight, self.mean * weight
        # Scaled to fit, or two featureless views would agree in lacking the mean face.
        own -= mean * (np.vdot(mean, own) / (np.vdot(mean, mean) + 1e-6))
        mixed = np.tensordot(self.mix, own, 1)
        common = (self.nuisance @ mixed.ravel()) @ self.nuisance
        return np.asarray(mixed - share * common.reshape(mixed.shape))

    def turned(self, pose: Pose, depth: Floats) -> "GenericFace":
        """For views in another pose. `depth` is such a view's. The nuisance does not carry over."""
        window = self.window
        y, x = np.indices(depth.shape) - window.origin[::-1, None, None]
        z = (np.nan_to_num(depth) - window.pivot_depth) * window.eye_distance
        frontal = np.dstack([x, y, z]) @ pose.rotation[:, :2] + window.origin
        columns, rows = np.moveaxis(frontal, -1, 0).astype(np.float32, order="C")
        weight, *mean = (
            np.asarray(cv2.remap(image, columns, rows, cv2.INTER_LINEAR), np.float32)
            for image in (self.weight, *self.mean)
        )
        return replace(self, mean=np.array(mean), weight=weight, nuisance=self.nuisance[:0])


@cache
def shipped_generic(region: Region, channels: ViewChannels) -> GenericFace:
    with loading(FILE), np.load(FILE) as file:
        arrays = {
            name: file[f"{region}_{channels}_{name}"].astype(np.float32)
            for name in ("mix", "mean", "weight", "nuisance", "noise")
        }
    arrays["nuisance"] /= np.linalg.norm(arrays["nuisance"], axis=1, keepdims=True)
    return GenericFace(VIEW_WINDOWS[region], channels, **arrays)
