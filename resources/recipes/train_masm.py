"""Train MASM's shape model and appearance subspaces on the teacher's FairFace labels.

python train_masm.py FAIRFACE_LABELS.pickle...
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from canthus.arrays import Floats
from canthus.face import landmarks
from canthus.face.appearance import FEATURES, LEVELS, TURNS, Scan, upright, whiten
from canthus.face.face import Face
from canthus.face.frame import inside
from canthus.face.masm import BASIS_STEPS, FILE
from pack_faces import central_points
from teachers import read_labels

FACES = 1500  # for each turn
MODES = 30
COMPONENTS = 8
CENTRE = np.array([112, 112])  # of a FairFace photo


def labelled(labels: dict[str, Any]) -> Iterator[tuple[str, Face]]:
    """As many faces in each turn, of those on which both teachers agree."""
    counts = np.zeros(len(TURNS) + 1)
    for path, row in sorted(labels.items()):
        found = central_points(row, CENTRE)
        if found and found[1]:
            face = Face(found[0])
            turn = np.searchsorted(TURNS, abs(face.pose.yaw))
            counts[turn] += 1
            if counts[turn] <= FACES:
                yield path, face
            if counts.min() >= FACES:
                return


def shape_modes(faces: list[Face]) -> Floats:
    """(MODES, 79, 2), each one deviation long. Turning and nodding are among them."""
    shapes = np.array([(f.points - f.points.mean(0)) @ np.linalg.inv(upright(f)).T for f in faces])
    shapes = np.concatenate([shapes, shapes[:, landmarks.MIRROR] * (-1, 1)])
    variances, vectors = np.linalg.eigh(np.cov(shapes.reshape(len(shapes), -1).T))
    modes = vectors[:, -MODES:] * np.sqrt(variances[-MODES:])
    return np.asarray(modes.T.reshape(MODES, -1, 2))


def whitening_of(patches: Floats) -> Floats:
    samples = patches[:, ::10].reshape(-1, FEATURES)
    covariance = np.cov(samples.T)
    covariance += 0.1 * covariance.diagonal().mean() * np.eye(FEATURES)
    matrix = np.linalg.inv(np.linalg.cholesky(covariance)).T
    return np.vstack([matrix, -samples.mean(0) @ matrix]).astype(np.float32)


def subspace(patches: Floats) -> tuple[Floats, Floats, float]:
    """One point's part of `Subspaces`, from its patches (n, FEATURES)."""
    variances, vectors = np.linalg.eigh(np.cov(patches.T))
    residual = variances[:-COMPONENTS].mean()
    basis = vectors[:, -COMPONENTS:] * np.sqrt(1 - residual / variances[-COMPONENTS:])
    return patches.mean(0), basis, residual


def main() -> None:
    faces = dict(labelled(read_labels(map(Path, sys.argv[1:]))))
    patches = np.zeros((len(LEVELS), landmarks.COUNT, len(faces), FEATURES), np.float32)
    usable = np.zeros((len(TURNS) + 1, landmarks.COUNT, len(faces)), bool)
    for index, (path, face) in enumerate(faces.items()):
        pixels = np.asarray(Image.open(path).convert("RGB"))
        for level in range(len(LEVELS)):
            scan = Scan(pixels, face, level)
            patches[level, :, index] = scan.patches(face.points, 0)[:, 0]
        usable[scan.turn, :, index] = inside(face.points, pixels)[scan.order]
    whitenings = np.array([whitening_of(at_level) for at_level in patches])
    fitted = [
        subspace(whiten(of_point[chosen], whitening))
        for at_level, whitening in zip(patches, whitenings)
        for in_turn in usable
        for of_point, chosen in zip(at_level, in_turn)
    ]
    mean, basis, residual = (
        np.reshape(part, (len(LEVELS), *usable.shape[:2], *np.shape(part[0])))
        for part in zip(*fitted)
    )
    np.savez_compressed(
        FILE,
        modes=shape_modes(list(faces.values())).astype(np.float32),
        whitening=whitenings,
        mean=mean.astype(np.float16),
        basis=np.rint(basis * BASIS_STEPS).astype(np.int8),
        residual=residual.astype(np.float32),
    )


if __name__ == "__main__":
    main()
