"""Adding a subject, and editing their label, fields, review-by date and legal hold."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from canthus.gallery.adding import add_subject
from canthus.gallery.conflicts import combined, combined_fields
from canthus.gallery.editing import edit_subject
from canthus.gallery.records import Subject
from canthus.media.dates import parse_date
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.gallery.field_editor import FieldEditor
from canthus_app.state import AppState
from canthus_app.widgets.prompt import form

SUGGESTED_FIELDS = 6  # of those that others have


class DateEdit(QLineEdit):
    """A date in any usual spelling, or none."""

    def __init__(self, day: date | None) -> None:
        super().__init__(str(day or ""), placeholderText="YYYY-MM-DD")

    def set_date(self, day: date | None) -> None:
        self.setText(str(day or ""))

    def date(self) -> date | None:
        return parse_date(self.text()) if self.text().strip() else None


class SubjectDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, subject: Subject | None = None) -> None:
        title, verb = ("Edit the subject", "Save") if subject else ("Add a subject", "Add")
        super().__init__(state, parent, title, verb)
        self.resize(540, 460)
        self._subject = subject
        self.label = QLineEdit(subject.label if subject else "")
        self.label.setPlaceholderText("A name or a reference")
        self.review_by = DateEdit(subject.review_by if subject else None)
        self.hold = QCheckBox("Legal hold: nothing of theirs can be erased")
        self.hold.setChecked(bool(subject and subject.legal_hold))
        known = state.summary.fields if state.summary else ()
        blank = dict.fromkeys(known[:SUGGESTED_FIELDS], "")
        self.fields = FieldEditor("Fields", {**blank, **(subject.fields if subject else {})}, known)
        self.rows, self.add_field = self.fields.rows, self.fields.add_field
        self.body.addLayout(
            form(("&Label", self.label), ("&Review by", self.review_by), ("", self.hold))
        )
        self.body.addWidget(self.fields, 1)
        self.label.setFocus()

    def change(self) -> Callable[[], Subject]:
        gallery, known, label = self.gallery, self._subject, self.label.text()
        fields, review_by, hold = self.fields.typed(), self.review_by.date(), self.hold.isChecked()

        def save() -> Subject:
            subject = known or add_subject(gallery, label, fields)
            edited = replace(subject, label=label, review_by=review_by, legal_hold=hold)
            return edit_subject(gallery, replace(edited, fields=fields))

        return save

    def take_up(self, current: Subject) -> bool:
        seen, self._subject = self._subject or current, current
        self.label.setText(combined(seen.label, self.label.text(), current.label))
        self.review_by.set_date(combined(seen.review_by, self.review_by.date(), current.review_by))
        self.hold.setChecked(combined(seen.legal_hold, self.hold.isChecked(), current.legal_hold))
        self.fields.set_fields(combined_fields(seen.fields, self.fields.typed(), current.fields))
        return True
