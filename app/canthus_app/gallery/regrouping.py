"""Changing which photos are one person's: merging, splitting and moving."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QRadioButton, QWidget

from canthus.errors import InputError
from canthus.gallery.editing import merge, move_photo, split
from canthus.gallery.fields import ALIASES
from canthus.gallery.records import Subject
from canthus_app.gallery.came_with import CameWith
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.listings import photo_listing
from canthus_app.state import AppState
from canthus_app.widgets.card_grid import CardGrid
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card, CardModel
from canthus_app.widgets.controls import row
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label

TILE = 88


class MergeDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, first: Card, second: Card) -> None:
        super().__init__(state, parent, "Merge two subjects into one?", "Merge", lasting=True)
        self.setMinimumWidth(500)
        self._subjects: tuple[Subject, Subject] = first.record, second.record
        self.keep = [QRadioButton("Keep this label and id") for _ in self._subjects]
        self.keep[0].setChecked(True)
        for card, choice in zip((first, second), self.keep):
            self.body.addLayout(row(CardTile(card, TILE), choice))
        words = (
            "The one who remains gets the photos and fields of both, any legal hold and the"
            f" earlier review-by date. The other label is kept as “{ALIASES}”."
        )
        self.body.addWidget(Label(words, "muted", wrap=True))

    def change(self) -> Callable[[], Subject]:
        gallery = self.gallery
        keep, absorbed = self._subjects[:: 1 if self.keep[0].isChecked() else -1]
        return lambda: merge(gallery, keep.id, absorbed.id, [keep, absorbed])


class SplitDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, subject: Subject) -> None:
        super().__init__(state, parent, "Split off a new subject", "Split")
        self.resize(560, 480)
        self._subject = subject
        self.photos = CardModel(self)
        self.grid = CardGrid("Photos to split off", self.photos, 96)
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
        self.label = QLineEdit(placeholderText="A name or a reference")
        self.body.addWidget(Label("Pick the photos that show someone else.", "muted"))
        self.body.addWidget(self.grid, 1)
        self.body.addLayout(form(("&Label of the new subject", self.label)))
        self.photos.failed.connect(self.notice.error)
        gallery = self.gallery
        self.photos.load(lambda: photo_listing(gallery, subject))

    def change(self) -> Callable[[], Subject]:
        gallery, label, every = self.gallery, self.label.text(), self._subject.photo_ids
        chosen = [every[index.row()] for index in self.grid.selectionModel().selectedRows()]
        if not 0 < len(chosen) < len(every):
            raise InputError("Pick at least one photo, and leave at least one.")
        return partial(split, gallery, chosen, label, [self._subject])


class SeparateDialog(ChangeDialog):
    """For a photo in the review queue that shows someone who is not in the gallery yet."""

    def __init__(self, state: AppState, parent: QWidget, photo: Card) -> None:
        super().__init__(state, parent, "Give this photo to a new subject?", "Add the subject")
        self._photo = photo.record
        self.label = QLineEdit(placeholderText="A name or a reference")
        self.body.addWidget(CardTile(photo, TILE))
        self.body.addWidget(CameWith("What came with it goes along", photo.record.particulars))
        self.body.addLayout(form(("&Label of the new subject", self.label)))
        self.label.setFocus()

    def change(self) -> Callable[[], Subject]:
        return partial(split, self.gallery, [self._photo.id], self.label.text(), [self._photo])


class MoveDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, photo: Card, subject: Card) -> None:
        super().__init__(state, parent, "Move this photo?", "Move")
        self._photo, self._subject = photo.record, subject.record
        self.body.addWidget(CardTile(photo, TILE))
        self.body.addWidget(CameWith("What came with it goes along", photo.record.particulars))
        self.body.addWidget(Label("It will belong to", "muted"))
        self.body.addWidget(CardTile(subject, TILE))

    def change(self) -> Callable[[], None]:
        photo, subject = self._photo, self._subject
        return partial(move_photo, self.gallery, photo.id, subject.id, [photo, subject])
