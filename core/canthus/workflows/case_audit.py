"""Telling a gallery's log that a case file holds copies of some of its subjects."""

from canthus.casework.case import Case
from canthus.gallery import audit
from canthus.gallery.gallery import Gallery


def log_saved_case(gallery: Gallery, case: Case, purpose: str = "") -> str | None:
    """For a quick search that was given a file, or a case that was copied or moved.

    It logs only those whom the log does not yet know to be in that file. Returns a note if it
    could not.
    """
    with gallery.reading() as layout:
        ids = {
            identifier: None
            for search in case.contents.searches.values()
            if search.gallery.identity == layout.identity
            for listed in search.candidates
            for identifier in (listed.exhibit.subject_id, listed.exhibit.photo_id)
        }
        if not (ids and case.path and layout.version > 1):
            return None
        for access in layout.access.read(layout.access.mentioning(list(ids))):
            for identifier in access.entry.ids if access.note.copy == str(case.path) else ():
                ids.pop(identifier, None)
    purpose = case.contents.details.reference or purpose
    return audit.record(gallery, "save case", ids, purpose, case.path) if ids else None
