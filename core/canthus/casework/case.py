"""A case, in memory for a quick search or in a file. Each change is saved as it is made."""

import io
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from canthus.arrays import Floats
from canthus.casework.checklist import CURRENT, checklist
from canthus.casework.contents import Contents, Kind
from canthus.casework.forgetting import without_erased
from canthus.casework.layout import FORMAT, Layout
from canthus.casework.records import (
    BlindReview,
    Details,
    Digest,
    Examination,
    Exhibit,
    Listed,
    Picture,
    Probe,
    Search,
)
from canthus.casework.steps import Step, plain, read_steps
from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.media.photo import Photo, decode_photo
from canthus.storage.creation import creating
from canthus.storage.file import JournalledFile

SUFFIX = ".case"


class Case:
    """Any thread may call it. Its attributes can be read without waiting."""

    def __init__(self) -> None:
        self.contents = Contents((Step("create", Details(number=1)),))
        self.path: Path | None = None
        self.read_only: str | None = None  # the reason, which follows "because"
        self._file: JournalledFile[Layout] | None = None
        self._unsaved: dict[Digest, bytes] = {}
        self._turn = threading.RLock()

    @classmethod
    def create(cls, path: Path) -> Self:
        case = cls()
        case.save_as(path)
        return case

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        """A case that this instance cannot change opens read-only."""
        case = cls()
        case._attach(JournalledFile(path, FORMAT, read_only=read_only))
        return case

    def save_as(self, path: Path) -> None:
        """Give a quick search a file, with all that was done so far and when."""
        with self._turn:
            if self.path:
                raise InputError(f"The case is already saved, in {self.path}.")
            with creating(path, FORMAT) as root:
                layout = Layout(root)
                layout.create()
                layout.keep(self._unsaved)
                for step in (*self.contents.steps, Step("save", self.contents.details)):
                    step.write(layout)
                layout.flush()
            self._attach(JournalledFile(path, FORMAT))
            self._unsaved = {}

    def close(self) -> None:
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def require_writable(self) -> None:
        if self._file:
            self._file.require_writable()

    def edit_details(self, **changes: str) -> Details:
        with self._turn:
            return self._edit("edit details", self.contents.details, changes)

    def add_probe(self, photo: Photo) -> Probe:
        return self.add("add probe", Probe(picture_of(photo)), {photo.sha256: photo.data})

    def edit_probe(self, number: int, **changes: Any) -> Probe:
        with self._turn:
            action = "mark face" if "marking" in changes else "edit probe"
            return self._edit(action, self.get(Probe, number), changes)

    def add_review(self, search: int, order: Sequence[int], chosen: Sequence[int]) -> BlindReview:
        review = BlindReview(self.get(Search, search).number, tuple(order), tuple(chosen))
        return self.add("blind review", review)

    def examine_candidate(self, search: int, rank: int) -> Examination:
        """The examination of that face and that photo, begun now unless there is one."""
        with self._turn:
            found, known = self.get(Search, search), self._listed(search, rank).exhibit
            assert found.probe and found.marking
            for each in self.contents.examinations.values():
                same_photo = each.known.photo_id == known.photo_id
                if same_photo and each.search and self.get(Search, each.search).same_face(found):
                    return each
            questioned = Exhibit(self.get(Probe, found.probe).picture, found.marking.face)
            return self.add("examine", Examination(questioned, known, CURRENT, search, rank))

    def examine_photos(
        self, questioned: Photo, known: Photo, faces: Sequence[Face | None] = (None, None)
    ) -> Examination:
        one, other = Exhibit(picture_of(questioned), faces[0]), Exhibit(picture_of(known), faces[1])
        originals = {photo.sha256: photo.data for photo in (questioned, known)}
        return self.add("examine", Examination(one, other, CURRENT), originals)

    def edit_examination(self, number: int, **changes: Any) -> Examination:
        with self._turn:
            before = self.get(Examination, number)
            after = replace(before, **changes)
            checklist(after.checklist).require_fitting(after)
            action = "edit examination"
            if after.opinion != before.opinion:
                action = "opinion"
            elif after.second_opinion != before.second_opinion:
                action = "second opinion"
            return self._edit(action, before, changes)

    def add(self, action: str, record: Kind, values: Mapping[Digest, bytes] | None = None) -> Kind:
        """Number a new record and save it, with the photos and arrays that it names."""
        with self._turn:
            number = max(self.contents.latest(type(record)), default=0) + 1
            return self._save(action, replace(record, number=number), values or {})

    def get(self, kind: type[Kind], number: int) -> Kind:
        if record := self.contents.latest(kind).get(number):
            return record
        raise InputError(f"The case has no {kind.__name__.lower()} {number}.")

    def photo(self, picture: Picture) -> Photo:
        photo = decode_photo(self._value(picture.sha256), picture.name)
        return replace(photo, captured=picture.captured, page=picture.page, time=picture.seconds)

    def array(self, digest: Digest) -> Floats:
        values: Floats = np.load(io.BytesIO(self._value(digest)))
        return values

    def arrays(self, digests: Mapping[str, Digest]) -> dict[str, Floats]:
        return {name: self.array(digest) for name, digest in digests.items()}

    def forget_erased(self, gallery: Gallery) -> None:
        """A quick search lets go of photos that have left the gallery. A saved case keeps them."""
        with self._turn:
            if not self.path:
                self.contents = Contents(tuple(without_erased(self.contents.steps, gallery)))
                named = set().union(*(step.digests for step in self.contents.steps))
                self._unsaved = {key: v for key, v in self._unsaved.items() if key in named}

    def _listed(self, search: int, rank: int) -> Listed:
        for listed in self.get(Search, search).candidates:
            if listed.rank == rank:
                return listed
        raise InputError(f"Search {search} has no one at rank {rank}.")

    def _attach(self, file: JournalledFile[Layout]) -> None:
        try:
            with file.reading() as layout:
                self.contents = Contents(tuple(read_steps(layout)))
        except BaseException:
            file.close()
            raise
        self._file, self.path, self.read_only = file, file.path, file.read_only

    def _edit(self, action: str, record: Kind, changes: Mapping[str, Any]) -> Kind:
        edited = replace(record, **changes)
        return record if plain(edited) == plain(record) else self._save(action, edited, {})

    def _save(self, action: str, record: Kind, values: Mapping[Digest, bytes]) -> Kind:
        step = Step(action, record)
        if self._file:
            with self._file.writing() as layout:
                layout.keep(values)
                step = step.write(layout)
        else:
            self._unsaved |= values
        self.contents = Contents((*self.contents.steps, step))
        return record

    def _value(self, digest: Digest) -> bytes:
        with self._turn:
            if not self._file:
                if digest not in self._unsaved:
                    raise InputError("That photo has been erased from the gallery.")
                return self._unsaved[digest]
            with self._file.reading() as layout:
                return layout[digest]


def picture_of(photo: Photo) -> Picture:
    height, width = photo.pixels.shape[:2]
    return Picture(
        photo.sha256, photo.name, width, height, "", photo.captured, photo.page, photo.time
    )
