"""Whether a face clearly differs from the subject that it is said to show.

This guards against a slip, such as two cameras' IMG_0001.jpg. It is no comparison of faces: a photo
that passes may still be of someone else. docs/import.md gives how often it is right.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

import numpy as np

from canthus.arrays import Floats
from canthus.face.face import Face
from canthus.gallery import photos
from canthus.gallery.layout import GalleryLayout, State
from canthus.gallery.records import Analysis

DIFFERS = "The face clearly differs from the subject's other photos, and may be someone else's."
DESCRIBER = "deep"  # the project's own, which every installation has
MOST_COMPARED = 20  # of a subject's latest photos
# The cosine under which a face is someone else's, by its quality and by its yaw in degrees. The
# lower applies. tests/benchmarks/gallery_differing.py measures them.
BY_QUALITY = (0.0, 0.6, 0.85, 1.0), (-0.1, 0.2, 0.2, 0.35)
BY_YAW = (30, 75), (0.35, 0.1)
# Landmarks that missed the face say nothing of whose it is. They give a face that is graded too
# poor, or one that is not graded good and lies on its side or upside down.
TOO_POOR, GOOD = 0.125, 0.56
MOST_ROLL = 45


@dataclass(frozen=True, eq=False)
class FaceEvidence:
    face: Face
    quality: float
    descriptor: Floats


def clearly_differs(new: FaceEvidence, held: Iterable[FaceEvidence]) -> bool:
    """Whether even the most alike of a subject's photos is under the line of their clearest one.

    A profile therefore neither stops a true photo nor vouches for a stranger's.
    """
    ceiling, line, best = _line(new), -np.inf, -np.inf
    for look in held:
        a, b = new.descriptor, look.descriptor
        best = max(best, float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b))))
        if best >= ceiling:
            return False
        line = max(line, _line(look))
    return best < line


def _line(look: FaceEvidence) -> float:
    """The poorer or more turned a face is, the less alike two photos of one person can be."""
    yaw, roll = abs(look.face.pose.yaw), abs(look.face.pose.roll)
    if look.quality < (GOOD if roll > MOST_ROLL else TOO_POOR):
        return -np.inf
    return float(min(np.interp(look.quality, *BY_QUALITY), np.interp(yaw, *BY_YAW)))


def differs(
    layout: GalleryLayout, subject: int, new: Analysis, unstored: Mapping[int, Mapping[str, Floats]]
) -> bool:
    """From the subject's enrolled photos, if they have any.

    Args:
        unstored: the templates of the photos that this same commit adds, by row.
    """
    kind = next((kind for kind in new.templates if kind.rpartition("-")[0] == DESCRIBER), None)
    if kind is None or not layout.subjects[subject].photos:
        return False
    held = islice(_looks(layout, subject, kind, unstored), MOST_COMPARED)
    return clearly_differs(FaceEvidence(new.face, new.quality, new.templates[kind]), held)


def _looks(
    layout: GalleryLayout, subject: int, kind: str, unstored: Mapping[int, Mapping[str, Floats]]
) -> Iterator[FaceEvidence]:
    for row in layout.by_subject.newest_first(subject):
        if layout.photos[row].state != State.ENROLLED:
            continue
        descriptor = unstored.get(row, {}).get(kind)
        if descriptor is None and kind in layout.totals.kinds:
            (descriptor,) = layout.store(kind).vectors[row]
        if descriptor is not None and np.any(descriptor):
            face = layout.faces[row]
            yield FaceEvidence(photos.face_of(face), face.quality, np.asarray(descriptor))
