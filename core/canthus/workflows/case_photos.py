"""Copying a candidate's other photos from the gallery into a case, for an examination."""

from dataclasses import replace

from canthus.casework.case import Case
from canthus.casework.pictures import pose_difference
from canthus.casework.records import Examination, KnownPhoto
from canthus.casework.steps import Attachments
from canthus.errors import InputError
from canthus.gallery import audit
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.progress import Progress, Workflow
from canthus.workflows.case_search import exhibit_of
from canthus.workflows.search import gallery_state


def copy_known_photos(
    gallery: Gallery, case: Case, examination: Examination, purpose: str = ""
) -> Workflow[None]:
    """Those that the case lacks, the nearest in pose first. The examination need not be begun.

    Nothing is copied from another gallery than the searched one, or once both opinions are in.
    The gallery's log gets the view, and the name of the case file.
    """
    if not examination.search or examination.second_opinion or case.read_only:
        return
    state, known = gallery_state(gallery), examination.known
    if state.identity != case.contents.searches[examination.search].gallery.identity:
        return
    if not (wanted := _lacking(gallery, case, examination)):
        return
    ids = [known.subject_id, *(each.id for each in wanted)]
    if case.path:
        audit.record_copying(gallery, "view", ids, purpose, case.path)
    else:
        audit.record(gallery, "view", ids, purpose)
    for done, stored in enumerate(wanted):
        yield Progress("Fetching the candidate's other photos", done, len(wanted))
        data = gallery.original(stored.id)
        exhibit = replace(exhibit_of(stored, data), subject=known.subject)
        copy = KnownPhoto(examination.search, exhibit, state)
        case.add("copy photo", copy, Attachments.of(data))


def _lacking(gallery: Gallery, case: Case, examination: Examination) -> list[StoredPhoto]:
    """None if the listed photo has since been erased, or moved to another person."""
    known = examination.known
    try:
        ids = gallery.subject(known.subject_id).photo_ids
    except InputError:
        return []
    held = {each.photo_id for each in case.contents.photos_of(examination, 1)}
    photos = [gallery.photo(each) for each in ids if known.photo_id in ids and each not in held]
    return sorted(photos, key=lambda each: pose_difference(each.face, examination.questioned.face))
