"""MASM's local search: where near each point its own appearance subspace reconstructs best."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from canthus.arrays import Floats, Integers, Pixels
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import crop

LEVELS = (10, 20, 36)  # pixels between the eyes, from coarse to fine
TURNS = (14, 32)  # degrees of yaw at which the next set of subspaces takes over
PATCH = 9  # pixels a side, of which every other one is sampled
FEATURES = 4 * 5 * 5
REACH = 3  # pixels searched either way
_SPAN = 2.0  # eye distances from the face's middle that hold every point
_SHARPNESS = 0.07  # of the response; neighbouring pixels are far from independent evidence
_OFFSETS = np.indices((2 * REACH + 1,) * 2)[::-1].reshape(2, -1).T - REACH


def upright(face: Face) -> Floats:
    """(2, 2): the map into the photo from level axes in frontal eye distances."""
    roll = np.radians(face.pose.roll)
    cos, sin = np.cos(roll), np.sin(roll)
    return np.asarray(face.camera.scale * np.array([[cos, -sin], [sin, cos]]))


class Scan:
    """A face's edges at one level, upright, and mirrored if it is turned to the left."""

    def __init__(self, pixels: Pixels, face: Face, level: int) -> None:
        mirrored = face.pose.yaw < 0
        self.turn = int(np.searchsorted(TURNS, abs(face.pose.yaw)))
        self.order: Integers = landmarks.MIRROR if mirrored else np.arange(landmarks.COUNT)
        self.axes = upright(face) / LEVELS[level] * (-1 if mirrored else 1, 1)
        half = round(_SPAN * LEVELS[level]) + PATCH
        self._corner = face.points.mean(0) - half * self.axes.sum(1)
        part = crop(pixels, np.column_stack([self.axes, self._corner]), 2 * half, 2 * half)
        grey = np.asarray(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY), np.float32)
        down, across = np.array(np.gradient(grey))
        contrast = np.sqrt(cv2.GaussianBlur(across**2 + down**2, (0, 0), 3)) + 1
        edges = np.maximum(np.dstack([across, down, -across, -down]), 0) / contrast[..., None]
        self._edges = np.sqrt(cv2.GaussianBlur(edges, (0, 0), 0.9))

    def patches(self, points: Floats, reach: int) -> Floats:
        """(79, offsets, FEATURES) around `points[self.order]`."""
        places = (points[self.order] - self._corner) @ np.linalg.inv(self.axes).T
        side = PATCH + 2 * reach
        grid = np.indices((side, side))[::-1].reshape(2, 1, -1) - side // 2
        columns, rows = (places.T[..., None] + grid).astype(np.float32, order="C")
        around = np.asarray(cv2.remap(self._edges, columns, rows, cv2.INTER_LINEAR), np.float32)
        windows = sliding_window_view(np.arange(side**2).reshape(side, side), (PATCH, PATCH))
        return around.take(windows[..., ::2, ::2], 1).reshape(len(points), -1, FEATURES)


def whiten(patches: Floats, whitening: Floats) -> Floats:
    """Unit vectors spread evenly, so that no plain patch is easy for every subspace."""
    white: Floats = patches.reshape(-1, FEATURES) @ whitening[:-1]
    white += whitening[-1]
    white /= np.sqrt(np.vecdot(white, white))[..., None]
    return white.reshape(patches.shape)


@dataclass(frozen=True, eq=False)
class PointEvidence:
    """What the photo says about each point."""

    places: Floats  # (79, 2)
    spreads: Floats  # (79, 2, 2): covariances, long where a point can slide along an edge
    misfits: Floats  # (79,): the reconstruction error where the points were


@dataclass(frozen=True, eq=False)
class Subspaces:
    """Probabilistic PCA of each point's patches, at one level and turn."""

    whitening: Floats  # (FEATURES + 1, FEATURES), an affine map
    mean: Floats  # (79, FEATURES)
    basis: Floats  # (79, FEATURES, components), scaled as `reconstruction_error` needs
    residual: Floats  # (79,): the variance that the subspace leaves along each other direction

    def reconstruction_error(self, patches: Floats) -> Floats:
        """(79, offsets): the part outside the subspace, plus how unusual the part inside is."""
        centred = whiten(patches, self.whitening)
        centred -= self.mean[:, None]
        explained = centred @ self.basis
        whole, inside = (np.vecdot(x, x) for x in (centred, explained))
        residual = self.residual[:, None]
        return np.asarray((whole - inside) / residual + FEATURES * np.log(residual))

    def search(self, scan: Scan, points: Floats) -> PointEvidence:
        errors = self.reconstruction_error(scan.patches(points, REACH))[scan.order]
        response = np.exp(_SHARPNESS * (errors.min(1, keepdims=True) - errors))
        response /= response.sum(1, keepdims=True)
        offsets = _OFFSETS @ scan.axes.T
        moves = response @ offsets
        apart = offsets - moves[:, None]
        spreads = (response[..., None] * apart).swapaxes(1, 2) @ apart
        return PointEvidence(
            points + moves, spreads + 0.25 * scan.axes @ scan.axes.T, errors[:, len(offsets) // 2]
        )
