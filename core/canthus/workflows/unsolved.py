"""Keeping a probe as an unsolved face, to be compared with everyone who is enrolled later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal

from canthus.engine import Engine
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import Hit, list_hits
from canthus.gallery.thumbnail import make_thumbnail
from canthus.gallery.unsolved import NewImage, NewUnsolved, UnsolvedFace, checked_reference, keep
from canthus.matchers.probe_set import ProbeSet, require_size, why_unsuitable
from canthus.media.photo import Photo
from canthus.progress import Progress, Workflow
from canthus.workflows.search_result import SearchSettings
from canthus.workflows.unsolved_hits import find_hits

REVIEW_AFTER = timedelta(days=365)
RATE = SearchSettings.false_alarm_rate


@dataclass(frozen=True)
class Kept:
    status: Literal["added", "duplicate", "unsuitable"]
    message: str
    face: UnsolvedFace | None = None
    left_out: Mapping[int, str] = field(default_factory=dict)  # why, by the image's place
    hits: tuple[Hit, ...] = ()  # its open ones


def add_unsolved(
    engine: Engine,
    gallery: Gallery,
    faces: Sequence[tuple[Photo, Face]],
    reference: str,
    review_by: date | None = None,
    rate: float = RATE,
) -> Workflow[Kept]:
    """Keep images of one person, and compare them with the gallery and the other unsolved faces.

    Args:
        reference: the case's.
        review_by: by default, a year from today.
        rate: the chance that it ever raises a hit if its person is never enrolled.
    """
    kept = yield from keep_unsolved(engine, gallery, faces, reference, review_by, rate)
    if kept.face is None:
        return kept
    checked = yield from find_hits(engine, gallery)
    hits = tuple(list_hits(gallery, face=kept.face.id))
    return replace(kept, message=" ".join((kept.message, *checked.problems)), hits=hits)


def keep_unsolved(
    engine: Engine,
    gallery: Gallery,
    faces: Sequence[tuple[Photo, Face]],
    reference: str,
    review_by: date | None = None,
    rate: float = RATE,
) -> Workflow[Kept]:
    """`add_unsolved` without the comparison, which one `find_hits` then makes for many."""
    require_size(len(faces))
    reference = checked_reference(reference)
    if not 0 < rate < 1:
        raise InputError("The rate of false alarms must lie between 0 and 1.")
    gallery.require_writable()
    samples = []
    for done, (photo, face) in enumerate(faces):
        yield Progress("Describing the face", done, len(faces))
        samples.append(engine.sample(photo.pixels, face))
    if why := why_unsuitable(samples):
        return Kept("unsuitable", f"{why} It could never raise a hit, so it was not kept.")
    left_out = {place: why for place, one in enumerate(samples) if (why := why_unsuitable([one]))}
    places = [place for place in range(len(samples)) if place not in left_out]
    probe = ProbeSet.of(engine.matcher(), [samples[place] for place in places])
    left_out |= {places[index]: why for index, why in probe.left_out.items()}
    images = [
        NewImage(photo, face, weight, samples[place].templates, make_thumbnail(photo.pixels, face))
        for place, weight in zip(places, probe.weights.tolist())
        if place not in left_out
        for photo, face in [faces[place]]
    ]
    new = NewUnsolved(images, reference, review_by or date.today() + REVIEW_AFTER, rate)
    ((stored, added),) = keep(gallery, [new])
    if not added:
        return Kept("duplicate", "It is held already, under that reference.", stored, left_out)
    return Kept("added", f"Kept. Its review is due on {stored.review_by}.", stored, left_out)
