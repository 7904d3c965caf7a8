"""Everything that a gallery keeps about a chosen face."""

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality, assess
from canthus.gallery.records import Analysis
from canthus.gallery.thumbnail import make_thumbnail


def analyse(engine: Engine, pixels: Pixels, face: Face, quality: Quality | None = None) -> Analysis:
    """`quality` saves assessing the face again where the caller has."""
    score = (quality or assess(pixels, face)).score
    return Analysis(face, score, engine.templates(pixels, face), make_thumbnail(pixels, face))
