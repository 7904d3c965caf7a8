"""Asking before a subject or a photo is erased."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from canthus.gallery.erasure import COPIES_REMAIN, Erasure, Remains, erase, remove_photo
from canthus.gallery.fields import names_of
from canthus.gallery.naming import hide_names
from canthus_app.gallery.audit_trail import AuditTrail
from canthus_app.gallery.came_with import CameWith
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.state import AppState
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card
from canthus_app.widgets.prompt import form
from canthus_app.widgets.text import Label, counted


def reason_box(state: AppState) -> QLineEdit:
    return QLineEdit(AuditTrail.of(state).purpose, placeholderText="For the gallery's log")


class EraseDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Erase this subject?", "Erase", lasting=True)
        subject = card.record
        self._subject, self.reason = subject, reason_box(state)
        photos = counted(len(subject.photo_ids) + len(subject.review_ids), "photo")
        words = (
            f"Their label and fields, and {photos} with landmarks and templates, are overwritten"
            f" in the gallery's file. This cannot be undone.\n\n{COPIES_REMAIN}"
        )
        self.body.addWidget(CardTile(card))
        self.body.addWidget(Label(words, wrap=True))
        self.body.addLayout(form(("&Reason", self.reason)))
        if subject.legal_hold:
            self.proceed.setEnabled(False)
            self.notice.warning("A legal hold blocks erasure. Edit the subject to lift it.")

    def change(self) -> Callable[[], Erasure]:
        return partial(erase, self.gallery, self._subject.id, self.reason.text(), [self._subject])

    def finish(self, outcome: Erasure) -> None:
        trail, names = (
            AuditTrail.of(self.state),
            names_of(self._subject.label, self._subject.fields),
        )
        trail.state_reason(hide_names(trail.reason, names=names))
        super().finish(outcome)


class RemovePhotoDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, card: Card) -> None:
        super().__init__(state, parent, "Remove this photo?", "Remove", lasting=True)
        self._photo, self.reason = card.record, reason_box(state)
        words = (
            "The photo and all that was made from it are overwritten in the gallery's file."
            f" This cannot be undone.\n\n{COPIES_REMAIN}"
        )
        self.body.addWidget(CardTile(card))
        self.body.addWidget(CameWith("What came with it goes too", card.record.particulars))
        self.body.addWidget(Label(words, wrap=True))
        self.body.addLayout(form(("&Reason", self.reason)))

    def change(self) -> Callable[[], Remains]:
        return partial(
            remove_photo, self.gallery, self._photo.id, self.reason.text(), [self._photo]
        )
