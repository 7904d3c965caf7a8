"""Which subjects are listed, and in what order."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu, QPushButton, QWidget

from canthus.gallery.browse import REVIEW_BY, Query, field_values
from canthus.gallery.ranges import ADVICE
from canthus_app import theme
from canthus_app.gallery.subject_table import Key, heading, keys_for
from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import action, column, row, tool_button
from canthus_app.widgets.menu_buttons import menu_button
from canthus_app.widgets.text import ElidedLabel, plain_caption

TYPING_PAUSE = 200  # ms


def find_box(placeholder: str = "Find a name, an id or a value") -> QLineEdit:
    box = QLineEdit(placeholderText=placeholder)
    box.setAccessibleName("Find")
    box.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return box


def filterable(fields: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*fields, REVIEW_BY]))


class SubjectFilter(QWidget):
    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.query = Query()
        self._fields: Sequence[str] = ()
        self.conditions: list[Condition] = []
        self.text = find_box()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE)
        self._pause.timeout.connect(self._read)
        self.text.textChanged.connect(lambda: self._pause.start())
        self.text.returnPressed.connect(self._read)
        self.filter_button = _filled_button(self, "Filter", "filter", self._fill_filters)
        self.sort_button = _filled_button(self, "", "ascending", self._fill_orders)
        self._condition_rows = column(spacing=4)
        self.setLayout(
            column(row(self.text, self.filter_button, self.sort_button), self._condition_rows)
        )
        self._caption()

    @property
    def narrows(self) -> bool:
        return replace(self.query, sort=None, descending=False) != Query()

    def offer(self, fields: Sequence[str]) -> None:
        """Take the gallery's fields as they are now, and let go of any that have gone."""
        self._fields = fields
        for condition in [each for each in self.conditions if each.field not in filterable(fields)]:
            self._drop(condition)
        if isinstance(self.query.sort, str) and self.query.sort not in fields:
            self._set(sort=None)

    def show_due(self) -> None:
        self.clear()
        self._set(due=True)

    def clear(self) -> None:
        """List everyone again, in the same order."""
        self._set(due=False, held=False)
        self.clear_typed()

    def clear_typed(self) -> None:
        self.text.setText("")  # `clear` could be undone
        while self.conditions:
            self.conditions.pop().deleteLater()
        self._read()

    def sort_by(self, key: Key | None) -> None:
        """Asking for the present order again reverses it."""
        self._set(sort=key, descending=key == self.query.sort and not self.query.descending)

    def _set(self, **changes: Any) -> None:
        before, self.query = self.query, replace(self.query, **changes)
        self._caption()
        if self.query != before:
            self.changed.emit()

    def _read(self) -> None:
        values = {each.field: each.value.currentText().strip() for each in self.conditions}
        where = {field: value for field, value in values.items() if value}
        self._set(text=self.text.text().strip(), where=where)

    def _caption(self) -> None:
        query = self.query
        marks = ["Due for review"] * query.due + ["On legal hold"] * query.held
        self.filter_button.setText(", ".join(marks) or "Filter")
        self.sort_button.setText(self._order_name(query.sort))
        self.sort_button.setIcon(theme.icon("descending" if query.descending else "ascending"))
        self.sort_button.setAccessibleName(f"Sort by {self.sort_button.text()}")

    def _order_name(self, key: Key | None) -> str:
        return self._short("As enrolled" if key is None else heading(key))

    def _short(self, name: str) -> str:
        return plain_caption(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 160))

    def _fill_filters(self, menu: QMenu) -> None:
        query = self.query
        _tick(menu, "Due for review", query.due, lambda: self._set(due=not query.due))
        _tick(menu, "On legal hold", query.held, lambda: self._set(held=not query.held))
        menu.addSeparator()
        for field in filterable(self._fields):
            used = next((each for each in self.conditions if each.field == field), None)
            change = partial(self._drop, used) if used else partial(self._add, field)
            _tick(menu, self._short(field), used is not None, change)

    def _fill_orders(self, menu: QMenu) -> None:
        query = self.query
        for key in (None, *keys_for(self._fields)):
            _tick(menu, self._order_name(key), key == query.sort, partial(self._set, sort=key))
        menu.addSeparator()
        _tick(menu, "Reversed", query.descending, partial(self.sort_by, query.sort))

    def _add(self, field: str) -> None:
        condition = Condition(self._state, field)
        condition.value.editTextChanged.connect(lambda: self._pause.start())
        condition.removed.connect(lambda: self._drop(condition))
        self.conditions.append(condition)
        self._condition_rows.addWidget(condition)
        condition.value.setFocus()

    def _drop(self, condition: "Condition") -> None:
        self.conditions.remove(condition)
        condition.deleteLater()
        self._read()


class Condition(QWidget):
    """A field, and the value or range that it must have: typed, or one of its commonest."""

    removed = Signal()

    def __init__(self, state: AppState, field: str) -> None:
        super().__init__()
        self.field = field
        self.value = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.value.setAccessibleName(field)
        self.value.setFixedWidth(240)
        self.value.setToolTip(ADVICE)
        if edit := self.value.lineEdit():
            edit.setPlaceholderText("A value, or 1980 to 1990")
        name = ElidedLabel(f"{field} is", "muted")
        name.setMaximumWidth(200)
        remove = tool_button(action(self, "Remove this filter", self.removed.emit, icon="close"))
        self.setLayout(row(name, self.value, remove, None))
        if gallery := state.gallery:
            Job(self).start(lambda: field_values(gallery, field), self._suggest)

    def _suggest(self, values: list[str]) -> None:
        typed = self.value.currentText()
        self.value.addItems(values)
        self.value.setCurrentIndex(-1)
        self.value.setEditText(typed)


def _filled_button(
    parent: QWidget, text: str, icon: str, fill: Callable[[QMenu], None]
) -> QPushButton:
    menu = QMenu(parent)
    result = menu_button(text, menu)
    result.setIcon(theme.icon(icon))
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return result


def _tick(menu: QMenu, text: str, ticked: bool, change: Callable[[], object]) -> None:
    item = action(menu, text, change)
    item.setCheckable(True)
    item.setChecked(ticked)
    menu.addAction(item)
