"""Faces of people who do not exist, each blended from several London subjects."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image
from scipy.interpolate import RBFInterpolator
from scipy.linalg import orthogonal_procrustes

from canthus.arrays import Floats, Integers, Pixels
from canthus.face import landmarks
from teachers import MESH_POINTS

FRONT = "neutral_front"
SIDE = 540  # of the London photos
GRID = 6  # pixels between the nodes at which a warp is solved
# Vertices of the teacher's mesh.
OPEN_MOUTH = (78, 81, 13, 311, 308, 402, 14, 178)
JAW = (127, 234, 93, 132, 58, 172, 136, 150, 176, 152, 400, 379, 365, 397, 288, 361, 323, 454, 356)
FOREHEAD = (301, 298, 333, 297, 338, 10, 109, 67, 104, 68, 71)


class London:
    """The set's photos and their meshes, by subject and view."""

    def __init__(self, labels: dict[str, dict[str, Any]]) -> None:
        self._paths = {(Path(path).parent.name, Path(path).stem): path for path in labels}
        self._labels = labels
        self.subjects = sorted({subject for subject, _ in self._paths})

    def mesh(self, subject: str, view: str) -> Floats:
        return np.asarray(self._labels[self._paths[subject, view]]["mesh"], float)

    def photo(self, subject: str, view: str) -> Floats:
        return _read(self._paths[subject, view])


@cache
def _read(path: str) -> Floats:
    return np.asarray(Image.open(path), np.float32)


@dataclass(frozen=True, eq=False)
class Composite:
    sitter: str  # gives the hair, ears, neck and pose, but no feature of the face
    donors: tuple[str, ...]  # give the face
    shares: Floats  # (3, donors): of the eyes, the nose and the mouth; each row sums to 1
    reshape: dict[str, float]  # weights, summing to 0, of subjects' shapes to add to the donors'


def _laid_on(mesh: Floats, target: Floats) -> Floats:
    """`mesh` moved, turned and scaled in 3D to fit `target`."""
    centred = mesh - mesh.mean(0)
    rotation, size = orthogonal_procrustes(centred, target - target.mean(0))
    laid: Floats = centred @ rotation * size / np.sum(centred**2) + target.mean(0)
    return laid


def _shape(london: London, person: Composite, view: str) -> Floats:
    """(478, 2): the donors' expression in the sitter's pose, with the person's own proportions."""
    sitter = london.mesh(person.sitter, view)
    shape = np.mean([_laid_on(london.mesh(donor, view), sitter) for donor in person.donors], 0)
    for subject, weight in person.reshape.items():
        shape += weight * _laid_on(london.mesh(subject, FRONT), sitter)
    return np.asarray(shape[:, :2])


def _warp(london: London, subjects: list[str], view: str, shape: Floats, box: Integers) -> Floats:
    """(subjects, height, width, 3): each photo bent onto `shape` by a thin-plate spline."""
    left, top, width, height = box.tolist()
    border = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1) if (x, y) != (0.5, 0.5)])
    border *= SIDE
    sources = []
    for subject in subjects:
        mesh = london.mesh(subject, view)[:, :2]
        shift = 0 if subject == subjects[0] else mesh.mean(0) - shape.mean(0)
        sources.append(np.vstack([mesh, border + shift]))
    spline = RBFInterpolator(np.vstack([shape, border]), np.hstack(sources), smoothing=30)
    rows, columns = np.mgrid[0:height:GRID, 0:width:GRID] + (GRID - 1) / 2
    nodes = spline(np.column_stack([left + columns.ravel(), top + rows.ravel()]))
    maps = nodes.reshape(*rows.shape, -1, 2).astype(np.float32)
    return np.array(
        [
            cv2.remap(
                london.photo(subject, view),
                cv2.resize(maps[:, :, index, 0], (width, height)),
                cv2.resize(maps[:, :, index, 1], (width, height)),
                cv2.INTER_CUBIC,
                borderMode=cv2.BORDER_REPLICATE,
            )
            for index, subject in enumerate(subjects)
        ]
    )


def blur(image: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma), np.float32).reshape(image.shape)


def soft_polygon(corners: Floats, size: tuple[int, ...], softness: float) -> Floats:
    """(height, width, 1): 1 inside the polygon, fading to 0 across its edge."""
    inside = np.zeros((*size[:2], 1), np.uint8)
    cv2.fillPoly(inside, [np.round(corners * 16).astype(np.int32)], (255,), cv2.LINE_AA, shift=4)
    return blur(inside / np.float32(255), softness)


def _blend(faces: Floats, shares: Floats, shape: Floats) -> Floats:
    """Mix the donors in shares that change smoothly from the eyes down to the mouth."""
    heights = landmarks.anchors(shape[MESH_POINTS])[1:4, 1] + (12, 0, -6)
    rows = np.arange(faces.shape[1])
    weights = np.array([np.interp(rows, heights, share) for share in shares.T], np.float32)
    face = np.einsum("dy,dyxc->yxc", weights, faces)
    # Averaging cancels the grain of skin and hair: give it back.
    blended: Floats = face + 0.6 * (face - blur(face, 1.0))
    return blended


def compose(
    london: London, person: Composite, view: str, *, face_only: bool = False
) -> tuple[Pixels, Floats]:
    """The person's photo in one of the set's views, and its 79 points."""
    shape = _shape(london, person, view)
    box = np.array([0, 0, SIDE, SIDE])
    if face_only:
        box = np.array([*(shape.mean(0) - (132, 144)), 264, 264], int)
    sitter, *donors = _warp(london, [person.sitter, *person.donors], view, shape, box)
    shape = shape - box[:2]
    face = _blend(np.array(donors), person.shares, shape)
    # Several sets of teeth would show through each other, so the widest smile gives them all.
    gaps = [np.ptp(london.mesh(donor, view)[[13, 14], 1]) for donor in person.donors]
    mouth = soft_polygon(shape[list(OPEN_MOUTH)], face.shape, 1.0)
    face += mouth * (donors[int(np.argmax(gaps))] - face)

    outline = soft_polygon(shape[[*JAW, *FOREHEAD]], face.shape, 4.0)
    inside = np.clip(2.5 * outline - 1.5, 0, 1)
    # A gamma takes the sitter's skin and hair towards the donors' tone, and leaves white white.
    tones = [np.log(np.mean(image * inside) / inside.mean() / 255) for image in (face, sitter)]
    brightness = sitter.max(2, keepdims=True).clip(1, 255) / 255
    sitter *= brightness ** (0.4 * float(tones[0] / tones[1] - 1))
    # Only the seam's colour is the sitter's: their shading and beard must not show through.
    seam = inside * (1.02 - blur(inside, 6))
    face *= (blur(sitter * seam, 16) + 1e-3) / (blur(face * seam, 16) + 1e-3)
    photo = np.clip(sitter + inside * (face - sitter) + 0.5, 0, 255).astype(np.uint8)
    # Mirrored, no parting or mole is where its owner has it.
    points = shape[MESH_POINTS][landmarks.MIRROR] * (-1, 1) + (photo.shape[1] - 1, 0)
    return photo[:, ::-1].copy(), points
