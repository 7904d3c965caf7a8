import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage

from canthus_app.widgets.pictures import read_image

APP = Path(__file__).parents[2] / "app"


def saved(mode, kind):
    noise = np.random.default_rng(1).integers(0, 256, (13, 21, 4), np.uint8)
    Image.fromarray(noise).convert(mode).save(file := io.BytesIO(), kind)
    return file.getvalue()


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("RGB", "PNG"), ("RGBA", "PNG")])
def test_a_stored_picture_keeps_its_colours_and_transparency(qapp, mode, kind):
    data = saved(mode, kind)
    assert read_image(data).size().toTuple() == (21, 13)
    assert read_image(data) == QImage.fromData(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_an_absent_or_damaged_picture_is_a_null_image(kind):
    data = saved("RGB", kind)
    for damaged in (b"", b"not a picture", data[:20], data[: len(data) // 2]):
        assert read_image(damaged).isNull()


def test_the_window_never_uses_the_image_readers_that_can_hang_it():
    sources = {file.name: file.read_text("utf-8") for file in APP.rglob("*.py")}
    readers = re.compile(r"fromData|loadFromData|QImageReader")
    assert "pictures.py" in sources
    assert [name for name, text in sources.items() if readers.search(text)] == []
