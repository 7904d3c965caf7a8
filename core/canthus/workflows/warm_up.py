"""Networks and compiled loops load on first use. An analyst's first probe should not wait."""

from canthus.engine import Engine
from canthus.media.photo import read_photo
from canthus.progress import Progress, Workflow
from canthus.workflows.demo import demo_probes


def warm_up(engine: Engine) -> Workflow[None]:
    yield Progress("Finding faces")
    pixels = read_photo(demo_probes()["masked"].path).pixels
    for face in engine.finder.find(pixels):
        yield Progress("Describing the face")
        engine.templates(pixels, face)
