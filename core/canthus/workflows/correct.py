"""Giving a stored photo its face: correcting the landmarks, or settling a review."""

from collections.abc import Sequence

from canthus.arrays import Pixels
from canthus.engine import Engine
from canthus.face.face import Face
from canthus.gallery.adding import confirm_face
from canthus.gallery.conflicts import Seen
from canthus.gallery.decoding import decode_stored
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.media.photo import Photo
from canthus.progress import finish
from canthus.workflows.analysis import analyse
from canthus.workflows.unsolved_hits import find_hits


def stored_original(gallery: Gallery, photo_id: str) -> Photo:
    return decode_stored(gallery.original(photo_id), gallery.origin(photo_id))


def stored_pixels(gallery: Gallery, photo_id: str) -> Pixels:
    return stored_original(gallery, photo_id).pixels


def correct(
    engine: Engine, gallery: Gallery, photo_id: str, face: Face, seen: Sequence[Seen] = ()
) -> StoredPhoto:
    """A waiting photo whose face clearly differs from its subject's is refused the first time."""
    gallery.require_writable()
    analysis = analyse(engine, stored_pixels(gallery, photo_id), face)
    confirm_face(gallery, photo_id, analysis, seen)
    finish(find_hits(engine, gallery))
    return gallery.photo(photo_id)
