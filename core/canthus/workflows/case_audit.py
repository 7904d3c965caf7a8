"""Telling a gallery's log that a case file holds copies of some of its subjects."""

from collections.abc import Iterator

from canthus.casework.case import Case
from canthus.casework.records import KnownPhoto
from canthus.gallery import audit, photos, subjects
from canthus.gallery.gallery import Gallery
from canthus.triaging.saving import saved_candidates


def log_saved_case(gallery: Gallery, case: Case, reason: str = "") -> str | None:
    """For a quick search that was given a file, or a case that was copied or moved.

    It logs only those whom the log does not yet know to be in that file. Returns a note if it
    could not.
    """
    if not (case.path and (copied := dict.fromkeys(_copied(case)))):
        return None
    path = str(case.path.resolve())
    with gallery.reading() as layout:
        ids = {
            identifier: None
            for subject, photo in copied
            if (subjects.lookup(layout, subject), photos.lookup(layout, photo)) != (None, None)
            for identifier in (subject, photo)
        }
        if ids and layout.version > 1:
            for access in layout.access.read(layout.access.mentioning(list(ids))):
                for identifier in access.entry.ids if access.note.copy == path else ():
                    ids.pop(identifier, None)
    purpose = audit.purpose_of(case.contents.details.reference, reason)
    return audit.record(gallery, "save case", ids, purpose, path) if ids else None


def _copied(case: Case) -> Iterator[tuple[str, str]]:
    """The ids of each subject and photo that the case has from any gallery."""
    contents = case.contents
    exhibits = [
        *(each.exhibit for search in contents.searches.values() for each in search.candidates),
        *(examination.known for examination in contents.examinations.values()),
        *(known.exhibit for known in contents.latest(KnownPhoto).values()),
    ]
    yield from ((each.subject_id, each.photo_id) for each in exhibits if each.subject_id)
    yield from saved_candidates(case)
