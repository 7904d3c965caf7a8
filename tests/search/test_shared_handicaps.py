"""Strangers whose photos are spoilt in one way must not be taken for one person."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from canthus.casework.case import Case
from canthus.casework.records import Marking
from canthus.evaluation.handicaps import HANDICAPS
from canthus.gallery.adding import add_photos
from canthus.gallery.records import Claim, NewPhoto, Origin
from canthus.matchers import error_rates
from canthus.matchers.allowance import Unmeasured
from canthus.media.photo import decode_photo, read_photo
from canthus.progress import finish
from canthus.workflows.analysis import analyse
from canthus.workflows.case_search import record_search
from canthus.workflows.case_verify import verify
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.duplicates import find_duplicates
from canthus.workflows.search import SearchSettings, search

ANYWAY = SearchSettings(top=40, override="A test")


def png(pixels):
    return cv2.imencode(".png", pixels[..., ::-1])[1].tobytes()


@pytest.fixture(scope="module")
def spoil(engine):
    faces = {}

    def spoil(path, handicap):
        pixels = read_photo(path).pixels
        face = faces.get(path) or faces.setdefault(path, engine.finder.find(pixels)[0])
        poor = HANDICAPS[handicap](pixels, face, np.random.default_rng(0))
        scale = np.array(poor.shape[1::-1]) / pixels.shape[1::-1]
        return poor, replace(face, points=face.points * scale)

    return spoil


def enrol_spoilt(engine, gallery, spoil, handicap, names):
    for name in names:
        pixels, face = spoil(PEOPLE / f"Demo {name}/neutral.jpg", handicap)
        found = analyse(engine, pixels, face)
        add_photos(gallery, [NewPhoto(Claim(f"Spoilt {name}"), png(pixels), Origin(name), found)])


@pytest.mark.parametrize("handicap", ["noisy", "dithered", "drawn", "negative", "face_painted"])
def test_a_shared_handicap_raises_no_stranger(engine, gallery, spoil, handicap):
    enrol_spoilt(engine, gallery, spoil, handicap, ["Elm", "Yew", "Pine"])
    probe = spoil(SECOND / "Demo Oak/smiling.jpg", handicap)
    for matcher in ("fused", "deep"):
        result = finish(search(engine, gallery, *probe, replace(ANYWAY, matcher=matcher)))
        assert {each.subject for each in result.candidates if each.above_threshold} <= {"Demo Oak"}
        assert len(result.candidates) == 33 and result.basis.error_rates == error_rates.NONE


def test_an_unmeasured_pair_is_ranked_with_its_reason_and_the_case_verifies(
    engine, gallery, spoil, tmp_path
):
    enrol_spoilt(engine, gallery, spoil, "drawn", ["Oak"])
    pixels, face = spoil(SECOND / "Demo Oak/smiling.jpg", "drawn")
    result = finish(search(engine, gallery, pixels, face, SearchSettings(top=2)))
    (drawing,) = (each for each in result.candidates if each.subject == "Spoilt Oak")
    assert drawing.score > result.threshold and not drawing.above_threshold
    assert (drawing.withheld, drawing.stranger_rate) == (Unmeasured.DRAWINGS.reason, None)
    with Case.create(tmp_path / "a.case") as case:
        probe = case.add_probe(decode_photo(png(pixels), "drawing.png"))
        kept = record_search(engine, case, [(probe.number, Marking(face))], result)
    assert kept.candidates[drawing.rank - 1].withheld == drawing.withheld
    assert finish(verify(engine, case.path)).verdict == "Verified."


def test_a_pair_with_no_verdict_does_not_push_the_candidate_off_a_short_list(
    engine, gallery, spoil
):
    enrol_spoilt(engine, gallery, spoil, "drawn", ["Oak"])
    probe = spoil(PEOPLE / "Demo Oak/neutral.jpg", "drawn")
    result = finish(search(engine, gallery, *probe, SearchSettings("deep", top=1)))
    rows = [(each.subject, each.above_threshold) for each in result.candidates]
    assert (result.status, rows) == ("candidates", [("Spoilt Oak", False), ("Demo Oak", True)])


def test_a_shared_handicap_makes_no_duplicate(engine, gallery, spoil):
    enrol_spoilt(engine, gallery, spoil, "negative", ["Elm", "Yew", "Pine"])
    pairs = finish(find_duplicates(engine, gallery))
    assert all(pair.first.subject.split()[1] == pair.second.subject.split()[1] for pair in pairs)
