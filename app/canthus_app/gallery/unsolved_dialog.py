"""Editing or erasing an unsolved face."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from canthus.gallery.conflicts import combined
from canthus.gallery.erasure import COPIES_REMAIN, Remains
from canthus.gallery.unsolved import UnsolvedFace, edit_unsolved, erase_unsolved
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.erasing import reason_box
from canthus_app.gallery.subject_dialog import DateEdit
from canthus_app.state import AppState
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label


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

    def change(self) -> Callable[[], Remains]:
        gallery, identifier, reason = self.gallery, self._id, self.reason.text()
        return lambda: erase_unsolved(gallery, identifier, reason)
