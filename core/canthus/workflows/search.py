"""Searching a gallery with one face, or with several faces of one person."""

from collections.abc import Sequence
from dataclasses import replace

from canthus.arrays import Pixels
from canthus.casework.records import GalleryState
from canthus.correlation.distributions import Pair
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery import audit
from canthus.gallery.gallery import Gallery
from canthus.matchers.probe_set import require_size
from canthus.matchers.sample import Sample
from canthus.progress import Progress, Workflow
from canthus.workflows.ranking import rank
from canthus.workflows.rebuild import make_on_demand
from canthus.workflows.search_result import Candidate, PlaneCache, SearchResult, SearchSettings

__all__ = [
    "Candidate",
    "SearchResult",
    "SearchSettings",
    "gallery_state",
    "rank",
    "search",
    "search_described",
    "search_together",
]


def search(
    engine: Engine,
    gallery: Gallery,
    pixels: Pixels,
    face: Face,
    settings: SearchSettings | None = None,
) -> Workflow[SearchResult]:
    return search_together(engine, gallery, [(pixels, face)], settings)


def search_together(
    engine: Engine, gallery: Gallery, faces: Sequence[Pair], settings: SearchSettings | None = None
) -> Workflow[SearchResult]:
    """`faces` are stills or frames of one person, each as its pixels and the face in them."""
    require_size(len(faces))
    settings, samples = settings or SearchSettings(), []
    for done, pair in enumerate(faces):
        yield Progress("Describing the face", done, len(faces) if faces[1:] else 0)
        samples.append(engine.sample(*pair, settings.matcher))
    return (yield from search_described(engine, gallery, samples, settings, faces))


def search_described(
    engine: Engine,
    gallery: Gallery,
    samples: Sequence[Sample],
    settings: SearchSettings,
    faces: Sequence[Pair] = (),
) -> Workflow[SearchResult]:
    """For faces that have their samples already. Without `faces`, the result has no planes."""
    yield from make_on_demand(engine, gallery, settings.matcher)
    yield Progress("Searching the gallery")
    with gallery.reading():  # the copies must be of the very state that was searched
        result = rank(engine, gallery, samples, settings)
        if faces:
            originals = gallery.originals([each.photo_id for each in result.candidates])
            copied = tuple(
                replace(each, photo=replace(each.photo, data=data))
                for each, data in zip(result.candidates, originals)
            )
            result = replace(result, candidates=copied, planes=PlaneCache(faces))
        result = replace(result, gallery=gallery_state(gallery))
    if not result.basis:
        return result
    listed = (name for each in result.candidates for name in (each.subject_id, each.photo_id))
    unlogged = audit.record(gallery, "search", listed, settings.purpose, settings.kept_in)
    return replace(result, notes=(*result.notes, unlogged)) if unlogged else result


def gallery_state(gallery: Gallery) -> GalleryState:
    summary = gallery.summary()
    return GalleryState(
        gallery.path.name,
        gallery.log(0, 1)[0].ids[0],
        summary.revision,
        summary.log_hash,
        summary.subjects,
        summary.photos,
        gallery.protection is not None,
    )
