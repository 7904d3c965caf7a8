"""Opens the dialog for each change, whichever page asked, and tells all pages what came of it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal

from canthus.arrays import Integers
from canthus.errors import InputError
from canthus.gallery.erasure import COPIES_REMAIN, Erasure, Remains
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import Subject
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.erasing import EraseDialog, RemovePhotoDialog
from canthus_app.gallery.listings import subject_listing
from canthus_app.gallery.photo_dialogs import LandmarksDialog, OriginDialog
from canthus_app.gallery.regrouping import MergeDialog, MoveDialog, SeparateDialog, SplitDialog
from canthus_app.gallery.subject_chooser import SubjectChooser
from canthus_app.gallery.subject_dialog import SubjectDialog
from canthus_app.gallery.unsolved_dialog import EditUnsolvedDialog, EraseUnsolvedDialog
from canthus_app.jobs import Job
from canthus_app.widgets.cards import Card
from canthus_app.workspace import Workspace


class Changes(QObject):
    arose = Signal(str)  # the id of a subject who was added, split off or merged into
    erased = Signal(Erasure)
    unsolved_erased = Signal(object)  # its `Remains`
    photo_removed = Signal(str)  # its id
    noted = Signal(object)  # the `Remains` of a removed photo
    failed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._state, self._over = workspace.state, workspace
        self._reading = Job(self)
        self._reading.failed.connect(self.failed)

    @property
    def allowed(self) -> bool:
        return self._state.gallery is not None and not self._state.gallery.read_only

    def add_subject(self) -> None:
        self._open(SubjectDialog(self._state, self._over), self._arise)

    def edit_subject(self, subject: Card) -> None:
        self._open(SubjectDialog(self._state, self._over, subject.record))

    def merge(self, first: Card, second: Card) -> None:
        self._open(MergeDialog(self._state, self._over, first, second), self._arise)

    def merge_with_another(self, subject: Card) -> None:
        self._choose(
            "Merge with whom?", subject.record.id, lambda other: self.merge(subject, other)
        )

    def merge_rows(self, rows: Integers) -> None:
        gallery = self._gallery

        def read() -> list[Card]:
            cards = [card for card in subject_listing(gallery, rows).page(0) if card]
            if len(cards) != 2:
                raise InputError("One of the two subjects is no longer in the gallery.")
            return cards

        self._reading.start(read, lambda cards: self.merge(*cards))

    def split(self, subject: Card) -> None:
        self._open(SplitDialog(self._state, self._over, subject.record), self._arise)

    def erase(self, subject: Card) -> None:
        self._open(EraseDialog(self._state, self._over, subject), self.erased.emit)

    def correct(self, photo: Card) -> None:
        self._open(LandmarksDialog(self._state, self._over, photo))

    def edit_origin(self, photo: Card) -> None:
        self._open(OriginDialog(self._state, self._over, photo))

    def move_photo(self, photo: Card) -> None:
        self._choose(
            "Whose photo is it?",
            photo.record.subject_id,
            lambda subject: self._open(MoveDialog(self._state, self._over, photo, subject)),
        )

    def separate(self, photo: Card) -> None:
        self._open(SeparateDialog(self._state, self._over, photo))

    def remove_photo(self, photo: Card) -> None:
        dialog = RemovePhotoDialog(self._state, self._over, photo)
        self._open(dialog, lambda remains: self._removed(photo.record.id, remains))

    def edit_unsolved(self, face: Card) -> None:
        self._open(EditUnsolvedDialog(self._state, self._over, face))

    def erase_unsolved(self, face: Card) -> None:
        self._open(EraseUnsolvedDialog(self._state, self._over, face), self.unsolved_erased.emit)

    def _removed(self, photo_id: str, remains: Remains) -> None:
        self.photo_removed.emit(photo_id)
        if remains.message != COPIES_REMAIN:  # which the dialog has said
            self.noted.emit(remains)

    @property
    def _gallery(self) -> Gallery:
        assert self._state.gallery is not None
        return self._state.gallery

    def _choose(self, title: str, other_than: str, then: Callable[[Card], object]) -> None:
        SubjectChooser(self._gallery, self._over, title, other_than, then).open()

    def _open(self, dialog: ChangeDialog, then: Callable[[Any], object] | None = None) -> None:
        if then:
            dialog.made.connect(lambda outcome: then(outcome))
        dialog.open()

    def _arise(self, subject: Subject) -> None:
        self.arose.emit(subject.id)
