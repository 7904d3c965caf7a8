"""Following faces from frame to frame, in pieces so short and smooth that each is one person's.

A piece ends at any doubt: a cut, a gap, another face in the way, or a sudden change in how the face
looks. Only its best frame is described. `linking` then joins the pieces by who they show.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.face.detector import Proposal
from canthus.face.face import Face
from canthus.face.frame import CropFrame, crop, transform
from canthus.triaging.changes import Change, change, shrunk, travel
from canthus.triaging.looking import FrameFinder, look
from canthus.triaging.material import FaceView, Track

LONGEST_PIECE, LONGEST_STILL = 2.0, 10.0  # seconds; the latter for a face that has not changed
THOROUGH_EVERY = 15.0  # seconds between looks at the whole frame in full detail,
HASTY_FOR = 4.0  # or after a change that was seen only shrunk
_PANNED = 100  # pixels of new scene at an edge, from which the whole frame counts as changed
_REACH = 1.2  # face heights that a face can be from where it was expected
_TOUCHING = 0.9  # face heights between two faces' centres
_PATCH, _SLIP = 32, 5  # pixels of a face's patch, and how far it may be out of place
_ZOOMS = (1, 0.89, 0.945, 1.06, 1.12)  # of patches, since the detector's sizes waver
_ALIKE = 0.55  # the correlation of two patches under which a piece always ends
_SUDDEN = 0.08  # and by how much it may fall short of the piece's last few steps
_UNCHANGED = 0.87  # with a piece's first patch. Strangers in one pose and light reach 0.8.
_TRIES = 2  # frames of a piece in which the landmarker may confirm it

Describe = Callable[[Pixels, Face, float, bool], FaceView | None]


@dataclass(frozen=True, eq=False)
class _Sighting:
    time: float
    frame: CropFrame
    score: float
    patches: list[Floats]  # one for each of _ZOOMS
    overlapped: bool
    others: list[CropFrame]  # proposed in the same frame

    @property
    def promise(self) -> float:
        return self.frame.height * self.score**2

    def is_anothers(self, settled: CropFrame) -> bool:
        """The landmarker can slide to a neighbour, and one face would then be seen with itself."""
        own = _apart(settled, self.frame)
        return any(_apart(settled, other) < own for other in self.others)


@dataclass(eq=False)
class _Piece:
    expected: CropFrame
    speed: Floats = field(default_factory=lambda: np.zeros(2))  # pixels from one look to the next
    sightings: list[_Sighting] = field(default_factory=list)
    steps: list[float] = field(default_factory=list)  # each patch's correlation with the last
    best: list[tuple[_Sighting, Pixels]] = field(default_factory=list)

    def add(self, sighting: _Sighting, pixels: Pixels) -> None:
        self.sightings.append(sighting)
        self.expected = sighting.frame
        self.best = sorted([*self.best, (sighting, pixels)], key=lambda s: -s[0].promise)[:_TRIES]

    def continued(self, sighting: _Sighting) -> "_Piece":
        """Itself, or a new piece if the sighting may be of someone else."""
        first, last = self.sightings[0], self.sightings[-1]
        step, still = _alike(last, sighting), _alike(first, sighting) > _UNCHANGED
        least = max(_ALIKE, min(self.steps[-3:], default=0.92) - _SUDDEN)
        self.steps.append(step)
        young = sighting.time - first.time < (LONGEST_STILL if still else LONGEST_PIECE) - 0.01
        if young and step > least and sighting.overlapped == last.overlapped:
            return self
        # A face that talks or turns changes at every look, and must not be described at each.
        lively = first is last and step > _ALIKE
        return _Piece(sighting.frame, steps=[step] if lively else [])


class Follower:
    """Give it the frames in order. It keeps only those that an unfinished piece may still need."""

    def __init__(self, engine: Engine, describe: Describe) -> None:
        self._finder, self._describe = FrameFinder.sharing(engine.finder), describe
        self._pieces: list[_Piece] = []
        self._last: Pixels | None = None
        self._thorough_due = -np.inf
        self._travelled = np.zeros((4, 2))  # by the corners, since the whole frame was looked at

    def see(self, time: float, pixels: Pixels) -> list[Track]:
        """The pieces that this frame ends."""
        changed = change(self._last, small := shrunk(pixels))
        self._last, thorough = small, time >= self._thorough_due
        places = [self._carried(piece, changed) for piece in self._pieces]
        known = [piece.expected for piece in self._pieces]
        self._travelled += travel(changed.motion, pixels)
        if whole := thorough or np.abs(self._travelled).max() > _PANNED:
            self._travelled[:] = 0
        proposals, in_detail = look(self._finder, pixels, changed.cells | whole, known, thorough)
        if thorough:
            self._thorough_due = time + THOROUGH_EVERY
        elif not in_detail:
            self._thorough_due = min(self._thorough_due, time + HASTY_FOR)
        owners, going = _assign(known, proposals), []
        for number, sighting in enumerate(_sightings(time, pixels, proposals)):
            piece = _Piece(sighting.frame)
            if (owner := owners.get(number)) is not None:
                piece = self._pieces[owner].continued(sighting)
                piece.speed = np.subtract((sighting.frame.x, sighting.frame.y), places[owner])
            piece.add(sighting, pixels)
            going.append(piece)
        ended, self._pieces = [piece for piece in self._pieces if piece not in going], going
        return [track for track in map(self._confirmed, ended) if track]

    def finish(self) -> list[Track]:
        return [track for track in map(self._confirmed, self._pieces) if track]

    def _carried(self, piece: _Piece, changed: Change) -> Floats:
        """Where the camera's movement alone takes it. It is expected further on, at its speed."""
        place: Floats = transform(np.array([piece.expected.x, piece.expected.y]), changed.motion)
        x, y = (place + piece.speed).tolist()
        piece.expected = replace(piece.expected, x=x, y=y)
        return place

    def _confirmed(self, piece: _Piece) -> Track | None:
        for sighting, pixels in piece.best:
            face = self._finder.confirm(pixels, sighting.frame, sighting.score)
            if not face or sighting.is_anothers(CropFrame.of(face.camera)):
                continue
            if view := self._describe(pixels, face, sighting.time, bool(sighting.others)):
                times = np.array([each.time for each in piece.sightings])
                boxes = np.array([box_of(each.frame) for each in piece.sightings], np.float32)
                return Track(times, boxes, (replace(view, overlapped=sighting.overlapped),))
        return None


