from dataclasses import replace

import cv2
import numpy as np
import pytest

from canthus.face import landmarks
from canthus.face.quality import assess
from canthus.media.photo import read_photo
from canthus.workflows.demo import PEOPLE


@pytest.fixture(scope="module")
def portrait(engine):
    pixels = read_photo(PEOPLE / "Demo Elm/neutral.jpg").pixels
    return pixels, engine.finder.find(pixels)[0]


def enlarged(portrait, distance, method):
    pixels, face = portrait
    scale = distance / face.eye_distance
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return assess(cv2.resize(small, pixels.shape[1::-1], interpolation=method), face)


def test_a_good_photo_has_no_warning(portrait):
    quality = assess(*portrait)
    assert (quality.warnings, quality.detail) == ((), quality.eye_distance)
    facts = dict(quality.facts)
    assert [facts[name] for name in ("Sharpness", "Exposure", "Covered")] == [
        "Sharp",
        "Good",
        "Nothing",
    ]


@pytest.mark.parametrize("method", [cv2.INTER_NEAREST_EXACT, cv2.INTER_LINEAR, cv2.INTER_LANCZOS4])
def test_enlarging_adds_no_detail(portrait, method):
    small = enlarged(portrait, 15, method)
    assert (small.condition, small.unsuitable) == ("small", None)
    assert small.detail == pytest.approx(15, rel=0.35)
    assert "Enlarging adds none" in enlarged(portrait, 6, method).unsuitable


@pytest.mark.parametrize(
    ("gain", "offset", "word"),
    [(0.14, 0, "dark"), (3.5, 0, "washed out"), (0.1, 110, "flat"), (0.35, 0, "good")],
)
def test_exposure_is_named(portrait, gain, offset, word):
    pixels, face = portrait
    assert (
        assess(np.clip(pixels * float(gain) + offset, 0, 255).astype(np.uint8), face).exposure
        == word
    )


def test_compression_is_seen_even_after_a_crop(portrait):
    pixels, face = portrait
    blocky = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 10])[1], 1)
    quality = assess(blocky[3:, 5:].copy(), replace(face, points=face.points - (5, 3)))
    assert quality.compression == "heavy"


def test_a_blank_or_wholly_covered_face_is_unsuitable(portrait):
    pixels, face = portrait
    assert "Nothing can be seen" in assess(np.full_like(pixels, 90), face).unsuitable
    hidden = replace(face, visible=np.zeros(landmarks.COUNT, bool))
    assert "covered" in assess(pixels, hidden).unsuitable
