"""Keeping a probe as an unsolved face, and editing or erasing one."""

from collections.abc import Callable, Sequence
from datetime import date

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from canthus.errors import InputError
from canthus.face.face import Face
from canthus.gallery.conflicts import combined
from canthus.gallery.erasure import COPIES_REMAIN
from canthus.gallery.thumbnail import make_thumbnail
from canthus.gallery.unsolved import UnsolvedFace, edit_unsolved, erase_unsolved
from canthus.media.photo import Photo
from canthus.progress import Workflow
from canthus.workflows.unsolved import RATE, REVIEW_AFTER, Kept, add_unsolved
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.card_painting import CardTile
from canthus_app.gallery.cards import Card
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.erasing import reason_box
from canthus_app.gallery.subject_dialog import DateEdit
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label, counted

PICTURES_SHOWN = 4


def keep_as_unsolved(
    parent: QWidget, state: AppState, faces: Sequence[tuple[Photo, Face]]
) -> "KeepUnsolvedDialog | None":
    """Opens the dialog for images of one person, or tells the window why it cannot."""
    if state.gallery is None:
        state.warned.emit("An unsolved face is kept in a gallery. Open or create one first.")
    elif cause := state.gallery.read_only:
        state.warned.emit(f"Nothing can be kept in this gallery, because {cause}.")
    else:
        dialog = KeepUnsolvedDialog(state, parent, faces)
        dialog.open()
        return dialog
    return None


class KeepUnsolvedDialog(ChangeDialog):
    def __init__(
        self, state: AppState, parent: QWidget, faces: Sequence[tuple[Photo, Face]]
    ) -> None:
        super().__init__(state, parent, "Keep as an unsolved face", "Keep")
        self.setMinimumWidth(520)
        self._faces, self._kept, self.tile = faces, False, CardTile(height=72)
        self.reference = QLineEdit(AuditTrail.of(state).case_reference)
        self.reference.setPlaceholderText("The case's reference")
        self.review_by = DateEdit(date.today() + REVIEW_AFTER)
        words = (
            "It is compared with everyone who is or will be enrolled, and with other cases'"
            " unsolved faces. No search lists it. If its person is never enrolled, the chance"
            f" that it ever raises a hit is at most 1 in {1 / RATE:.0f}."
        )
        self._advice = Label(words, "muted", wrap=True)
        self.body.addWidget(self.tile)
        self.body.addLayout(form(("Re&ference", self.reference), ("&Review by", self.review_by)))
        self.body.addWidget(self._advice)
        self.reference.setFocus()
        Job(self).start(lambda: _preview(faces), self.tile.set_card)

    def change(self) -> Callable[[], Workflow[Kept]]:
        state, gallery, faces = self.state, self.gallery, self._faces
        reference, review_by = self.reference.text(), self.review_by.date()

        def keep() -> Workflow[Kept]:
            kept = yield from add_unsolved(state.engine(), gallery, faces, reference, review_by)
            if kept.face is None:
                raise InputError(kept.message)
            return kept

        return keep

    def finish(self, outcome: Kept) -> None:
        """It stays open to say what came of it, since its owner is not the Gallery workspace."""
        lines = [outcome.message]
        lines += [
            f"{self._faces[n][0].name} was left out. {w}" for n, w in outcome.left_out.items()
        ]
        if outcome.hits:
            lines.append(f"It has {counted(len(outcome.hits), 'hit')}, in the Gallery workspace.")
        (self.notice.warning if lines[1:] else self.notice.info)("\n".join(lines))
        self.inputs.setEnabled(False)
        self.proceed.hide()
        self.cancel.setText("Close")
        self.cancel.setFocus()
        self.made.emit(outcome)
        self.state.gallery_changed.emit()


class EditUnsolvedDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Edit the unsolved face", "Save")
        self._face: UnsolvedFace = card.record
        self.reference = QLineEdit(self._face.reference)
        self.review_by = DateEdit(self._face.review_by)
        self.hold = QCheckBox("Legal hold: it cannot be erased")
        self.hold.setChecked(self._face.legal_hold)
        lines = ("Re&ference", self.reference), ("&Review by", self.review_by), ("", self.hold)
        self.body.addWidget(CardTile(card))
        self.body.addLayout(form(*lines))
        self.reference.setFocus()

    def change(self) -> Callable[[], UnsolvedFace]:
        gallery, face = self.gallery, self._face
        typed = self.reference.text(), self.review_by.date(), self.hold.isChecked()
        return lambda: edit_unsolved(gallery, face, *typed)

    def take_up(self, current: UnsolvedFace) -> bool:
        seen, self._face = self._face, current
        self.reference.setText(combined(seen.reference, self.reference.text(), current.reference))
        self.review_by.set_date(combined(seen.review_by, self.review_by.date(), current.review_by))
        self.hold.setChecked(combined(seen.legal_hold, self.hold.isChecked(), current.legal_hold))
        return True


class EraseUnsolvedDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Erase this unsolved face?", "Erase", lasting=True)
        self._id: str = card.record.id
        words = (
            "Its images, templates and hits are overwritten in the gallery's file, and no later"
            f" enrolment is compared with it. This cannot be undone.\n\n{COPIES_REMAIN}"
        )
        self.reason = reason_box(state)
        self.body.addWidget(CardTile(card))
        self.body.addWidget(Label(words, wrap=True))
        self.body.addLayout(form(("&Reason", self.reason)))
        if card.record.legal_hold:
            self.proceed.setEnabled(False)
            self.notice.warning("A legal hold blocks erasure. Edit the unsolved face to lift it.")

    def change(self) -> Callable[[], str]:
        gallery, identifier, reason = self.gallery, self._id, self.reason.text()
        return lambda: erase_unsolved(gallery, identifier, reason)[0]


def _preview(faces: Sequence[tuple[Photo, Face]]) -> Card:
    shown = (make_thumbnail(photo.pixels, face) for photo, face in faces[:PICTURES_SHOWN])
    pictures = tuple(map(QImage.fromData, shown))
    return Card(None, counted(len(faces), "image"), faces[0][0].name, pictures)
