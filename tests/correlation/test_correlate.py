from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from canthus.correlation.correlator import FILTER_POSES, Correlator
from canthus.correlation.distributions import (
    UNMEASURED,
    pair_condition,
    psr_distributions,
    shipped_distributions,
)
from canthus.correlation.filters import correlate, spectrum
from canthus.correlation.generic import VIEW_WINDOWS, shipped_generic
from canthus.correlation.pairs import DEFAULTS, planes_against
from canthus.correlation.settings import FILTERS, FilterSettings, ViewChannels
from canthus.errors import InputError
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.face.face import Face
from canthus.face.quality import CONDITIONS, assess
from canthus.face.shape import Pose, mean_shape
from canthus.progress import finish
from canthus.ratios.distributions import Distributions
from canthus.synthesis.render import View
from canthus.workflows.correlate import inspect_correlation
from canthus.workflows.demo import PEOPLE, demo_probes

LABELS = sorted(folder.name for folder in PEOPLE.iterdir())
OAK = "Demo Oak"
WALSH = FilterSettings(channels="walsh")


def psr(reference_pixels, reference_face, pixels, face, settings=DEFAULTS):
    return planes_against(pixels, face, settings)(reference_pixels, reference_face).psr


def first_by_psr(photo, probe):
    plane_of = planes_against(*probe)
    return LABELS[np.argmax([plane_of(*photo(label)).psr for label in LABELS])]


@pytest.mark.parametrize("name", ["turned", "masked"])
def test_the_demo_probes_have_their_highest_psr_with_their_own_person(photo, name):
    assert (first_by_psr(photo, photo(name)),) == demo_probes()[name].subjects


@pytest.mark.parametrize("condition", DEGRADATIONS)
def test_a_poor_probe_does_too_and_is_read_against_its_like(engine, photo, condition):
    pixels, face = photo(OAK, "smiling")
    halved = pixels[::2, ::2].copy(), Face(face.points / 2)  # too coarse for a studio portrait
    pixels = DEGRADATIONS[condition](*halved, np.random.default_rng(0))
    probe = pixels, engine.finder.find(pixels)[0]
    assert first_by_psr(photo, probe) == OAK
    inspection = finish(inspect_correlation(*photo(OAK), *probe))
    assert inspection.distributions is shipped_distributions(condition, False)
    walsh = finish(inspect_correlation(*photo(OAK), *probe, WALSH))
    for each, words in ((inspection, "probe's lower face is covered"), (walsh, "probe shows only")):
        assert any(words in note for note in each.notes) == (condition != "small")
    assert (
        pair_condition(*[assess(*probe)] * 2)
        is pair_condition(assess(*probe), assess(*photo(OAK)))
        is None
    )


def test_what_covers_a_face_takes_no_part_in_walsh_channels(photo):
    pixels, face = photo("masked")
    repainted = pixels.copy()
    x, y = face.points[75].astype(int)
    repainted[y - 15 : y + 15, x - 25 : x + 25] = (255, 0, 0)
    reference = photo(*demo_probes()["masked"].subjects)
    one, other = (psr(*reference, p, face, WALSH) for p in (repainted, pixels))
    assert one == pytest.approx(other, 1e-3)


@pytest.mark.parametrize("channels", get_args(ViewChannels))
@pytest.mark.parametrize("region", VIEW_WINDOWS)
@pytest.mark.parametrize("kind", FILTERS)
def test_real_filters_meet_their_constraints_and_follow_a_shifted_view(
    photo, kind, region, channels
):
    correlator = Correlator(FilterSettings(kind, region=region, channels=channels))
    model = correlator.model(*photo(OAK))
    designed = correlator.filter(model)
    for pose in FILTER_POSES:
        values = correlate(designed, correlator.spectrum(correlator.view(model, pose))).values
        assert np.fft.ifftshift(values)[0, 0] == pytest.approx(1, abs=1e-3)
    view = correlator.view(model)
    rolled = np.roll(shipped_generic(region, channels).deviation(view), (-9, 17), (1, 2))
    assert correlate(designed, spectrum(rolled)).shift == (17, -9)
    if channels == "walsh":  # also under the mean face and the weights, which stay put
        moved = View(*(np.roll(array, (-2, 3), (0, 1)) for array in vars(view).values()))
        assert correlate(designed, correlator.spectrum(moved)).shift == (3, -2)


def test_misplaced_landmarks_show_as_a_shift(photo):
    pixels, face = photo(OAK)
    pixel = face.eye_distance / VIEW_WINDOWS["face"].eye_distance
    misplaced = Face(face.points - pixel * np.array([2, -3]))
    assert finish(inspect_correlation(pixels, face, pixels, misplaced, WALSH)).plane.shift == (
        2,
        -3,
    )


