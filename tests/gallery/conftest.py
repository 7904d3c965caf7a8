import pytest

from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from synthetic_gallery import made_up


@pytest.fixture
def gallery(tmp_path):
    """Ann has two photos; Bob and Cy have one each."""
    (tmp_path / "lab").mkdir()
    with Gallery.create(tmp_path / "lab" / "gallery.h5") as gallery:
        add_photos(
            gallery,
            [
                made_up("Ann", 0, Town="Leeds", Case="9"),
                made_up("Ann", 1),
                made_up("Bob", Town="York", Case="10"),
                made_up("Cy", Town="leeds"),
            ],
        )
        yield gallery


@pytest.fixture
def who(gallery):
    def who(label):
        (subject,) = gallery.find(label)
        return subject

    return who
