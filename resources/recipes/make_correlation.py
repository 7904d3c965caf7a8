"""Measure the generic face and the noise spectrum that the correlation filters need.

python make_correlation.py FAIRFACE_LABELS.pickle...
"""

import random
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from scipy.linalg import eigh
from scipy.signal.windows import tukey

from canthus.arrays import Floats, Pixels
from canthus.correlation.channels import blur, shown, view_channels
from canthus.correlation.filters import mean_power, spectrum
from canthus.correlation.generic import FILE, VIEW_WINDOWS
from canthus.correlation.settings import Channels
from canthus.face.face import Face
from canthus.synthesis.model import build_model
from canthus.synthesis.render import View, render
from canthus.synthesis.window import Window
from degrade import poor_camera, relight
from teachers import MESH_POINTS, read_labels

PEOPLE = 1000
MOST_YAW = 30
JITTER = 0.02  # of a degraded view's landmarks, in eye distances
WHITE = 0.2  # white noise beside the measured, for all that simulated degrading leaves out
NUISANCES = 8
TAPER = 3  # pixels
MOUTH = ((0.6, 1.05), (1, 0.6))  # the weight falls between these eye distances below the eyes


def degraded(pixels: Pixels, face: Face, jitter: np.random.Generator) -> tuple[Pixels, Face]:
    images = torch.tensor(pixels).permute(2, 0, 1)[None] / 255
    images = poor_camera(relight(images, 1.0, 0.0), 1.0, 0.2, 0.6)
    points = face.points + jitter.normal(0, JITTER * face.camera.scale, face.points.shape)
    return (255 * images[0]).byte().permute(1, 2, 0).contiguous().numpy(), Face(points)


def covariance(samples: Floats) -> Floats:
    """Between the channels of (n, channels, height, width), scaled to a mean variance of 1."""
    rows = samples.reshape(*samples.shape[:2], -1)
    products = (rows @ rows.swapaxes(1, 2)).sum(0)
    return np.asarray(products / products.diagonal().mean())


def statistics(
    clean: list[View], poor: list[View], window: Window, channels: Channels
) -> dict[str, Floats]:
    """The arrays of a `GenericFace`."""
    share = np.array([shown(view) for view in clean])[:, None]
    faces = np.array([view_channels(view, channels) for view in clean])
    mean = (faces * share).sum(0) / (share.sum(0) + 1)
    noise = (faces - np.array([view_channels(view, channels) for view in poor])) * share
    faces = (faces - mean) * share
    # One mix leaves both the faces' channels and the noise's uncorrelated.
    mix = eigh(covariance(faces), covariance(noise) + 0.1 * np.eye(len(mean)))[1].T
    faces, noise = (np.einsum("kc,nchw->nkhw", mix, x, optimize=True) for x in (faces, noise))
    variance = blur(np.mean(faces**2, (0, 1)) / (np.mean(share**2, (0, 1)) + 0.01), 1.5)
    below_eyes = (np.arange(window.height)[:, None] - window.eye_row) / window.eye_distance
    # A hard edge of the window would correlate with itself, as a ridge through the plane.
    taper = np.outer(*(tukey(size, 2 * TAPER / size) for size in variance.shape))
    weight = taper * np.interp(below_eyes, *MOUTH) / np.sqrt(variance / variance.mean() + 0.3)
    rows = (faces * weight.astype(np.float32)).reshape(len(faces), -1)
    nuisance = np.linalg.eigh(rows @ rows.T)[1][:, -NUISANCES:].T @ rows
    return {
        "mix": mix,
        "mean": mean,
        "weight": weight,
        # Whole numbers pack small. Coarser ones would add one grain to every face, and MACE a peak.
        "nuisance": np.rint(20 * nuisance / nuisance.std(1, keepdims=True)),
        "noise": (mean_power(spectrum(noise)) + WHITE) / (1 + WHITE),
    }


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    jitter = np.random.default_rng(0)
    clean: list[tuple[Pixels, Face]] = []
    for path, row in sorted(read_labels(map(Path, sys.argv[1:])).items()):
        if row["mesh"] is not None and len(clean) < PEOPLE:
            face = Face(row["mesh"][MESH_POINTS, :2])
            if abs(face.pose.yaw) < MOST_YAW:
                clean.append((np.array(Image.open(path).convert("RGB")), face))
    poor = [degraded(*photo, jitter) for photo in clean]
    arrays = {}
    for region, window in VIEW_WINDOWS.items():
        views = [
            [render(build_model(*photo, window.eye_distance), region=window) for photo in photos]
            for photos in (clean, poor)
        ]
        for channels in ("walsh", "pixels"):
            for name, array in statistics(views[0], views[1], window, channels).items():
                arrays[f"{region}_{channels}_{name}"] = array.astype(np.float16)
    np.savez_compressed(FILE, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
