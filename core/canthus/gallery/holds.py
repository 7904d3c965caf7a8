"""Carrying legal holds from a gallery into an earlier state of it."""

from dataclasses import dataclass

from canthus.gallery import photos, subjects
from canthus.gallery.layout import GalleryLayout
from canthus.storage.table import blocks


@dataclass(frozen=True)
class Hold:
    subject_id: str
    photo_ids: tuple[str, ...]  # with those in the review queue


def holds_of(layout: GalleryLayout) -> list[Hold]:
    return [
        Hold(
            subjects.id_of(layout, row),
            tuple(photos.id_of(layout, photo) for photo in layout.by_subject[row]),
        )
        for rows in blocks(len(layout.subjects))
        for row in rows[layout.subjects.take(rows)["legal_hold"] > 0].tolist()
    ]


def renew_holds(layout: GalleryLayout, holds: list[Hold]) -> list[Hold]:
    """Hold each subject, and whoever has their photos here. Returns those not all there."""
    missing = []
    for hold in holds:
        rows = [photos.lookup(layout, photo_id) for photo_id in hold.photo_ids]
        owners = {layout.photos[row].subject for row in rows if row is not None}
        if (subject := subjects.lookup(layout, hold.subject_id)) is not None:
            owners.add(subject)
        for owner in sorted(owners):
            subjects.set_hold(layout, owner, True)
        if None in rows or not owners:
            missing.append(hold)
    return missing
