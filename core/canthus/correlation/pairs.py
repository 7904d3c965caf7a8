"""The plane of one photo's filter on another photo."""

from collections.abc import Callable
from typing import TypeAlias

from canthus.arrays import Pixels
from canthus.correlation.correlator import Correlator
from canthus.correlation.filters import correlate
from canthus.correlation.map_correlator import MapCorrelator
from canthus.correlation.plane import Plane
from canthus.correlation.settings import FilterSettings
from canthus.face.face import Face

DEFAULTS = FilterSettings()
PlaneOf: TypeAlias = Callable[[Pixels, Face], Plane]


def correlator_for(settings: FilterSettings) -> Correlator | MapCorrelator:
    return MapCorrelator(settings) if settings.channels == "descriptor" else Correlator(settings)


def planes_against(
    probe_pixels: Pixels, probe_face: Face, settings: FilterSettings = DEFAULTS
) -> PlaneOf:
    """A function from a reference to its filter's plane on this probe, which is prepared once.

    Raises:
        InputError: for a profile, with channels that need a frontal view.
    """
    correlator = correlator_for(settings)
    probe = correlator.probe(probe_pixels, probe_face)
    return lambda pixels, face: correlate(correlator.reference(pixels, face), probe)
