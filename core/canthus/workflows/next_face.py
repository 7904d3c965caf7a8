"""Going on through a video to the next face."""

from canthus.engine import Engine
from canthus.face.face import Face
from canthus.media.playback import Playback
from canthus.progress import Progress, Workflow
from canthus.triaging.scanning import scan_stretch
from canthus.triaging.views import worth

STRETCH = 2.0  # seconds that are looked through at once


def next_face(
    engine: Engine, playback: Playback, after: float
) -> Workflow[tuple[float, Face] | None]:
    """The time and the face of the best view in the first stretch that shows one, or None."""
    start = after + 0.001
    while start < playback.duration:
        yield Progress("Looking for a face", int(start), round(playback.duration))
        pieces = scan_stretch(playback, start, start + STRETCH, None, engine).pieces
        if views := [view for piece in pieces for view in piece.views]:
            best = max(views, key=worth)
            return best.time or 0, best.face
        start += STRETCH
    return None
