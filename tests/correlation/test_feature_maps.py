import numpy as np
import pytest

from canthus.correlation.feature_maps import STEP
from canthus.correlation.filters import correlate, peak_parts
from canthus.correlation.map_correlator import MapCorrelator
from canthus.correlation.pairs import planes_against
from canthus.correlation.settings import FILTERS, FilterSettings
from canthus.face import descriptor
from canthus.face.face import Face
from canthus.progress import finish
from canthus.workflows.correlate import inspect_correlation

OAK, ELM = "Demo Oak", "Demo Elm"


@pytest.mark.parametrize("region", ["face", "periocular"])
@pytest.mark.parametrize("kind", FILTERS)
def test_each_filter_answers_its_own_photo_with_1_and_prefers_its_person(photo, kind, region):
    correlator = MapCorrelator(FilterSettings(kind, region=region))
    designed = correlator.reference(*photo(OAK))
    own, same, other = (
        correlate(designed, correlator.probe(*each))
        for each in (photo(OAK), photo(OAK, "smiling"), photo(ELM, "smiling"))
    )
    assert (own.shift, own.peak) == ((0, 0), pytest.approx(1, abs=1e-3))
    assert own.psr > same.psr > 2 * other.psr


@pytest.mark.parametrize("shift", [(1, 0), (0, -1), (-1, 1)])
def test_misplaced_landmarks_show_as_a_shift_and_the_parts_add_up_to_the_peak(photo, shift):
    (pixels, face), correlator = photo(OAK), MapCorrelator(FilterSettings())
    misplaced = Face(face.points - STEP * descriptor.to_photo(face)[:, :2] @ shift)
    spectra = correlator.reference(pixels, face), correlator.probe(pixels, misplaced)
    plane = correlate(*spectra)
    assert plane.shift == shift
    assert peak_parts(*spectra, shift).sum() == pytest.approx(plane.peak, abs=1e-4)


def test_the_periocular_region_sees_nothing_of_the_mouth(photo):
    pixels, face = photo(OAK)
    repainted = pixels.copy()
    repainted[int(face.points[75, 1]) - 20 :] = 0
    pairs, settings = [(pixels, face), (repainted, face)], FilterSettings(region="periocular")
    plane_of = planes_against(*photo(OAK, "smiling"), settings)
    one, other = (plane_of(*pair).psr for pair in pairs)
    assert one == other


@pytest.mark.parametrize("channels", ["descriptor", "walsh"])
@pytest.mark.parametrize("axis", [0, 1])
def test_the_regions_lie_on_the_half_that_is_the_same_person(photo, channels, axis):
    (pixels, face), (other, _) = photo(OAK), photo(ELM)
    cut, middles = int(face.points[list(range(58, 63)), 1 - axis].mean()), []
    for replaced in (np.s_[cut:], np.s_[:cut]):
        spliced = pixels.copy()
        spliced.swapaxes(0, axis)[replaced] = other.swapaxes(0, axis)[replaced]
        settings = FilterSettings(channels=channels)
        found = finish(inspect_correlation(pixels, face, spliced, face, settings)).regions
        along = [regions.parts.sum(1 - axis) for regions in found]
        middles.append([np.average(np.linspace(0, 1, len(a)), weights=a) for a in along])
    assert (np.diff(middles, axis=0) > 0.08).all()


def test_a_reference_costs_one_pass_of_the_network(photo, monkeypatch):
    plane_of, passes, real = planes_against(*photo(OAK)), [], descriptor.describe
    monkeypatch.setattr(descriptor, "describe", lambda view: passes.append(1) or real(view))
    plane_of(*photo(ELM))
    assert len(passes) == 1