@pytest.mark.parametrize("level", [0, 128, 255])
def test_blank_photos_do_not_match_each_other(photo, level):
    blank = np.full((450, 360, 3), level, np.uint8)
    assert psr(blank, photo(OAK)[1], blank, photo("Demo Elm")[1]) < 6


def test_a_face_outside_its_photo_has_no_psr(photo):
    pixels, face = photo(OAK)
    inspection = finish(inspect_correlation(pixels, face, pixels, Face(face.points + 2000)))
    assert inspection.plane.psr == 0
    assert not inspection.by_pose.psr.any()


def test_the_inspection_agrees_with_the_list_and_finds_the_probes_pose(photo):
    reference, probe = photo(*demo_probes()["turned"].subjects), photo("turned")
    inspection = finish(inspect_correlation(*reference, *probe))
    assert inspection.plane.psr == psr(*reference, *probe)
    by_pose = inspection.by_pose
    assert abs(by_pose.yaws[by_pose.psr.max(0).argmax()] - probe[1].pose.yaw) <= 20
    for region in VIEW_WINDOWS:
        assert inspection.four_way[region, "self"].psr > inspection.four_way[region, "probe"].psr
    values = np.hstack([plane.values.ravel() for plane in inspection.four_way.values()])
    assert inspection.four_way_levels == (values.min(), values.max())
    assert inspection.distributions is shipped_distributions("turned", False)


def test_sharp_portraits_are_read_against_studio_pairs_with_the_default_filter(photo):
    pair = *photo(OAK), *photo("stranger")
    inspection = finish(inspect_correlation(*pair))
    assert inspection.distributions is shipped_distributions("studio", False)
    assert "look alike" in inspection.notes[-1]
    other = finish(inspect_correlation(*pair, replace(inspection.settings, region="periocular")))
    assert other.distributions is None
    assert other.plane is other.four_way["periocular", "probe"]


@pytest.mark.parametrize("condition", [*CONDITIONS, "profile", "studio"])
def test_every_condition_has_distributions_that_favour_the_same_person(condition):
    measured = shipped_distributions(condition)
    assert measured.shares_reaching(0) == pytest.approx((1, 1))
    assert measured.same @ measured.edges[1:] > measured.different @ measured.edges[1:]
    best = shipped_distributions(condition, True)
    assert best.different @ best.edges[1:] > 1.3 * measured.different @ measured.edges[1:]
    assert f"In {best.counts[1]} measured searches" in best.reading(0, "PSR")


def test_a_listed_person_is_read_against_best_strangers(photo):
    inspection = finish(inspect_correlation(*photo(OAK), *photo("stranger"), listed=True))
    assert inspection.distributions is shipped_distributions("studio", True)
    assert "the best stranger reached" in inspection.reading


def test_two_turned_faces_have_no_distribution(photo):
    inspection = finish(inspect_correlation(*photo("turned"), *photo("turned")))
    assert inspection.distributions is None
    assert inspection.reading == UNMEASURED in inspection.notes


def test_nor_has_a_handicap_that_was_not_measured(photo):
    pixels, face = photo(OAK, "smiling")
    faxed = np.asarray(Image.fromarray(pixels[::2, ::2]).convert("1").convert("RGB"))
    assert (
        psr_distributions(assess(*photo(OAK)), assess(faxed, Face(face.points / 2)), True) is None
    )


def test_a_profile_is_not_turned_frontal(photo):
    pixels, face = photo("turned")
    camera = replace(face.camera, rotation=Pose(70).rotation)
    profile = pixels, Face(camera.project(mean_shape()))
    inspection = finish(inspect_correlation(*profile, *photo(OAK)))
    assert inspection.by_pose.yaws.tolist() == [60]
    for pair in ((*profile, *photo(OAK)), (*photo(OAK), *profile)):
        with pytest.raises(InputError, match="profile cannot give"):
            finish(inspect_correlation(*pair, WALSH))


def test_shares_count_a_psrs_own_bin_and_the_last_holds_all_above():
    measured = Distributions(np.arange(4), np.array([0, 0.25, 0.75]), np.array([0.5, 0.5, 0]), "")
    assert measured.shares_reaching(1.9) == (1, 0.5)
    assert measured.shares_reaching(50) == (0.75, 0)


def test_the_shipped_statistics_add_no_grain_that_mace_would_find_in_every_face():
    generic = shipped_generic("face", "walsh")
    power = np.abs(spectrum(generic.nuisance.reshape(-1, *generic.mean.shape))) ** 2
    assert power[..., 28:36, -4:].mean() < 2e-3 * power.mean()
