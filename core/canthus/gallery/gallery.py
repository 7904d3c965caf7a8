"""An open gallery, and looking things up in it. The modules beside this one change and scan it."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Literal, Self

import numpy as np

from canthus.arrays import Integers
from canthus.gallery import photos, subjects
from canthus.gallery.column_cache import ColumnCache
from canthus.gallery.layout import FORMAT, GalleryLayout, State
from canthus.gallery.migration import MIGRATION
from canthus.gallery.records import Origin, Particulars, ReviewItem, StoredPhoto, Subject, Summary
from canthus.storage.creation import AlreadyThereError, creating
from canthus.storage.file import JournalledFile
from canthus.storage.keys import Passphrase, Protection, protection_from
from canthus.storage.log import LogEntry
from canthus.storage.passphrases import PassphraseError


class Gallery:
    """Any thread may call it, and others may have the file open too. Any call may have to wait."""

    def __init__(self, file: JournalledFile[GalleryLayout]) -> None:
        self.file = file
        self.path = file.path
        self.read_only = file.read_only  # the reason, which follows "because"
        self.column_cache = ColumnCache()

    @classmethod
    def create(cls, path: Path | str, passphrase: Passphrase = None) -> Self:
        """With a passphrase, the gallery is protected."""
        protection = protection_from(passphrase)
        with creating(Path(path), FORMAT, protection) as root:
            GalleryLayout(root).create()
        return cls.open(path, passphrase=protection)

    @classmethod
    def open(cls, path: Path | str, read_only: bool = False, passphrase: Passphrase = None) -> Self:
        """A gallery that this instance cannot change opens read-only.

        A protected one takes `passphrase`, or else the file that CANTHUS_PASSPHRASE_FILE names.
        """
        return cls(
            JournalledFile(
                Path(path), FORMAT, read_only=read_only, passphrase=passphrase, migration=MIGRATION
            )
        )

    @classmethod
    def open_or_create(cls, path: Path | str, passphrase: Passphrase = None) -> Self:
        """With a passphrase, what is added is protected: a plain gallery is refused."""
        if not os.path.lexists(path):
            with suppress(AlreadyThereError):
                return cls.create(path, passphrase)
        gallery = cls.open(path, passphrase=passphrase)
        if passphrase and not gallery.protection:
            gallery.close()
            raise PassphraseError(f"{path} is not protected. Protect it, or give no passphrase.")
        return gallery

    @property
    def protection(self) -> Protection | None:
        """As the `passphrase` of a new case, it lets the same people open that."""
        return self.file.protection

    def close(self) -> None:
        self.file.close()
        self.column_cache.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def reading(self, doing: str = "") -> AbstractContextManager[GalleryLayout]:
        """Calls inside the block all see one state. Writers wait for it, and are told `doing`."""
        return self.file.reading(doing)

    def writing(self) -> AbstractContextManager[GalleryLayout]:
        return self.file.writing()

    def require_writable(self) -> None:
        self.file.require_writable()

    def summary(self) -> Summary:
        with self.reading() as layout:
            totals, revision = layout.totals, len(layout.log)
            return Summary(
                totals.subjects,
                totals.photos,
                totals.reviews,
                dict(totals.kinds),
                tuple(totals.fields),
                revision,
                layout.log.hash_at(revision),
            )

    def subject(self, subject_id: str) -> Subject:
        with self.reading() as layout:
            return subjects.read(layout, subjects.row_of(layout, subject_id))

    def find(self, label_or_id: str) -> list[Subject]:
        """Namesakes give several. It includes those who only have photos in the review queue."""
        with self.reading() as layout:
            return [subjects.read(layout, row) for row in subjects.named(layout, label_or_id)]

    def photo(self, photo_id: str) -> StoredPhoto:
        with self.reading() as layout:
            return photos.read(layout, photos.row_of(layout, photo_id))

    def original(self, photo_id: str) -> bytes:
        return self.originals([photo_id])[0]

    def originals(self, photo_ids: Sequence[str]) -> list[bytes]:
        with self.reading() as layout:
            return [layout.images[photo.original] for photo in photos.named(layout, photo_ids)]

    def thumbnail(self, photo_id: str) -> bytes:
        with self.reading() as layout:
            return layout.images[layout.photos[photos.row_of(layout, photo_id)].thumbnail]

    def origin(self, photo_id: str) -> Origin:
        """Of an enrolled photo or of one in the review queue."""
        with self.reading() as layout:
            return photos.text_of(layout, photos.row_of(layout, photo_id)).origin

    def particulars(self, photo_id: str) -> Particulars:
        """What came with an enrolled photo, or with one in the review queue."""
        with self.reading() as layout:
            return photos.text_of(layout, photos.row_of(layout, photo_id)).particulars

    def own_particulars(self, subject_id: str) -> Particulars:
        """What a subject has apart from their photos."""
        with self.reading() as layout:
            return subjects.own(layout, subjects.row_of(layout, subject_id))

    def review(self, photo_id: str) -> ReviewItem:
        with self.reading() as layout:
            return photos.read_review(layout, photos.row_of(layout, photo_id))

    def reviews(self, start: int = 0, count: int | None = None) -> list[ReviewItem]:
        with self.reading() as layout:
            if not layout.totals.reviews:
                return []
            rows = np.flatnonzero(self.photo_column("state") == State.WAITING)[start:][:count]
            return [photos.read_review(layout, row) for row in rows.tolist()]

    def log(self, start: int = 0, count: int | None = None) -> list[LogEntry]:
        with self.reading() as layout:
            return layout.log.entries(start, len(layout.log) if count is None else start + count)

    def photo_column(self, name: Literal["state", "subject"]) -> Integers:
        """For every photo's row. It is only valid inside `reading`."""
        with self.reading() as layout:
            both = self.column_cache.get(layout, "photos", "owners", _states_and_subjects)
            return both[:, int(name == "subject")]


def _states_and_subjects(layout: GalleryLayout, rows: Integers) -> Integers:
    # Unverified for speed: whichever row a search goes on to show is verified then.
    values = layout.photos.column.take(rows)
    return np.stack([values["state"], values["subject"]], 1)
