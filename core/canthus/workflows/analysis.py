"""Everything that a gallery keeps about a chosen face."""

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality, assess
from canthus.gallery.records import Analysis
from canthus.gallery.thumbnail import make_thumbnail
from canthus.progress import Progress, Workflow


def analyse(
    engine: Engine, pixels: Pixels, face: Face, quality: Quality | None = None
) -> Workflow[Analysis]:
    """`quality` saves assessing the face again where the caller has."""
    score, templates = (quality or assess(pixels, face)).score, {}
    for describer in engine.describers.values():
        yield Progress("Describing the face")
        templates[describer.kind] = describer.describe(pixels, face)
    yield Progress("Making the thumbnail")
    return Analysis(face, score, templates, make_thumbnail(pixels, face))
