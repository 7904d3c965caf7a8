"""Taking a hit into a case, as a pair to examine."""

from dataclasses import replace

from canthus.casework.case import Case
from canthus.casework.checklist import CURRENT
from canthus.casework.pictures import picture_of
from canthus.casework.records import Examination, Exhibit
from canthus.casework.steps import Attachments
from canthus.face.face import Face
from canthus.gallery import audit
from canthus.gallery.gallery import Gallery
from canthus.gallery.hits import Hit
from canthus.media.photo import Photo


def examine_hit(
    gallery: Gallery,
    case: Case,
    hit: Hit,
    questioned: tuple[Photo, Face],
    known: tuple[Photo, Face],
) -> Examination:
    """The examination of one image of each side, begun now unless the case has it already.

    The case must have a file, which the gallery's log then knows to hold a copy.
    """
    assert case.path
    one, other = (Exhibit(picture_of(photo), face) for photo, face in (questioned, known))
    if hit.subject and hit.subject_id and hit.photo_id:
        other = replace(
            other, subject=hit.subject, subject_id=hit.subject_id, photo_id=hit.photo_id
        )
    for begun in case.contents.examinations.values():
        if _same(begun.questioned, one) and _same(begun.known, other):
            return begun
    audit.record_copying(gallery, "examine hit", hit.ids, hit.reference, case.path)
    if not case.contents.details.reference:
        case.edit_details(reference=hit.reference)
    originals = Attachments.of(questioned[0].data, known[0].data)
    return case.add("examine", Examination(one, other, CURRENT), originals)


def _same(one: Exhibit, other: Exhibit) -> bool:
    faces = one.face is not None and other.face is not None and one.face.coincides(other.face)
    return faces and one.picture.same_pixels(other.picture)
