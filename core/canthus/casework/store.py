"""Where a case's steps are kept: in memory for a quick search, or in a file as they are made."""

import io
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from canthus.arrays import Floats
from canthus.casework.contents import Contents, Kind
from canthus.casework.forgetting import without_erased
from canthus.casework.layout import FORMAT, CaseLayout
from canthus.casework.migration import MIGRATION
from canthus.casework.other_writers import OthersEdits
from canthus.casework.questioned_photos import steps_on
from canthus.casework.records import (
    Details,
    Digest,
    Picture,
    Record,
)
from canthus.casework.steps import Step, plain, read_steps
from canthus.errors import GalleryError, InputError
from canthus.gallery.gallery import Gallery
from canthus.media.original import Original
from canthus.media.photo import Photo, decode
from canthus.progress import Progress, Workflow
from canthus.storage.creation import AlreadyThereError, creating
from canthus.storage.damage import DamageError
from canthus.storage.file import JournalledFile
from canthus.storage.keys import Passphrase, Protection, protection_from
from canthus.storage.passphrases import PassphraseError


class CaseStore:
    """Any thread may call it. Its attributes can be read without waiting.

    Others may have the file open too. Every change, and `refresh`, first takes in their steps.
    """

    def __init__(self) -> None:
        self.contents = Contents((Step("create", Details(number=1)),))
        self.path: Path | None = None
        self.read_only: str | None = None  # the reason, which follows "because"
        self._file: JournalledFile[CaseLayout] | None = None
        self._unsaved: dict[Digest, bytes] = {}
        self._lock = threading.RLock()
        self._others_edits = OthersEdits()

    @classmethod
    def create(cls, path: Path | str, passphrase: Passphrase = None) -> Self:
        """With a passphrase, or with a gallery's `protection`, the case is protected."""
        case = cls()
        case.save_as(path, passphrase)
        return case

    @classmethod
    def open(cls, path: Path | str, read_only: bool = False, passphrase: Passphrase = None) -> Self:
        """A case that this instance cannot change opens read-only.

        A protected one takes `passphrase`, or else the file that CANTHUS_PASSPHRASE_FILE names.
        """
        case = cls()
        case._attach(path, read_only, passphrase)
        return case

    @classmethod
    def open_or_create(
        cls, path: Path | str, gallery: Gallery | None = None, passphrase: str | None = None
    ) -> Self:
        """For writing. If it is for searches of a protected `gallery`, it must be protected too."""
        protection = gallery.protection if gallery else None
        if not Path(path).exists():
            with suppress(AlreadyThereError):
                return cls.create(path, protection or passphrase)
        case = cls._open_with_gallery_key(path, protection, passphrase)
        with ExitStack() as stack:
            stack.callback(case.close)
            case.file.require_writable()
            if protection:
                case._require_protected()
            stack.pop_all()
        return case

    @classmethod
    def _open_with_gallery_key(
        cls, path: Path | str, protection: Protection | None, passphrase: str | None
    ) -> Self:
        """The key that opened the gallery may open the case too."""
        if protection:
            with suppress(PassphraseError):
                return cls.open(path, passphrase=protection)
        return cls.open(path, passphrase=passphrase)

    @property
    def file(self) -> JournalledFile[CaseLayout]:
        """A saved case's."""
        assert self._file
        return self._file

    @property
    def protection(self) -> Protection | None:
        return self._file.protection if self._file else None

    @property
    def needs_protection(self) -> bool:
        """Whether it draws on a protected gallery."""
        return any(step.needs_protection for step in self.contents.steps)

    def refresh(self) -> None:
        """Take in what other writers have added."""
        with self._lock:
            if not self._file:
                return
            known = self.contents.steps
            with self._file.reading() as layout:
                if layout.log.hash_at(len(known)) != self.contents.log_hash:
                    raise GalleryError(
                        f"{self.path} has been replaced by another case, or by an earlier copy."
                        " Open it again."
                    )
                if len(layout.log) == len(known):
                    return
                arrived = read_steps(layout, len(known))
            self._others_edits.note(known, arrived)
            self.contents = Contents((*known, *arrived))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """In the block `contents` is the latest state, and no one else adds to it."""
        with self._lock, ExitStack() as stack:
            if self._file and not self.read_only:
                stack.enter_context(self._file.alone())
            self.refresh()
            yield

    def save_as(self, path: Path | str, passphrase: Passphrase = None) -> None:
        """Give a quick search a file, with all that was done so far and when."""
        with self._lock:
            if self.path:
                raise InputError(f"The case is already saved, in {self.path}.")
            protection = protection_from(passphrase)
            if self.needs_protection and not protection:
                raise InputError("The work draws on a protected gallery. Protect the case too.")
            with creating(Path(path), FORMAT, protection) as root:
                layout = CaseLayout(root)
                layout.create()
                layout.keep(self._unsaved)
                for step in (*self.contents.steps, Step("save", self.contents.details)):
                    step.write(layout)
                layout.flush()
            self._attach(path, False, protection)
            self._unsaved = {}

    def save_part_as(
        self, path: Path | str, photos: Collection[Digest], passphrase: Passphrase = None
    ) -> Self:
        """A new case, of a quick search's work on those questioned photos and nothing else."""
        part = type(self)()
        with self._lock:
            part._set_steps(tuple(steps_on(self.contents, photos)), self._unsaved)
        part.save_as(path, passphrase)
        return part

    def close(self) -> None:
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, action: str, record: Kind, values: Mapping[Digest, bytes] | None = None) -> Kind:
        """Number a new record and save it, with the photos and arrays that it names."""
        with self.changing():
            number = max(self.contents.latest(type(record)), default=0) + 1
            return self._save(action, replace(record, number=number), values or {})

    @contextmanager
    def _adding(self, *added: tuple[str, Record]) -> Iterator[Contents]:
        """A saved case's contents with new records, which are kept only if the block succeeds."""
        with self.changing():
            contents = self.contents
            with self.file.writing() as layout:
                for action, record in added:
                    number = max(contents.latest(type(record)), default=0) + 1
                    step = Step(action, replace(record, number=number)).write(layout)
                    contents = Contents((*contents.steps, step))
                yield contents
            self.contents = contents

    def photo(self, picture: Picture) -> Photo:
        """The kept original, with its preparation replayed."""
        original = Original(
            picture.name,
            self.value(picture.sha256),
            captured=picture.captured,
            page=picture.page,
            time=picture.seconds,
            file_notes=picture.file_notes,
            reading=picture.reading,
        )
        return decode(original, picture.preparation)

    def array(self, digest: Digest) -> Floats:
        values: Floats = np.load(io.BytesIO(self.value(digest)))
        return values

    def arrays(self, digests: Mapping[str, Digest]) -> dict[str, Floats]:
        return {name: self.array(digest) for name, digest in digests.items()}

    def check_values(self) -> Workflow[None]:
        """Check every photo and array, and the rest of the file. Opening it checked the steps."""
        assert self._file
        with self._file.reading("verifying it") as layout:
            digests = list(layout)
            layout.check_unused_room()
        self._file.try_change()
        if missing := set().union(*(s.digests for s in self.contents.steps)).difference(digests):
            raise DamageError(f"the value with the hash {min(missing)} is missing")
        for done, digest in enumerate(digests):
            yield Progress("Checking hashes", done, len(digests))
            self.value(digest)

    def forget_erased(self, gallery: Gallery) -> None:
        """A quick search drops the photos that have left the gallery. A saved case keeps them."""
        with self._lock:
            if not self.path:
                self._set_steps(tuple(without_erased(self.contents.steps, gallery)), self._unsaved)

    def _set_steps(self, steps: tuple[Step, ...], values: Mapping[Digest, bytes]) -> None:
        named = set().union(*(step.digests for step in steps))
        self.contents = Contents(steps)
        self._unsaved = {key: value for key, value in values.items() if key in named}

    def _attach(self, path: Path | str, read_only: bool, passphrase: Passphrase) -> None:
        file = JournalledFile(
            Path(path), FORMAT, read_only=read_only, passphrase=passphrase, migration=MIGRATION
        )
        try:
            with file.reading() as layout:
                self.contents = Contents(tuple(read_steps(layout)))
        except BaseException:
            file.close()
            raise
        self._file, self.path, self.read_only = file, file.path, file.read_only

    def _edit(self, action: str, record: Kind, changes: Mapping[str, Any]) -> Kind:
        edited = replace(record, **changes)
        if plain(edited) == plain(record):
            return record
        self._save(action, edited, {})
        self._others_edits.tell(record, edited)
        return edited

    def _require_protected(self) -> None:
        if not self.protection:
            raise InputError(
                f"{self.path} is not protected, so it takes nothing from a protected gallery."
                " Protect the case first, or start a new one."
            )

    def _save(self, action: str, record: Kind, values: Mapping[Digest, bytes]) -> Kind:
        step = Step(action, record)
        if self._file:
            if not self.protection and step.needs_protection:
                self._require_protected()
            with self._file.writing() as layout:
                layout.keep(values)
                step = step.write(layout)
        else:
            self._unsaved |= values
        self.contents = Contents((*self.contents.steps, step))
        return record

    def value(self, digest: Digest) -> bytes:
        """The bytes of a photo, an array or a definition that a record names."""
        with self._lock:
            if not self._file:
                if digest not in self._unsaved:
                    raise InputError("That photo has been erased from the gallery.")
                return self._unsaved[digest]
            with self._file.reading() as layout:
                return layout[digest]
