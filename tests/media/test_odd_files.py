"""One portrait in the forms that reach an analyst's desk."""

import json

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE
from canthus_app.cli.main import main

# How a camera that writes each orientation tag stores the upright picture's rows and columns.
STORED = {
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a[::-1, ::-1].swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}
COLOUR = [
    *(f"orientation-{tag}.jpg" for tag in STORED),
    *(f"plain.{s}" for s in ("png", "bmp", "gif", "tif", "webp", "jp2", "heic", "avif", "ppm")),
    *("cmyk.jpg", "alpha.png", "really-png.jpg", "PROGRESSIVE.JPEG", "Zoë 김 (1) #2.jpg"),
]
GREY = ["grey.pgm", "grey-16.png", "grey-12-in-16.tif"]
MOVED = ["sideways.jpg", "tilted.jpg", "huge-face.jpg", "small-in-scene.jpg"]
REFUSED = {
    "empty.jpg": ("rejected", "unreadable", "empty"),
    "error-page.jpg": ("rejected", "unreadable", "web page"),
    "cut.jpg": ("rejected", "unreadable", "cut short"),
    "wall.jpg": ("review", "no_face", "no face"),
    "pair.jpg": ("review", "several_faces", "faces"),
}


@pytest.fixture(scope="module")
def odd(portrait, tmp_path_factory):
    folder = tmp_path_factory.mktemp("odd")
    for tag, store in STORED.items():
        exif = Image.Exif()
        exif[ExifTags.Base.Orientation] = tag
        stored = Image.fromarray(store(np.asarray(portrait)))
        stored.save(folder / f"orientation-{tag}.jpg", exif=exif, quality=95)
    for name in ("png", "bmp", "gif", "tif", "webp", "jp2", "ppm"):
        portrait.save(folder / f"plain.{name}")
    portrait.save(folder / "plain.avif", speed=10)
    pillow_heif.from_pillow(portrait).save(
        folder / "plain.heic", enc_params={"preset": "ultrafast"}
    )
    portrait.convert("CMYK").save(folder / "cmyk.jpg", quality=95)
    portrait.convert("RGBA").save(folder / "alpha.png")
    portrait.save(folder / "really-png.jpg", "PNG")
    portrait.save(folder / "PROGRESSIVE.JPEG", progressive=True)
    portrait.save(folder / "Zoë 김 (1) #2.jpg")

    grey = portrait.convert("L")
    grey.save(folder / "grey.pgm")
    for name, white in (("grey-16.png", 65535), ("grey-12-in-16.tif", 4095)):
        Image.fromarray((np.asarray(grey) / 255 * white).astype(np.uint16)).save(folder / name)

    portrait.rotate(90, expand=True).save(folder / "sideways.jpg")
    portrait.rotate(35, expand=True, fillcolor="grey").save(folder / "tilted.jpg")
    ImageOps.scale(portrait, 10, Image.Resampling.BILINEAR).save(folder / "huge-face.jpg")
    scene = Image.new("RGB", (4000, 3000), "grey")
    scene.paste(ImageOps.contain(portrait, (260, 400)), (3100, 400))
    scene.save(folder / "small-in-scene.jpg", quality=92)

    (folder / "empty.jpg").touch()
    (folder / "error-page.jpg").write_text("<!DOCTYPE html><title>404</title>")
    (folder / "cut.jpg").write_bytes((folder / "orientation-2.jpg").read_bytes()[:2000])
    Image.new("RGB", (640, 480), "beige").save(folder / "wall.jpg")
    Image.fromarray(np.hstack([portrait, ImageOps.mirror(portrait)])).save(folder / "pair.jpg")
    return folder


@pytest.mark.parametrize("name", COLOUR + GREY)
def test_each_form_gives_the_upright_portrait(odd, portrait, name):
    expected = portrait.convert("L").convert("RGB") if name in GREY else portrait
    photo = read_photo(odd / name)
    assert photo.pixels.dtype == np.uint8
    assert np.abs(photo.pixels - np.asarray(expected, float)).mean() < 3
    assert photo.data == (odd / name).read_bytes()


def rows(capsys, *words):
    capsys.readouterr()
    status = main([*map(str, words), "--json"])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_each_form_gives_the_same_first_candidate_among_refused_files(odd, tmp_path, capsys):
    assert rows(capsys, "enroll", tmp_path / "g.h5", PEOPLE)[0] == 0
    names = sorted([*COLOUR, *GREY, *MOVED, *REFUSED])
    status, found = rows(capsys, "search", tmp_path / "g.h5", *(odd / name for name in names))
    assert status == 1
    for name, row in zip(names, found, strict=True):
        if name in REFUSED:
            assert (row["status"], row["candidates"]) == (REFUSED[name][1], [])
            assert REFUSED[name][2] in row["message"].lower()
        else:
            assert [c["subject"] for c in row["candidates"][:1]] == ["Demo Alder"], name


def test_enrolment_refuses_by_name_and_cause_and_goes_on(odd, tmp_path, capsys):
    paths = [odd / name for name in (*REFUSED, "plain.png")]
    status, (*refused, last) = rows(capsys, "enroll", tmp_path / "g.h5", *paths)
    assert (status, last["status"]) == (1, "enrolled")
    for (name, (expected, _, cause)), row in zip(REFUSED.items(), refused, strict=True):
        assert row["status"] == expected
        assert name in row["message"] and cause in row["message"].lower()
