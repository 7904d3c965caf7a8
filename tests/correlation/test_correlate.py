from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from canthus.correlation.correlator import FILTER_POSES, Correlator
from canthus.correlation.distributions import shipped_distributions
from canthus.correlation.filters import correlate, spectrum
from canthus.correlation.generic import VIEW_WINDOWS, shipped_generic
from canthus.correlation.settings import FILTERS, Channels, FilterSettings
from canthus.distributions import Distributions
from canthus.evaluation.conditions import DEGRADATIONS
from canthus.face.face import Face
from canthus.face.quality import CONDITIONS
from canthus.progress import finish
from canthus.synthesis.render import View
from canthus.workflows.correlate import inspect_correlation, psr, psr_of_each
from canthus.workflows.demo import PEOPLE, demo_probes

LABELS = sorted(folder.name for folder in PEOPLE.iterdir())
OAK = "Demo Oak"


def first_by_psr(photo, probe):
    return LABELS[np.argmax(list(psr_of_each(map(photo, LABELS), *probe)))]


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
    assert inspection.distributions is shipped_distributions(condition)
    assert any("The probe shows only" in note for note in inspection.notes) == (
        condition != "small"
    )


def test_what_covers_a_face_takes_no_part(photo):
    pixels, face = photo("masked")
    repainted = pixels.copy()
    x, y = face.points[75].astype(int)
    repainted[y - 15 : y + 15, x - 25 : x + 25] = (255, 0, 0)
    reference = photo(*demo_probes()["masked"].subjects)
    assert psr(*reference, repainted, face) == pytest.approx(psr(*reference, pixels, face), 1e-3)


@pytest.mark.parametrize("channels", get_args(Channels))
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
    assert finish(inspect_correlation(pixels, face, pixels, misplaced)).plane.shift == (2, -3)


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
    assert inspection.distributions is shipped_distributions("turned")


@pytest.mark.parametrize("probe", ["stranger", "masked"])
def test_sharp_portraits_are_read_against_studio_pairs_with_the_default_filter(photo, probe):
    pair = *photo(OAK), *photo(probe)
    inspection = finish(inspect_correlation(*pair))
    assert inspection.distributions is shipped_distributions("studio")
    assert "look alike" in inspection.notes[-1]
    other = finish(inspect_correlation(*pair, replace(inspection.settings, region="periocular")))
    assert other.distributions is None
    assert other.plane is other.four_way["periocular", "probe"]


@pytest.mark.parametrize("condition", [*CONDITIONS, "studio"])
def test_every_condition_has_distributions_that_favour_the_same_person(condition):
    measured = shipped_distributions(condition)
    assert measured.shares_reaching(0) == pytest.approx((1, 1))
    assert measured.same @ measured.edges[1:] > measured.different @ measured.edges[1:]


def test_shares_count_a_psrs_own_bin_and_the_last_holds_all_above():
    measured = Distributions(np.arange(4), np.array([0, 0.25, 0.75]), np.array([0.5, 0.5, 0]), "")
    assert measured.shares_reaching(1.9) == (1, 0.5)
    assert measured.shares_reaching(50) == (0.75, 0)


def test_the_shipped_statistics_add_no_grain_that_mace_would_find_in_every_face():
    generic = shipped_generic("face", "walsh")
    power = np.abs(spectrum(generic.nuisance.reshape(-1, *generic.mean.shape))) ** 2
    assert power[..., 28:36, -4:].mean() < 2e-3 * power.mean()
