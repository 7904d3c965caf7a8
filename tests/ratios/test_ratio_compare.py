import copy
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest

from canthus.errors import CanthusError, InputError
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.evaluation.handicaps import HANDICAPS
from canthus.face.quality import assess
from canthus.matchers import calibration_store
from canthus.matchers.pairs import COPIES, UNSUITABLE
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.ratios.conditions import face_conditions
from canthus.ratios.curve import Curve
from canthus.ratios.ratio import find_fit
from canthus.ratios.scale import SCALE
from canthus.workflows import compare as workflow
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.cli.main import main

ALDER, BEECH = (PEOPLE / name / "neutral.jpg" for name in ("Demo Alder", "Demo Beech"))
SMILING = SECOND / "Demo Alder" / "smiling.jpg"
CLEAN = "clean against clean"


@pytest.fixture
def lab(engine, tmp_path, monkeypatch):
    """The engine, with a models folder of its own that the commands use too."""
    monkeypatch.setenv("CANTHUS_MODELS", str(tmp_path / "models"))
    own = copy.copy(engine)
    own.models = tmp_path / "models"
    return own


@pytest.fixture
def compare(lab):
    def compare(*photos, matcher="fused"):
        faces = [(pixels, lab.finder.find(pixels)[0]) for pixels in map(pixels_of, photos)]
        return finish(workflow.compare(lab, *faces, matcher))

    return compare


@pytest.fixture
def degraded(engine):
    def degraded(path, condition):
        pixels = pixels_of(path)
        face = engine.finder.find(pixels)[0]
        return DEGRADATIONS[condition](pixels, face, np.random.default_rng(0))

    return degraded


@pytest.fixture
def fit(engine):
    version = engine.matcher("fused").version
    return replace(
        find_fit(version, CLEAN, [calibration_store.shipped()])[1], curve=Curve(1, -4, -1, 1.5)
    )


def pixels_of(photo):
    return photo if isinstance(photo, np.ndarray) else read_photo(photo).pixels


def test_one_person_and_two_get_opposite_ratios_in_either_order(compare):
    same, different = compare(SMILING, ALDER), compare(SMILING, BEECH)
    assert same.ratio.log10_lr == same.ratio.fit.curve.highest and same.ratio.bounded
    assert same.ratio.verbal == "Strong support for one person"
    assert different.ratio.log10_lr < -1
    assert compare(BEECH, SMILING).ratio.log10_lr == pytest.approx(different.ratio.log10_lr)
    mates, strangers = same.scores.shares_reaching(different.score)
    assert mates > 0.99 and strangers > 0.01


@pytest.mark.parametrize(
    ("condition", "name"), [("masked", "masked"), ("eyes", "eyes-only"), ("small", "small")]
)
def test_a_poor_photo_gets_its_own_fit_and_two_get_none(compare, degraded, condition, name):
    poor = degraded(SMILING, condition)
    ratio = compare(ALDER, poor).ratio
    assert ratio.fit.conditions == f"{name} against clean" and ratio.log10_lr > 1
    both = compare(poor, degraded(BEECH, condition))
    assert both.ratio is both.scores is None and f"{name} against {name}" in both.notes[0]


@pytest.mark.parametrize("handicap", ["squashed", "dithered", "noisy", "drawn", "photocopied"])
def test_strangers_who_share_a_handicap_get_no_ratio(lab, handicap):
    sides = []
    for pixels in map(pixels_of, (ALDER, BEECH)):
        face = lab.finder.find(pixels)[0]
        poor = HANDICAPS[handicap](pixels, face, np.random.default_rng(0))
        scale = np.array(poor.shape[1::-1]) / pixels.shape[1::-1]
        sides.append((poor, replace(face, points=face.points * scale)))
    comparison = finish(workflow.compare(lab, *sides))
    assert comparison.ratio is None and comparison.notes


def test_every_handicap_counts(engine):
    pixels = pixels_of(ALDER)
    clean = assess(pixels, engine.finder.find(pixels)[0])
    for changes, words in (
        ({}, "clean"),
        ({"condition": "masked", "detail": 14}, "masked, small"),
        ({"pose": replace(clean.pose, yaw=-50)}, "turned"),
        ({"pose": replace(clean.pose, pitch=-35)}, "turned"),
        ({"pose": replace(clean.pose, yaw=70)}, "profile"),
        ({"causes": ("blur", "child"), "detail": 14}, "blurred, young"),
        ({"recognisable": "poor"}, "poor"),
        ({"covered": ("left eye", "right eye")}, "eyes-hidden"),
        ({"exposure": "dark"}, "badly exposed"),
    ):
        assert face_conditions(replace(clean, **changes)) == words


def test_spartans_has_no_shipped_ratio(compare):
    comparison = compare(SMILING, ALDER, matcher="spartans")
    assert comparison.ratio is None and "No calibration fits “Spartans”" in comparison.notes[0]


