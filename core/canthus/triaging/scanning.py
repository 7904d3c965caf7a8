"""The calls that workers run: each finds the faces of one still, or of one stretch of video."""

from contextlib import closing
from dataclasses import dataclass
from datetime import date

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.frame import CropFrame
from canthus.gallery.thumbnail import make_thumbnail
from canthus.media.original import unwrap
from canthus.media.photo import decode
from canthus.media.playback import Playback
from canthus.media.preparation import Preparation
from canthus.triaging.following import Follower, box_of
from canthus.triaging.material import LOOK_INTERVAL, FaceView, Track

REVISION = 4  # raise it when a change to the code changes what a scan finds


@dataclass(frozen=True, eq=False)
class Findings:
    pieces: tuple[Track, ...]  # each has one view
    notes: tuple[str, ...] = ()
    captured: date | None = None


def scan_still(
    data: bytes, name: str, page: int | None, aspect: float | None, engine: Engine
) -> Findings:
    photo = decode(unwrap(data, name, page), Preparation(aspect=aspect))
    faces = engine.finder.find(photo.pixels)
    views = (
        _view(engine, photo.pixels, face, None, photo.aspect, len(faces) > 1) for face in faces
    )
    tracks = (
        Track(np.empty(0), np.array([box_of(CropFrame.of(view.face.camera))], np.float32), (view,))
        for view in views
        if view
    )
    return Findings(tuple(tracks), photo.notes, photo.captured)


def scan_stretch(
    playback: Playback, start: float, end: float, aspect: float | None, engine: Engine
) -> Findings:
    """Of the frames that come on screen from `start` until just before `end`."""
    preparation, aspects = Preparation(aspect=aspect), dict[float, float]()

    def describe(pixels: Pixels, face: Face, time: float, among_others: bool) -> FaceView | None:
        return _view(engine, pixels, face, time, aspects[time], among_others)

    follower, pieces, notes = Follower(engine, describe), list[Track](), dict[str, None]()
    with closing(playback.glimpses(start, end, LOOK_INTERVAL)) as frames:
        for frame in frames:
            aspects[frame.time] = aspect or frame.recorded.aspect
            notes |= dict.fromkeys(frame.file_notes + preparation.remaining_notes(frame.recorded))
            pieces += follower.see(
                frame.time, preparation.apply(frame.recorded, playback.path.name)
            )
    return Findings((*pieces, *follower.finish()), tuple(notes))


def scan_portable(
    playback: Playback, start: float, end: float, aspect: float | None, engine: Engine
) -> Findings | None:
    """Of `Playback.portable`. None if the stretch needs more of the file than that holds."""
    assert playback.blocks
    try:
        found = scan_stretch(playback, start, end, aspect, engine)
    except Exception:
        if not playback.blocks.lacked:
            raise
    return None if playback.blocks.lacked else found


def _view(
    engine: Engine, pixels: Pixels, face: Face, time: float | None, aspect: float, among: bool
) -> FaceView | None:
    """None where the descriptor sees no face after all."""
    sample = engine.sample(pixels, face)
    if sample.quality and "no face" in sample.quality.causes:
        return None
    middle: Floats = face.points.mean(0) / (max(aspect, 1), max(1 / aspect, 1))
    x, y = middle.clip(0).round().astype(int).tolist()
    return FaceView(time, face, sample, make_thumbnail(pixels, face), (x, y) if among else None)
