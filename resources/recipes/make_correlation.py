"""Measure the generic face and the noise spectrum that the correlation filters need.

python make_correlation.py FAIRFACE/fairface_label_train.csv
"""

import csv
import random
import sys
from collections.abc import Iterator
from itertools import cycle, islice, tee
from pathlib import Path

import numpy as np
import torch
from scipy.linalg import eigh
from scipy.signal.windows import tukey
from sklearn.utils.extmath import randomized_svd

from canthus.arrays import Floats, Pixels
from canthus.correlation import feature_maps
from canthus.correlation.channels import blur, shown, view_channels
from canthus.correlation.feature_maps import PHASES, last_maps, mixed, on_grid, region_crop
from canthus.correlation.filters import mean_power, spectrum
from canthus.correlation.generic import FILE, VIEW_WINDOWS
from canthus.correlation.settings import ViewChannels
from canthus.engine import Engine
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.face.choice import choose_face
from canthus.face.face import Face
from canthus.media.photo import read_photo
from canthus.synthesis.model import build_model
from canthus.synthesis.render import View, render
from canthus.synthesis.window import WINDOWS, Region, RenderWindow
from degrade import poor_camera, relight

PEOPLE = 1000

# For Walsh channels and pixels
MOST_YAW = 30
JITTER = 0.02  # of a degraded view's landmarks, in eye distances
WHITE = 0.2  # white noise beside the measured, for all that simulated degrading leaves out
NUISANCES = 8
TAPER = 3  # pixels
MOUTH = ((0.6, 1.05), (1, 0.6))  # the weight falls between these eye distances below the eyes

# For the descriptor's maps
MAP_CHANNELS = 160
MAP_NUISANCES = 48
PHASED = 250  # people whose crops are also moved, which changes the mean little
POOR = 400  # people who are also masked, cut to the eyes or shrunk
RIDGE = 0.3  # of the channels' mean variance, so that whitening does not blow up the weakest
EDGE = (0.25, 0.85, 1, 1, 1, 0.85, 0.25)  # the weight of each row and column

Pair = tuple[Pixels, Face]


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


def view_statistics(
    clean: list[View], poor: list[View], window: RenderWindow, channels: ViewChannels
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


def map_statistics(clean: list[Pair], poor: list[Pair], region: Region) -> dict[str, Floats]:
    """The arrays of a `GenericMaps`."""

    def maps(photos: list[Pair], phase: tuple[int, int] = PHASES[0]) -> Floats:
        return np.array([last_maps(region_crop(*photo, region, phase)) for photo in photos])

    faces = maps(clean)
    moved = [(maps(clean[:PHASED], phase) - faces[:PHASED]).mean(0) for phase in PHASES[1:]]
    mean = faces.mean(0) + np.array([0 * moved[0], *moved])
    variances, axes = eigh(covariance(faces - mean[0]))
    mix = (axes / np.sqrt(variances + RIDGE)).T[-MAP_CHANNELS:]
    weight = np.outer(EDGE, EDGE).astype(np.float32)
    everyone = mixed(np.concatenate([faces, maps(poor)]) - mean[0], mix, weight)
    rows = everyone.reshape(len(everyone), -1)
    nuisance = randomized_svd(rows, MAP_NUISANCES, n_iter=3, random_state=0)[2]
    rows -= (rows @ nuisance.T) @ nuisance
    # The noise that a filter of maps must bear is other people's faces.
    others = np.array([on_grid(one[None]) for one in rows.reshape(everyone.shape)[:PHASED]])
    return {
        "mean": mean,
        "mix": mix,
        "weight": weight,
        "nuisance": np.rint(20 * nuisance / nuisance.std(1, keepdims=True)),
        "noise": mean_power(spectrum(others)),
    }


def fit_views(faces: Iterator[Pair]) -> None:
    random.seed(0)
    torch.manual_seed(0)
    jitter = np.random.default_rng(0)
    clean = list(islice((photo for photo in faces if abs(photo[1].pose.yaw) < MOST_YAW), PEOPLE))
    poor = [degraded(*photo, jitter) for photo in clean]
    arrays = {}
    for region, window in VIEW_WINDOWS.items():
        views = [
            [render(build_model(*photo, window.eye_distance), region=window) for photo in photos]
            for photos in (clean, poor)
        ]
        for channels in ("walsh", "pixels"):
            for name, array in view_statistics(views[0], views[1], window, channels).items():
                arrays[f"{region}_{channels}_{name}"] = array.astype(np.float16)
    np.savez_compressed(FILE, allow_pickle=False, **arrays)


def fit_maps(engine: Engine, faces: Iterator[Pair]) -> None:
    clean, poor = list(islice(faces, PEOPLE)), []
    for number, (photo, degrade) in enumerate(zip(clean[:POOR], cycle(DEGRADATIONS.values()))):
        pixels = degrade(*photo, np.random.default_rng(number))
        if face := choose_face(engine.finder.find(pixels), "centre", pixels):
            poor.append((pixels, face))
    arrays = {
        f"{region}_{name}": array.astype(np.float16)
        for region in WINDOWS
        for name, array in map_statistics(clean, poor, region).items()
    }
    np.savez_compressed(feature_maps.FILE, allow_pickle=False, **arrays)


def found_faces(engine: Engine, fairface: Path) -> Iterator[Pair]:
    for row in csv.DictReader(fairface.read_text().splitlines()):
        if (path := fairface.parent / "fair_face" / row["file"]).exists():
            pixels = read_photo(path).pixels
            if face := choose_face(engine.finder.find(pixels), "centre", pixels):
                yield pixels, face


def refit(fairface: Path) -> None:
    """Write both files of statistics."""
    engine = Engine(threads=1)
    for_maps, for_views = tee(found_faces(engine, fairface))
    fit_maps(engine, for_maps)
    fit_views(for_views)


if __name__ == "__main__":
    refit(Path(sys.argv[1]))
