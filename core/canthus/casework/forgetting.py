"""Removing from a quick search whatever has since been erased from the gallery."""

from collections.abc import Sequence
from dataclasses import replace

from canthus.casework.contents import Contents
from canthus.casework.records import (
    Adjustment,
    Continuity,
    Examination,
    Exhibit,
    GalleryState,
    KnownPhoto,
    Marker,
    Record,
    Search,
)
from canthus.casework.steps import Step
from canthus.errors import InputError
from canthus.gallery.gallery import Gallery


def without_erased(steps: Sequence[Step], gallery: Gallery) -> list[Step]:
    """Searches stay, less those rows. All other work on those photos goes."""
    with gallery.reading():
        gone = {
            exhibit.photo_id: exhibit
            for state, exhibit in Contents(tuple(steps)).gallery_copies()
            if _follows(gallery, state) and not _holds(gallery, exhibit.photo_id)
        }
    examinations = {
        step.record.number
        for step in steps
        if isinstance(step.record, Examination) and step.record.known.photo_id in gone
    }
    records = (
        (step, _without(step.record, gone))
        for step in steps
        if getattr(step.record, "examination", None) not in examinations
    )
    return [replace(step, record=record) for step, record in records if record]


def _follows(gallery: Gallery, searched: GalleryState) -> bool:
    """Another gallery, or an older backup of this one, lacks photos that no one erased."""
    return [entry.hash for entry in gallery.log(searched.revision - 1, 1)] == [searched.log_hash]


def _holds(gallery: Gallery, photo_id: str) -> bool:
    try:
        gallery.origin(photo_id)
    except InputError:
        return False
    return True


def _unmarked(marker: Marker, gone: dict[str, Exhibit]) -> Marker:
    erased = any(marker.known_photo == each.picture.sha256 for each in gone.values())
    return marker.with_mark(1, None) if erased else marker


def _without(record: Record, gone: dict[str, Exhibit]) -> Record | None:
    if isinstance(record, Adjustment):
        return None if record.photo_id in gone else record
    if isinstance(record, KnownPhoto):
        return None if record.exhibit.photo_id in gone else record
    if isinstance(record, Continuity):
        erased = any(record.sha256 == each.picture.file_sha256 for each in gone.values())
        return None if erased else record
    if isinstance(record, Examination):
        markers = tuple(_unmarked(each, gone) for each in record.markers)
        second = tuple(_unmarked(each, gone) for each in record.second_markers)
        kept_work = replace(record, markers=markers, second_markers=second)
        return None if record.known.photo_id in gone else kept_work
    if not (isinstance(record, Search) and record.ranking):
        return record
    kept = tuple(each for each in record.candidates if each.exhibit.photo_id not in gone)
    notes = (
        f"The photo at rank {each.rank} was erased from the gallery before the case was saved."
        for each in record.candidates
        if each.exhibit.photo_id in gone
    )
    ranking = replace(record.ranking, candidates=kept)
    return replace(record, ranking=ranking, notes=(*record.notes, *notes))
