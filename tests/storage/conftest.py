import pytest

from canthus.gallery.adding import add_photos
from canthus.gallery.gallery import Gallery
from canthus.storage import keys
from synthetic_gallery import made_up


@pytest.fixture(autouse=True)
def quick_keys(monkeypatch):
    """A file states its own cost of derivation, so a low one changes nothing else."""
    monkeypatch.setattr(keys, "MEMORY", 64)


@pytest.fixture
def plain(tmp_path):
    (tmp_path / "lab").mkdir()
    with Gallery.create(tmp_path / "lab" / "lab.h5") as gallery:
        add_photos(gallery, [made_up("Annabel Example", Town="Harrogate"), made_up("Bob")])
        yield gallery


@pytest.fixture
def protected(tmp_path):
    """Ann's passphrase opens it."""
    (tmp_path / "safe").mkdir()
    ann = keys.Protection.new("Ann's passphrase", "Ann")
    with Gallery.create(tmp_path / "safe" / "safe.h5", ann) as gallery:
        add_photos(gallery, [made_up("Annabel Example", Town="Harrogate"), made_up("Bob")])
        yield gallery


@pytest.fixture
def passphrase_file(tmp_path, monkeypatch):
    def write(content):
        file = tmp_path / "passphrase.txt"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        monkeypatch.setenv("CANTHUS_PASSPHRASE_FILE", str(file))

    return write
