import pytest

from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE, SECOND


@pytest.fixture(scope="package")
def demo(engine):
    """Twelve people's neutral photos and their smiling ones, each as pixels and face."""

    def read(folder):
        photos = [read_photo(path).pixels for path in sorted(folder.glob("*/*.jpg"))[:12]]
        return [(pixels, engine.finder.find(pixels)[0]) for pixels in photos]

    return read(PEOPLE), read(SECOND)