def box_of(frame: CropFrame) -> tuple[float, float, float, float]:
    width = 0.8 * frame.height
    return frame.x - width / 2, frame.y - frame.height / 2, width, frame.height


def _sightings(time: float, pixels: Pixels, proposals: list[Proposal]) -> Iterator[_Sighting]:
    for frame, score in proposals:
        overlapped = any(
            other is not frame and _apart(frame, other) < _TOUCHING and other_score > 0.6
            for other, other_score in proposals
        )
        patches = [_patch(pixels, frame, zoom) for zoom in _ZOOMS]
        others = [other for other, _ in proposals if other is not frame]
        yield _Sighting(time, frame, score, patches, overlapped, others)


def _patch(pixels: Pixels, frame: CropFrame, zoom: float) -> Floats:
    """The middle of the face, small, and without its light and shade."""
    side = _PATCH + 2 * _SLIP
    to_photo = frame.centred(np.eye(2) * 0.75 * zoom * frame.height / _PATCH, side)
    grey = cv2.cvtColor(crop(pixels, to_photo, side, side), cv2.COLOR_RGB2GRAY)
    fine, coarse = (cv2.GaussianBlur(grey.astype(np.float32), (0, 0), s) for s in (0.9, 1.5))
    return np.asarray(fine - coarse)


def _alike(one: _Sighting, other: _Sighting) -> float:
    inner = one.patches[0][_SLIP:-_SLIP, _SLIP:-_SLIP]
    planes = (cv2.matchTemplate(each, inner, cv2.TM_CCOEFF_NORMED) for each in other.patches)
    return max(float(plane.max()) for plane in planes)


def _assign(known: list[CropFrame], proposals: list[Proposal]) -> dict[int, int]:
    """For a proposal's place, that of the known face which it continues. The nearest go first."""
    pairs = sorted(
        (_apart(old, new) + abs(np.log(old.height / new.height)), number, owner)
        for number, (new, _) in enumerate(proposals)
        for owner, old in enumerate(known)
        if _apart(old, new) < _REACH and 0.6 < old.height / new.height < 1 / 0.6
    )
    owners: dict[int, int] = {}
    for _, number, owner in pairs:
        if number not in owners and owner not in owners.values():
            owners[number] = owner
    return owners


def _apart(one: CropFrame, other: CropFrame) -> float:
    """In face heights."""
    distance: float = ((one.x - other.x) ** 2 + (one.y - other.y) ** 2) ** 0.5
    return 2 * distance / (one.height + other.height)
