"""Adding a subject, and editing their label, fields, review-by date and legal hold."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit, QWidget

from canthus.errors import InputError
from canthus.gallery.adding import add_subject
from canthus.gallery.editing import edit_subject
from canthus.gallery.fields import LONGEST_VALUE, fold
from canthus.gallery.records import Subject
from canthus.media.dates import parse_date
from canthus_app.gallery.change_dialog import ChangeDialog
from canthus_app.state import AppState
from canthus_app.theme import theme
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.prompt import form
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label

SUGGESTED_FIELDS = 6  # of those that others have


class DateEdit(QLineEdit):
    """A date in any usual spelling, or none."""

    def __init__(self, day: date | None) -> None:
        super().__init__(str(day or ""), placeholderText="YYYY-MM-DD")

    def date(self) -> date | None:
        return parse_date(self.text()) if self.text().strip() else None


class FieldRow(QWidget):
    def __init__(self, name: str, value: str, known: tuple[str, ...]) -> None:
        super().__init__()
        self.name = QLineEdit(name, placeholderText="Field")
        self.name.setAccessibleName("Field")
        self.name.setFixedWidth(150)
        completer = QCompleter(known, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self.name.setCompleter(completer)
        if popup := completer.popup():
            popup.setObjectName("completions")
            theme().dress(popup)
        self.value = QLineEdit(placeholderText="Value")
        self.value.setAccessibleName(name or "Value")
        self.value.setMaxLength(2 * LONGEST_VALUE)  # Qt's own limit would cut a long note short
        self.value.setText(value)
        for edit in (self.name, self.value):
            edit.setCursorPosition(0)
        self.remove = tool_button(action(self, "Remove this field", self._remove, icon="close"))
        self.setLayout(row(self.name, self.value, self.remove))

    def _remove(self) -> None:
        self.value.clear()
        self.hide()


class SubjectDialog(ChangeDialog):
    def __init__(self, state: AppState, parent: QWidget, subject: Subject | None = None) -> None:
        title, verb = ("Edit the subject", "Save") if subject else ("Add a subject", "Add")
        super().__init__(state, parent, title, verb)
        self.resize(540, 460)
        self._subject = subject
        self._known = state.summary.fields if state.summary else ()
        self.label = QLineEdit(subject.label if subject else "")
        self.label.setPlaceholderText("A name or a reference")
        self.review_by = DateEdit(subject.review_by if subject else None)
        self.hold = QCheckBox("Legal hold: nothing of theirs can be erased")
        self.hold.setChecked(bool(subject and subject.legal_hold))
        self.rows: list[FieldRow] = []
        self._fields = column(spacing=4)
        self._area = scrolling(self._fields)
        self.add_field = button("Add a field", self._new_field)
        self.add_field.setFlat(True)
        self.add_field.setAutoDefault(False)
        self.body.addLayout(
            form(("&Label", self.label), ("&Review by", self.review_by), ("", self.hold))
        )
        self.body.addLayout(row(Label("Fields", "strong"), None, self.add_field))
        self.body.addWidget(self._area, 1)
        self.setTabOrder(self.hold, self.add_field)
        blank = dict.fromkeys(self._known[:SUGGESTED_FIELDS], "")
        for name, value in ({**blank, **(subject.fields if subject else {})} or {"": ""}).items():
            self._append(name, value)
        self.label.setFocus()

    def change(self) -> Callable[[], Subject]:
        gallery, known, label = self.gallery, self._subject, self.label.text()
        fields, review_by, hold = self._typed(), self.review_by.date(), self.hold.isChecked()

        def save() -> Subject:
            subject = known or add_subject(gallery, label, fields)
            edited = replace(subject, label=label, review_by=review_by, legal_hold=hold)
            return edit_subject(gallery, replace(edited, fields=fields))

        return save

    def _typed(self) -> dict[str, str]:
        fields: dict[str, str] = {}
        for name, value in ((each.name.text(), each.value.text()) for each in self.rows):
            if value.strip():
                if fold(name) in map(fold, fields):
                    raise InputError(f"Two fields are named “{name}”. Rename or remove one.")
                fields[name] = value
        return fields

    def _append(self, name: str, value: str) -> FieldRow:
        before: QWidget = self.rows[-1].remove if self.rows else self.add_field
        field = FieldRow(name, value, self._known)
        self.rows.append(field)
        self._fields.addWidget(field)
        for part in (field.name, field.value, field.remove):
            self.setTabOrder(before, part)
            before = part
        return field

    def _new_field(self) -> None:
        field = self._append("", "")
        field.name.setFocus()
        QTimer.singleShot(0, self, lambda: self._area.ensureWidgetVisible(field))
