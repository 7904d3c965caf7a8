"""The modified active shape model (Seshadri and Savvides), which follows the analyst's points.

A PCA model of shape alternates with a search around each point. Both are Gaussian here, so one
linear solve weighs the shape, the photo and the pins, and meets the pins exactly.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.errors import InputError, loading
from canthus.face import landmarks
from canthus.face.appearance import LEVELS, PointEvidence, Scan, Subspaces, upright
from canthus.face.face import Face
from canthus.face.frame import inside, similarity, transform
from canthus.face.shape import Pose, mean_shape
from canthus_resources import FOLDER

FILE = FOLDER / "masm.npz"
BASIS_STEPS = 127  # the file holds the bases as whole numbers
_ROUNDS = 2  # of search and shape at each level
_START_YAWS = (0, -25, 25, -45, 45)
_USUAL_YAW = 18  # where the photo leaves the choice open, the more frontal start wins
_DOUBT = 1.5  # widens the sightings, whose errors neighbouring points share
# Deviations, in eye distances, of what the principal components leave out.
_SHIFT, _TURN_AND_SIZE, _FEATURE, _POINT = 0.05, 0.05, 0.03, 0.02
_FEATURE_SIZE = 0.15
_DRAG_REACH = 0.2  # eye distances over which a dragged point loosens its neighbours
_CLEARLY_BETTER = 12.0  # in reconstruction error
_EACH = np.eye(landmarks.COUNT)
_FEATURES = (
    landmarks.LEFT_BROW,
    landmarks.RIGHT_BROW,
    (*landmarks.LEFT_EYE, landmarks.PUPILS[0]),
    (*landmarks.RIGHT_EYE, landmarks.PUPILS[1]),
    (*landmarks.NOSE_RIDGE[2:], *landmarks.LEFT_NOSE, *landmarks.RIGHT_NOSE),
    (*landmarks.LIPS, *landmarks.INNER_LIPS),
)
_MEMBERS = np.array([_EACH[list(feature)].sum(0) for feature in _FEATURES])
_SAME_FEATURE = _MEMBERS.T @ _MEMBERS  # (79, 79)


def refit(pixels: Pixels, face: Face, pinned: Mapping[int, tuple[float, float]]) -> Face:
    """The face with these points exactly here, and the others fitted to the photo around them.

    Only the pins' neighbours and covered points move, unless the photo clearly favours a fresh fit
    of the whole face.
    """
    if not pinned:
        return face
    indices, places = list(pinned), np.array(list(pinned.values()), float)
    if not all(0 <= index < landmarks.COUNT for index in indices):
        raise InputError(f"Landmarks are numbered from 0 to {landmarks.COUNT - 1}.")
    if not np.all(np.abs(places) <= 10 * max(pixels.shape)):
        raise InputError("A landmark must be placed on the photo or near it.")
    free = _Prior.around(face).as_doubtful_as(_EACH[indices], places).given(_EACH[indices], places)
    drags = np.linalg.norm(places - face.points[indices], axis=1)
    loosened = np.maximum(_nearness(_DRAG_REACH), _SAME_FEATURE)
    slack = np.max(drags * loosened[:, indices], axis=1) + 1e-4 * face.camera.scale
    held = free.given(_EACH[face.visible], face.points[face.visible], slack[face.visible])
    (points, misfit), (afresh, fresh_misfit) = (
        _alternate(pixels, prior, prior.mean, face.visible, range(len(LEVELS)))
        for prior in (held, free)
    )
    if fresh_misfit < misfit - _CLEARLY_BETTER:
        points = afresh
    points[indices] = places
    return replace(face, points=points, visible=face.visible & inside(points, pixels))


def fit_from_eyes(pixels: Pixels, eyes: Floats) -> Face:
    """The face with exactly these eye centres (2, 2), from the mean shape in several turns."""
    centres, everywhere = landmarks.anchors(_EACH)[:2], np.ones(landmarks.COUNT, bool)
    tries = []
    for yaw in _START_YAWS:
        shape = mean_shape() @ Pose(yaw).rotation[:2].T
        start = Face(transform(shape, similarity(centres @ shape, eyes)))
        prior = _Prior.around(start).given(centres, eyes)
        points, misfit = _alternate(pixels, prior, prior.mean, everywhere, (0, 1))
        tries.append((prior, points, misfit + (yaw / _USUAL_YAW) ** 2))
    prior, points, _ = min(tries, key=lambda attempt: attempt[2])
    points, _ = _alternate(pixels, prior, points, everywhere, range(1, len(LEVELS)))
    return Face(points, inside(points, pixels))


def _nearness(reach: float) -> Floats:
    """(79, 79): 1 between a point and itself, fading over `reach` eye distances."""
    apart = np.linalg.norm(mean_shape()[:, None] - mean_shape(), axis=-1)
    return np.asarray(np.exp(-((apart / reach) ** 2) / 2))


@dataclass(frozen=True, eq=False)
class _Prior:
    """Where the points may be, before looking at the photo."""

    mean: Floats  # (79, 2)
    covariance: Floats  # (158, 158), of x and y point by point

    @classmethod
    def around(cls, face: Face) -> "_Prior":
        modes = (_shipped()[0] @ upright(face).T).reshape(-1, face.points.size)
        centred = face.points - face.points.mean(0)
        rigid = _TURN_AND_SIZE * np.array([centred, centred[:, ::-1] * (-1, 1)]).reshape(2, -1)
        local = _SHIFT**2 + _POINT**2 * _EACH
        local += _FEATURE**2 * (_SAME_FEATURE + _nearness(_FEATURE_SIZE))
        free = np.kron(local, face.camera.scale**2 * np.eye(2))
        return cls(face.points.astype(float), modes.T @ modes + rigid.T @ rigid + free)

    def as_doubtful_as(self, blends: Floats, places: Floats) -> "_Prior":
        """Scaled so that finding `blends @ points` at `places` is neither rare nor trivial."""
        rows, miss = np.kron(blends, np.eye(2)), (places - blends @ self.mean).ravel()
        surprise = miss @ np.linalg.solve(rows @ self.covariance @ rows.T, miss) / len(miss)
        return replace(self, covariance=self.covariance * np.clip(surprise, 1e-9, 1))

    def given(self, blends: Floats, places: Floats, slack: Floats | float = 0) -> "_Prior":
        """Knowing that `blends` (n, 79) of the points lie at `places` (n, 2), to `slack` (n,)."""
        rows = np.kron(blends, np.eye(2))
        shared = rows @ self.covariance
        noise = np.kron(np.eye(len(places)) * slack**2, np.eye(2))
        gain = np.linalg.solve(shared @ rows.T + noise, shared).T
        moves = gain @ (places - blends @ self.mean).ravel()
        return _Prior(self.mean + moves.reshape(-1, 2), self.covariance - gain @ shared)

    def likeliest(self, sightings: PointEvidence, searched: Booleans) -> Floats:
        """(79, 2). Points that were not searched for follow the others through the shape model."""
        rows, count = np.repeat(searched, 2), int(searched.sum())
        noise = np.einsum("pq,pij->piqj", np.eye(count), _DOUBT * sightings.spreads[searched])
        shared = self.covariance[:, rows]
        miss = (sightings.places - self.mean)[searched].ravel()
        moves = shared @ np.linalg.solve(shared[rows] + noise.reshape(2 * count, 2 * count), miss)
        return np.asarray(self.mean + moves.reshape(-1, 2))


def _alternate(
    pixels: Pixels, prior: _Prior, points: Floats, visible: Booleans, levels: Iterable[int]
) -> tuple[Floats, float]:
    """The fitted points, and their mean reconstruction error at the last level."""
    for level in levels:
        scan = Scan(pixels, Face(points), level)
        subspaces = _shipped()[1][level][scan.turn]
        for _ in range(_ROUNDS):
            searched = visible & inside(points, pixels)
            sightings = subspaces.search(scan, points)
            points = prior.likeliest(sightings, searched)
    return points, float(sightings.misfits[searched].sum() / max(searched.sum(), 1))


@cache
def _shipped() -> tuple[Floats, list[list[Subspaces]]]:
    """The shape's principal components (modes, 79, 2), and the subspaces by level and turn."""
    with loading(FILE), np.load(FILE) as file:
        modes, whitening, mean, basis, residual = (
            file[name].astype(np.float32)
            for name in ("modes", "whitening", "mean", "basis", "residual")
        )
    return modes, [
        [Subspaces(of_level, *in_turn) for in_turn in zip(*parts)]
        for of_level, *parts in zip(whitening, mean, basis / BASIS_STEPS, residual)
    ]