def test_a_photo_and_its_copies_get_no_ratio(compare):
    pixels = pixels_of(ALDER)
    resaved = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 1)
    scaled = cv2.resize(pixels, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    for other in (pixels, resaved, scaled, pixels[9:, :12:-1].copy()):
        comparison = compare(pixels, other)
        assert (comparison.ratio, comparison.notes) == (None, (COPIES,))


def test_an_overridden_photo_gets_a_score_and_no_ratio(canthus, tmp_path):
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((200, 200, 3), 90, np.uint8))
    words = "--eyes", "70,80,130,80", "--override", "the only frame"
    status, [row] = canthus("compare", tmp_path / "blank.png", ALDER, *words)
    assert (status, row["log10_lr"], row["notes"]) == (0, None, [UNSUITABLE])
    assert row["score"] is not None


def test_the_table_prints_the_ratio_its_calibration_and_the_scale(canthus, capsys):
    _, [row] = canthus("compare", SMILING, ALDER)
    assert main(["compare", str(SMILING), str(ALDER)]) == 0
    printed = capsys.readouterr().out
    assert f"{row['log10_lr']:.3f}" in printed.splitlines()[1]
    assert all(text in printed for text in (row["calibration"], "FairFace", *sum(SCALE, ())))


def test_the_latest_adopted_fit_is_used_where_it_applies(lab, compare, degraded, fit):
    calibration_store.adopt(lab.models, "First", "Staff", [fit])
    calibration_store.adopt(lab.models, "../Second <b>", "Staff", [fit])
    ratio = compare(SMILING, ALDER).ratio
    assert (ratio.calibration.name, ratio.log10_lr) == ("../Second <b>", 1.5)
    general = compare(degraded(SMILING, "masked"), ALDER).ratio.calibration
    assert general.name == calibration_store.shipped().name
    calibration_store.withdraw(lab.models, "../second <B>")
    assert compare(SMILING, ALDER).ratio.calibration.name == "First"
    assert len(list((lab.models / calibration_store.SUBFOLDER).iterdir())) == 2


def test_a_fit_for_other_models_is_passed_over_and_named(lab, compare, fit):
    calibration_store.adopt(lab.models, "Old", "Staff", [replace(fit, version=fit.version + "0")])
    comparison = compare(SMILING, ALDER)
    assert comparison.ratio.calibration.name == calibration_store.shipped().name
    assert "Old was made for another version of fused:deep" in comparison.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"highest": 1.5', '"highest": 9.5', "changed"),
        ('"format": 1', '"format": 2', "newer"),
        ("}}", "", "damaged"),
    ],
)
def test_a_spoilt_file_is_not_used(lab, fit, canthus, old, new, cause):
    calibration_store.adopt(lab.models, "Ours", "Staff", [fit])
    [file] = (lab.models / calibration_store.SUBFOLDER).iterdir()
    file.write_text(file.read_text().replace(old, new))
    held = calibration_store.read_calibrations(lab.models)
    assert held.calibrations == (calibration_store.shipped(),) and cause in held.problems[0]
    assert canthus("calibrations")[0] == 1


def test_a_name_is_never_missing_or_used_twice(lab, fit):
    calibration_store.adopt(lab.models, "Ours", "Staff", [fit])
    for name in ("", "a\nb", "x" * 61, " OURS ", calibration_store.shipped().name):
        with pytest.raises(InputError, match="name"):
            calibration_store.adopt(lab.models, name, "Staff", [fit])
    with pytest.raises(InputError, match="No adopted"):
        calibration_store.withdraw(lab.models, calibration_store.shipped().name)
    calibration_store.withdraw(lab.models, "Ours")
    with pytest.raises(InputError, match="name"):
        calibration_store.adopt(lab.models, "Ours", "Others", [fit])


def test_a_folder_that_cannot_be_written_is_named(tmp_path, fit):
    (tmp_path / calibration_store.SUBFOLDER).touch()
    with pytest.raises(CanthusError, match="cannot be written"):
        calibration_store.adopt(tmp_path, "New", "Staff", [fit])


def test_evaluate_calibrates_and_adopts_and_compare_follows(lab, canthus, tmp_path):
    people, out = tmp_path / "people", tmp_path / "out"
    for person in sorted(PEOPLE.iterdir())[:21]:
        shutil.copytree(person, people / person.name)
        shutil.copytree(SECOND / person.name, people / person.name, dirs_exist_ok=True)
    (people / "Demo Alder" / "again.jpg").write_bytes(ALDER.read_bytes() + b" ")
    run = "evaluate", people, "--matcher", "fused", "--adopt", "Ours"
    assert canthus(*run) == (1, [])  # who is in the photos?
    status, [row] = canthus(*run, "--population", "Composites", "--out", out)
    [ratios] = row["ratios"]
    assert status == 0 and ratios["cllr"] == pytest.approx(row["cllr"], abs=1e-4)
    assert (
        ratios["cllr_min"] <= ratios["cllr"] < 0.3
        and ratios["in_use"] == calibration_store.shipped().name
    )
    assert (out / "tippett-fused-clean-against-clean-left-out.png").exists()
    assert (
        sum(calibration_store.read_calibrations(lab.models).calibrations[0].fits[0].same)
        == row["same_pairs"] - 1
    )

    _, [compared] = canthus("compare", SMILING, ALDER)
    assert compared["calibration"] == "Ours" and 1 < compared["log10_lr"] < np.log10(21.01)
    _, listed = canthus("calibrations", "--withdraw", "Ours")
    assert {each["calibration"] for each in listed} == {calibration_store.shipped().name}
