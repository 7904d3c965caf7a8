"""Everything that the correlation inspector shows about a pair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.correlation.correlator import Correlator
from canthus.correlation.distributions import (
    UNMEASURED,
    Pair,
    pair_condition,
    psr_distributions,
)
from canthus.correlation.filters import correlate, peak_parts
from canthus.correlation.pairs import DEFAULTS, correlator_for
from canthus.correlation.plane import Plane
from canthus.correlation.regions import Regions
from canthus.correlation.settings import FilterSettings
from canthus.face.face import Face
from canthus.face.quality import assess
from canthus.face.shape import Pose
from canthus.progress import Progress, Workflow
from canthus.ratios.distributions import Distributions
from canthus.synthesis.render import MAX_PITCH, MAX_YAW
from canthus.synthesis.window import WINDOWS, Region
from canthus.synthesis.yaw_range import YawRange

POSE_STEP = 15  # degrees
_COVERED = 0.75  # a face is covered when its frontal view shows a smaller share of it
OTHER_SETTINGS = "Distributions were measured for the list's filter alone."
_STUDIO_NOTE = (
    "On sharp frontal portraits, people who merely look alike can reach a PSR that photos of one "
    "person from different days stay under."
)

FourWay: TypeAlias = dict[tuple[Region, Literal["self", "probe"]], Plane]


@dataclass(frozen=True, eq=False)
class PsrByPose:
    """A filter from each pose of the reference alone, against the probe in its own pose.

    Both are synthesized, so it has the settings' `view_channels`.
    """

    yaws: Floats  # those that the reference can give
    pitches: Floats
    psr: Floats  # (len(pitches), len(yaws))


@dataclass(frozen=True, eq=False)
class Inspection:
    settings: FilterSettings
    plane: Plane
    regions: tuple[Regions, Regions]  # of the reference and of the probe
    by_pose: PsrByPose
    four_way: FourWay  # the paper's Table I: the reference's filter on itself, and on the probe
    distributions: Distributions | None  # None for a pair or settings unlike those measured
    notes: tuple[str, ...]

    @property
    def reading(self) -> str:
        """How the PSR compares with those measured, or why it cannot be compared."""
        if self.distributions:
            return self.distributions.reading(self.plane.psr, "PSR")
        return UNMEASURED if self.settings == DEFAULTS else OTHER_SETTINGS

    @property
    def four_way_levels(self) -> tuple[float, float]:
        """The ends of one colour scale for all four planes."""
        planes = self.four_way.values()
        return min(float(p.values.min()) for p in planes), max(p.peak for p in planes)


def inspect_correlation(
    reference_pixels: Pixels,
    reference_face: Face,
    probe_pixels: Pixels,
    probe_face: Face,
    settings: FilterSettings = DEFAULTS,
    *,
    listed: bool = False,
) -> Workflow[Inspection]:
    """`listed` says that a search chose the reference for looking like the probe."""
    reference, probe = (reference_pixels, reference_face), (probe_pixels, probe_face)
    four_way: FourWay = {}
    spectra = {}
    for region in WINDOWS:
        yield Progress("Designing the filters")
        correlator = correlator_for(replace(settings, region=region))
        spectra[region] = designed, _ = correlator.reference(*reference), correlator.probe(*probe)
        four_way[region, "self"] = correlate(designed, correlator.probe(*reference))
        four_way[region, "probe"] = correlate(*spectra[region])

    correlator, plane = correlator_for(settings), four_way[settings.region, "probe"]
    parts = peak_parts(*spectra[settings.region], plane.shift)
    regions = (
        correlator.regions(*reference, parts, (0, 0)),
        correlator.regions(*probe, parts, plane.shift),
    )
    by_pose = yield from _by_pose(Correlator(settings), reference, probe)
    notes = [
        *_cover_notes(settings, "reference", reference),
        *_cover_notes(settings, "probe", probe),
    ]
    qualities = assess(*reference), assess(*probe)
    if pair_condition(*qualities) == "studio":
        notes.append(_STUDIO_NOTE)
    distributions = psr_distributions(*qualities, listed) if settings == DEFAULTS else None
    if settings == DEFAULTS and not distributions:
        notes.append(UNMEASURED)
    return Inspection(settings, plane, regions, by_pose, four_way, distributions, tuple(notes))


def _by_pose(correlator: Correlator, reference: Pair, probe: Pair) -> Workflow[PsrByPose]:
    yaws, pitches = (np.arange(-end, end + 1, POSE_STEP) for end in (MAX_YAW, MAX_PITCH))
    model, pose = correlator.model(*reference), probe[1].pose
    yaws = np.array([yaw for yaw in yaws if yaw in YawRange.of(model.yaw)])
    unrolled = Pose(float(np.clip(pose.yaw, -MAX_YAW, MAX_YAW)), pose.pitch)
    spectrum = correlator.spectrum(correlator.view(correlator.model(*probe), unrolled), unrolled)
    rows = []
    for done, pitch in enumerate(pitches):
        yield Progress("Correlating each pose", done, len(pitches))
        rows.append(correlator.psr_at(model, (Pose(yaw, pitch) for yaw in yaws), spectrum))
    return PsrByPose(yaws, pitches, np.array(rows))


def _cover_notes(settings: FilterSettings, name: str, photo: Pair) -> Iterator[str]:
    if settings.channels == "descriptor":
        if "mouth" in assess(*photo).covered and settings.region == "face":
            yield (
                f"The {name}'s lower face is covered. The descriptor estimates it from the rest, "
                "so agreement there is not something seen."
            )
        return
    correlator = Correlator(settings)
    view = correlator.view(correlator.model(*photo))
    if (share := view.mask.sum() / max(np.isfinite(view.depth).sum(), 1)) < _COVERED:
        yield (
            f"The {name} shows only {share:.0%} of this region. The rest takes no part, which "
            "lowers the peak."
        )
