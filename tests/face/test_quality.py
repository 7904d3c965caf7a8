from dataclasses import replace

import cv2
import numpy as np
import pytest

from canthus.evaluation.handicaps import HANDICAPS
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
    # The gauge reads about 4 for anything smaller, which is also where a face becomes too poor.
    assert enlarged(portrait, 2.5, method).recognisable in ("poor", "too poor")
    assert enlarged(portrait, 1, method).unsuitable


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


@pytest.mark.parametrize(
    ("handicap", "cause", "words"),
    [
        ("noisy", "noise", "noisy"),
        ("dithered", "dither", "dots"),
        ("dark_glasses", "covered eyes", "eyes are covered"),
        ("drawn", "drawing", "drawing"),
        ("blurred_with_grain", "blur", "noisy"),
    ],
)
def test_a_known_cause_is_named_and_no_other(engine, portrait, handicap, cause, words):
    pixels = HANDICAPS[handicap](*portrait, np.random.default_rng(1))
    quality = assess(pixels, engine.finder.find(pixels)[0])
    assert cause in quality.causes and set(quality.causes) <= {cause, "noise"}
    assert any(words in warning for warning in quality.warnings) and quality.handicaps
    if cause in ("blur", "covered eyes"):
        assert (quality.sharpness == "sharp") == (cause != "blur")


@pytest.mark.parametrize(("across", "down", "aspect"), [(0.5, 1, 2), (1, 0.5, 0.5)])
def test_a_squashed_face_is_given_its_likely_aspect(engine, portrait, across, down, aspect):
    pixels = cv2.resize(portrait[0], None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    quality = assess(pixels, engine.finder.find(pixels)[0])
    assert quality.aspect == aspect and "squashed" in " ".join(quality.warnings)


def test_a_blurred_face_that_can_be_recognised_is_not_refused(portrait):
    pixels, face = portrait
    quality = assess(cv2.GaussianBlur(pixels, (0, 0), 0.085 * face.eye_distance), face)
    assert quality.unsuitable is None and quality.handicaps == ("blurred",)
    assert quality.score < assess(pixels, face).score


def test_eyes_placed_on_a_collar_are_unsuitable(engine, portrait):
    pixels, face = portrait
    placed = engine.finder.place(
        pixels, np.array([[140, len(pixels) - 50], [220, len(pixels) - 50]])
    )
    assert assess(pixels, placed).unsuitable and not assess(pixels, face).unsuitable
