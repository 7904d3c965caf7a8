"""Everything that a gallery keeps about a chosen face."""

from collections.abc import Sequence

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.face.quality import Quality
from canthus.gallery.records import Analysis
from canthus.gallery.thumbnail import make_thumbnail
from canthus.matchers import traits


def analyse(engine: Engine, pixels: Pixels, face: Face) -> Analysis:
    return analyse_all(engine, [(pixels, face)])[0][0]


def analyse_all(
    engine: Engine, faces: Sequence[tuple[Pixels, Face]]
) -> list[tuple[Analysis, Quality]]:
    """Each step is taken for every face before the next, while its model is in the cache."""
    others = (each for name, each in engine.describers.items() if name != traits.NAME)
    templates = {describer.kind: describer.describe_all(faces) for describer in others}
    judged = [traits.quality_and_traits(*each) for each in faces]
    templates[engine.named_kinds[traits.NAME]] = [template for _, template in judged]
    by_face = (dict(zip(templates, row)) for row in zip(*templates.values()))
    return [
        (Analysis(face, quality.score, own, make_thumbnail(pixels, face)), quality)
        for (pixels, face), (quality, _), own in zip(faces, judged, by_face)
    ]
