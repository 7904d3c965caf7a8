"""A candidate's PSR, and everything that the correlation inspector shows about it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.correlation.correlator import Correlator
from canthus.correlation.distributions import PairCondition, shipped_distributions
from canthus.correlation.filters import correlate
from canthus.correlation.plane import Plane
from canthus.correlation.settings import FilterSettings
from canthus.distributions import Distributions
from canthus.face.face import Face
from canthus.face.quality import CONDITIONS, assess
from canthus.face.shape import Pose
from canthus.progress import Progress, Workflow
from canthus.synthesis.model import FaceModel
from canthus.synthesis.render import MAX_PITCH, MAX_YAW, View
from canthus.synthesis.stamp import stamp
from canthus.synthesis.window import WINDOWS, Region

DEFAULTS = FilterSettings()
POSE_STEP = 15  # degrees
_COVERED = 0.75  # a face is covered when its frontal view shows a smaller share of it
_ENLARGED = 3  # times, so that the stamp on a view is legible and hides little
_STUDIO_EYE_DISTANCE, _STUDIO_YAW = 50, 20  # pixels and degrees
_STUDIO_NOTE = (
    "On sharp frontal portraits, people who merely look alike can reach a PSR of 20 or more. "
    "Photos of one person from different days can stay under that."
)

PlaneOf: TypeAlias = Callable[[Pixels, Face], Plane]
FourWay: TypeAlias = dict[tuple[Region, Literal["self", "probe"]], Plane]


@dataclass(frozen=True, eq=False)
class PsrByPose:
    """A filter from each pose of the reference alone, against the probe in its own pose."""

    yaws: Floats
    pitches: Floats
    psr: Floats  # (len(pitches), len(yaws))


@dataclass(frozen=True, eq=False)
class Inspection:
    settings: FilterSettings
    plane: Plane
    reference_view: Pixels  # the frontal views that were correlated, enlarged and stamped
    probe_view: Pixels
    by_pose: PsrByPose
    four_way: FourWay  # the paper's Table I: the reference's filter on itself, and on the probe
    distributions: Distributions | None  # None for settings that were not measured
    notes: tuple[str, ...]

    @property
    def four_way_levels(self) -> tuple[float, float]:
        """The ends of one colour scale for all four planes."""
        planes = self.four_way.values()
        return min(float(p.values.min()) for p in planes), max(p.peak for p in planes)


def psr(
    reference_pixels: Pixels, reference_face: Face, probe_pixels: Pixels, probe_face: Face
) -> float:
    return next(psr_of_each([(reference_pixels, reference_face)], probe_pixels, probe_face))


def psr_of_each(
    references: Iterable[tuple[Pixels, Face]],
    probe_pixels: Pixels,
    probe_face: Face,
    settings: FilterSettings = DEFAULTS,
) -> Iterator[float]:
    plane_of = planes_against(probe_pixels, probe_face, settings)
    for pixels, face in references:
        yield plane_of(pixels, face).psr


def planes_against(
    probe_pixels: Pixels, probe_face: Face, settings: FilterSettings = DEFAULTS
) -> PlaneOf:
    """A function from a reference to its filter's plane on this probe, which is prepared once."""
    correlator = Correlator(settings)
    probe = correlator.probe(probe_pixels, probe_face)
    return lambda pixels, face: correlate(correlator.filter(correlator.model(pixels, face)), probe)


def inspect_correlation(
    reference_pixels: Pixels,
    reference_face: Face,
    probe_pixels: Pixels,
    probe_face: Face,
    settings: FilterSettings = DEFAULTS,
) -> Workflow[Inspection]:
    photos = (reference_pixels, reference_face), (probe_pixels, probe_face)
    four_way: FourWay = {}
    for region in WINDOWS:
        yield Progress("Designing the filters")
        correlator = Correlator(replace(settings, region=region))
        designed = correlator.filter(correlator.model(*photos[0]))
        for_self, for_probe = (correlator.probe(*photo) for photo in photos)
        four_way[region, "self"] = correlate(designed, for_self)
        four_way[region, "probe"] = correlate(designed, for_probe)

    correlator = Correlator(settings)
    reference, probe = (correlator.model(*photo) for photo in photos)
    by_pose = yield from _by_pose(correlator, reference, probe, probe_face.pose)
    views = {"reference": correlator.view(reference), "probe": correlator.view(probe)}
    notes = [
        f"The {name} shows only {share:.0%} of this region. The rest takes no "
        "part, which lowers the peak."
        for name, view in views.items()
        if (share := _shown_share(view)) < _COVERED
    ]
    condition = psr_condition(photos)
    if condition == "studio":
        notes.append(_STUDIO_NOTE)
    distributions = shipped_distributions(condition) if settings == DEFAULTS else None
    plane = four_way[settings.region, "probe"]
    pictures = _picture(views["reference"]), _picture(views["probe"])
    return Inspection(settings, plane, *pictures, by_pose, four_way, distributions, tuple(notes))


def _by_pose(
    correlator: Correlator, reference: FaceModel, probe: FaceModel, pose: Pose
) -> Workflow[PsrByPose]:
    yaws, pitches = (np.arange(-end, end + 1, POSE_STEP) for end in (MAX_YAW, MAX_PITCH))
    unrolled = Pose(pose.yaw, pose.pitch)
    spectrum = correlator.spectrum(correlator.view(probe, unrolled), unrolled)
    rows = []
    for done, pitch in enumerate(pitches):
        yield Progress("Correlating each pose", done, len(pitches))
        rows.append(correlator.psr_at(reference, (Pose(yaw, pitch) for yaw in yaws), spectrum))
    return PsrByPose(yaws, pitches, np.array(rows))


def psr_condition(photos: Sequence[tuple[Pixels, Face]]) -> PairCondition:
    """Sharp frontal portraits give strangers the highest PSRs, even with the mouth covered."""
    if all(
        face.camera.scale >= _STUDIO_EYE_DISTANCE and abs(face.pose.yaw) <= _STUDIO_YAW
        for _, face in photos
    ):
        return "studio"
    return max((assess(*photo).condition for photo in photos), key=CONDITIONS.index)


def _shown_share(view: View) -> float:
    return float(view.mask.sum() / max(np.isfinite(view.depth).sum(), 1))


def _picture(view: View) -> Pixels:
    enlarged = cv2.resize(view.pixels, None, None, _ENLARGED, _ENLARGED, cv2.INTER_CUBIC)
    return stamp(np.asarray(enlarged, np.uint8))
