from functools import cache

import pytest

from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE, SECOND, demo_probes


@pytest.fixture(scope="session")
def photo(engine):
    """The pixels and face of a demo probe, or of a person's "neutral" or "smiling" photo."""

    @cache
    def load(name, expression="neutral"):
        folder = PEOPLE if expression == "neutral" else SECOND
        probe = demo_probes().get(name)
        pixels = read_photo(probe.path if probe else folder / name / f"{expression}.jpg").pixels
        return pixels, engine.finder.find(pixels)[0]

    return load
