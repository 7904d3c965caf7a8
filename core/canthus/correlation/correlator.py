"""Walsh channels and pixels: a filter of the reference's poses, applied to the frontal probe."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.correlation import filters
from canthus.correlation.channels import blur
from canthus.correlation.filters import Spectrum
from canthus.correlation.generic import VIEW_WINDOWS, shipped_generic
from canthus.correlation.regions import ENLARGED, Regions
from canthus.correlation.settings import FilterSettings
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.face.shape import Pose
from canthus.synthesis.model import FaceModel, build_model
from canthus.synthesis.render import View, render
from canthus.synthesis.stamp import stamp
from canthus.synthesis.yaw_range import YawRange

# The probe is turned frontal, so the filter need only span the error in its estimated pose.
FILTER_POSES = (Pose(-4, 3), Pose(4, 3), Pose(0, -5))
FRONTAL = Pose()
NO_FRONTAL_VIEW = (
    "Walsh channels and pixels need a frontal view, which a profile cannot give. "
    "The descriptor's channels need none."
)


@dataclass(frozen=True)
class Correlator:
    settings: FilterSettings

    def model(self, pixels: Pixels, face: Face) -> FaceModel:
        return build_model(pixels, face, VIEW_WINDOWS[self.settings.region].eye_distance)

    def view(self, model: FaceModel, pose: Pose = FRONTAL) -> View:
        return render(model, pose.yaw, pose.pitch, VIEW_WINDOWS[self.settings.region])

    def spectrum(self, view: View, turned: Pose | None = None) -> Spectrum:
        """Of a view that is frontal or nearly so, or else of one in the pose `turned`."""
        generic = shipped_generic(self.settings.region, self.settings.view_channels)
        if turned:
            generic = generic.turned(turned, view.depth)
        return filters.spectrum(generic.deviation(view))

    def probe(self, pixels: Pixels, face: Face) -> Spectrum:
        return self.spectrum(self.view(self._frontal_model(pixels, face)))

    def reference(self, pixels: Pixels, face: Face) -> Spectrum:
        return self.filter(self._frontal_model(pixels, face))

    def regions(self, pixels: Pixels, face: Face, parts: Floats, shift: tuple[int, int]) -> Regions:
        """The frontal view with `filters.peak_parts` on it, moved by `shift`."""
        view = self.view(self._frontal_model(pixels, face)).pixels
        moved = blur(np.roll(parts, shift, (1, 0)), 1.5)
        picture, spread = (
            cv2.resize(image, None, None, ENLARGED, ENLARGED, cv2.INTER_CUBIC)
            for image in (view, moved)
        )
        return Regions(stamp(np.asarray(picture, np.uint8)), np.asarray(spread, np.float32))

    def design(self, spectra: Iterable[Spectrum]) -> Spectrum:
        noise = shipped_generic(self.settings.region, self.settings.view_channels).noise
        return filters.design(np.array(list(spectra)), noise, self.settings)

    def filter(self, reference: FaceModel) -> Spectrum:
        return self.design(self.spectrum(self.view(reference, pose)) for pose in FILTER_POSES)

    def psr_at(self, reference: FaceModel, poses: Iterable[Pose], probe: Spectrum) -> Floats:
        """The PSR of a filter from each of these poses alone."""
        designs = (self.design([self.spectrum(self.view(reference, p), p)]) for p in poses)
        return np.array([filters.correlate(designed, probe).psr for designed in designs])

    def _frontal_model(self, pixels: Pixels, face: Face) -> FaceModel:
        if not YawRange.of(face.pose.yaw).frontal:
            raise InputError(NO_FRONTAL_VIEW)
        return self.model(pixels, face)
