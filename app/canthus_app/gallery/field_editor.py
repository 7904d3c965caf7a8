"""Rows in which fields are named, filled and removed."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from canthus.errors import InputError
from canthus.gallery.fields import fold
from canthus.media.text_limits import LONGEST_VALUE
from canthus_app.theme import MARGIN, theme
from canthus_app.widgets.controls import action, button, column, row, tool_button
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label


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


class FieldEditor(QWidget):
    def __init__(self, title: str, fields: Mapping[str, str], known: tuple[str, ...]) -> None:
        super().__init__()
        self._known = known
        self.rows: list[FieldRow] = []
        self._fields = column(spacing=4)
        self._area = scrolling(self._fields)
        self.add_field = button("Add a field", self._new_field)
        self.add_field.setFlat(True)
        self.add_field.setAutoDefault(False)
        heading = row(Label(title, "strong"), None, self.add_field)
        self.setLayout(column(heading, self._area, spacing=MARGIN))
        for name, value in (fields or {"": ""}).items():
            self._append(name, value)

    def typed(self) -> dict[str, str]:
        fields: dict[str, str] = {}
        for name, value in ((each.name.text(), each.value.text()) for each in self.rows):
            if value.strip():
                if fold(name) in map(fold, fields):
                    raise InputError(f"Two fields are named “{name}”. Rename or remove one.")
                fields[name] = value
        return fields

    def set_fields(self, fields: Mapping[str, str]) -> None:
        left = dict(fields)
        for each in (each for each in self.rows if not each.isHidden()):
            each.value.setText(left.pop(each.name.text(), ""))
        for name, value in left.items():
            self._append(name, value)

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
