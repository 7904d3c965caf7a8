import io

import pytest
from PIL import Image
from pypdf import PdfReader

from canthus.casework.laboratory import Laboratory, read_laboratory, save_laboratory
from canthus.errors import CanthusError
from canthus.progress import finish
from canthus_app.report import flow
from canthus_app.report.pdf import Document, write_pdf


@pytest.fixture(autouse=True)
def unset_afterwards():
    yield
    save_laboratory(Laboratory())


def test_every_page_has_the_name_and_the_logo(canthus, qapp, tmp_path):
    Image.new("RGBA", (3000, 1000), (200, 0, 0, 0)).save(tmp_path / "logo.png")
    canthus("laboratory", "--name", "<b>North</b> & Co", "--logo", tmp_path / "logo.png")
    (tmp_path / "logo.png").unlink()
    _, [row] = canthus("laboratory", "--address", "1 Quay\nPort")
    assert row == {"name": "<b>North</b> & Co", "logo": True, "address": "1 Quay, Port"}
    logo = Image.open(io.BytesIO(read_laboratory().logo))
    assert logo.size == (1200, 400) and logo.getpixel((0, 0))[3] == 0
    strips = [*flow.paragraph("One"), *flow.section("Two", room=1)]
    finish(write_pdf(Document("Title", strips, "x" * 500, "Caution"), tmp_path / "a.pdf"))
    pages = PdfReader(tmp_path / "a.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    assert [len(page.images) for page in pages] == [1, 1] and "1 Quay, Port" in texts[0]
    assert all("<b>North</b> & Co" in text and "x…" in text for text in texts)
    assert canthus("laboratory", "--no-logo")[1] == [row | {"logo": False}]


@pytest.mark.parametrize("content", [b"", b"<svg/>", "cut short"])
def test_a_file_that_is_no_logo_changes_nothing(canthus, tmp_path, content):
    Image.effect_noise((64, 64), 50).save(logo := tmp_path / "logo.png")
    logo.write_bytes(logo.read_bytes()[:500] if content == "cut short" else content)
    assert canthus("laboratory", "--name", "North", "--logo", logo) == (1, [])
    assert read_laboratory() == Laboratory()


def test_a_long_name_is_refused():
    with pytest.raises(CanthusError, match="up to 120"):
        save_laboratory(Laboratory("n" * 121))
