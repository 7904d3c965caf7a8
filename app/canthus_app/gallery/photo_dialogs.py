"""Correcting an enrolled photo: what is said of it, and its landmarks."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.gallery.conflicts import combined, combined_fields
from canthus.gallery.editing import edit_photo
from canthus.gallery.records import Particulars, StoredPhoto
from canthus.workflows.correct import correct, stored_pixels
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.field_editor import FieldEditor
from canthus_app.gallery.subject_dialog import DateEdit
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card
from canthus_app.widgets.controls import action
from canthus_app.widgets.face_editor import FaceEditor
from canthus_app.widgets.prompt import form


class OriginDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Edit what came with the photo", "Save")
        self.resize(540, 520)
        self._photo: StoredPhoto = card.record
        self.source = QLineEdit(self._photo.origin.source)
        self.source.setPlaceholderText("Who or what supplied it")
        self.captured = DateEdit(self._photo.origin.captured)
        came_with, known = self._photo.particulars, state.summary.fields if state.summary else ()
        self.review_by = DateEdit(came_with.review_by)
        self.fields = FieldEditor("This photo's fields", came_with.fields, known)
        dates = ("&Captured", self.captured), ("&Review by", self.review_by)
        self.body.addWidget(CardTile(card))
        self.body.addLayout(form(("&Source", self.source), *dates))
        self.body.addWidget(self.fields, 1)
        self.source.setFocus()

    def change(self) -> Callable[[], None]:
        gallery, photo = self.gallery, self._photo
        source, captured = self.source.text().strip(), self.captured.date()
        origin = replace(photo.origin, source=source, captured=captured)
        came_with = Particulars(self.fields.typed(), self.review_by.date())
        return lambda: edit_photo(gallery, photo.id, origin, came_with, [photo])

    def take_up(self, current: StoredPhoto) -> bool:
        seen, self._photo = self._photo, current
        before, theirs = seen.particulars, current.particulars
        self.source.setText(combined(seen.origin.source, self.source.text(), current.origin.source))
        days = seen.origin.captured, self.captured.date(), current.origin.captured
        self.captured.set_date(combined(*days))
        self.review_by.set_date(combined(before.review_by, self.review_by.date(), theirs.review_by))
        self.fields.set_fields(combined_fields(before.fields, self.fields.typed(), theirs.fields))
        return True


class LandmarksDialog(ChangeDialog):
    after_conflict = "Save again to put your landmarks on the photo as it is now."

    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Correct the landmarks", "Save")
        self.resize(720, 620)
        photo: StoredPhoto = card.record
        self._photo, gallery = photo, self.gallery
        self.editor = FaceEditor(state)
        self.body.addWidget(self.editor)
        history, keys = self.editor.undo_stack, QKeySequence.StandardKey
        self.addAction(action(self, "Undo", history.undo, keys.Undo))
        self.addAction(action(self, "Redo", history.redo, keys.Redo))
        self.editor.face_changed.connect(self._allow)
        self.editor.fitting.busy_changed.connect(self._allow)
        self._allow()
        self.editor.view.setFocus()
        reading = Job(self)
        reading.failed.connect(self.notice.error)
        reading.start(
            lambda: stored_pixels(gallery, photo.id),
            lambda pixels: self.editor.edit(pixels, [photo.face]),
        )

    def change(self) -> Callable[[], StoredPhoto]:
        state, gallery, photo, face = self.state, self.gallery, self._photo, self.editor.face
        assert face
        return lambda: correct(state.engine(), gallery, photo.id, face, [photo])

    def take_up(self, current: StoredPhoto) -> bool:
        self._photo = current
        return True

    def _allow(self) -> None:
        corrected = self.editor.face not in (None, self._photo.face)
        self.proceed.setEnabled(corrected and not self.editor.fitting.busy)
