"""The subjects as a table, with a column for each field."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from canthus.gallery.browse import Query, SortColumn
from canthus.gallery.records import Subject, Summary
from canthus_app import theme
from canthus_app.gallery.listings import is_due
from canthus_app.widgets.card_painting import draw_row
from canthus_app.widgets.cards import ROOT, CardModel, Index
from canthus_app.widgets.row_table import RowTable
from canthus_app.widgets.text import plain_tip

Key = SortColumn | str  # a string is a field's name

HEADINGS = {
    SortColumn.LABEL: "Subject",
    SortColumn.ID: "Id",
    SortColumn.PHOTOS: "Photos",
    SortColumn.REVIEW_BY: "Review by",
    SortColumn.LEGAL_HOLD: "Legal hold",
}
_WIDTHS: dict[Key, int] = {SortColumn.LABEL: 172, SortColumn.ID: 134, SortColumn.PHOTOS: 64}
_LONGEST = 300  # characters of a value that a cell or its tooltip takes


@dataclass(frozen=True)
class Selected:
    """What a listing of subjects was read with."""

    query: Query
    summary: Summary
    sought: int | None  # the row of the subject to go to


def keys_for(fields: Sequence[str]) -> list[Key]:
    return [
        SortColumn.LABEL,
        SortColumn.ID,
        SortColumn.PHOTOS,
        *fields,
        SortColumn.REVIEW_BY,
        SortColumn.LEGAL_HOLD,
    ]


def heading(key: Key) -> str:
    return key if isinstance(key, str) else HEADINGS[key]


def cell(subject: Subject, key: Key) -> str:
    if isinstance(key, str):
        return subject.fields.get(key, "")[:_LONGEST]
    return {
        SortColumn.LABEL: subject.label,
        SortColumn.ID: subject.id,
        SortColumn.PHOTOS: f"{len(subject.photo_ids):,}",
        SortColumn.REVIEW_BY: str(subject.review_by or ""),
        SortColumn.LEGAL_HOLD: "On hold" if subject.legal_hold else "",
    }[key]


class SubjectModel(CardModel):
    keys = keys_for(())  # of the columns

    def endResetModel(self) -> None:
        self.keys = keys_for(self.listing.about.summary.fields if self.listing.about else ())
        super().endResetModel()

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        named = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return heading(self.keys[section]) if named else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in _ROLES or not (card := self.card(index.row())):
            return None
        subject, key = card.record, self.keys[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(cell(subject, key).splitlines())
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(cell(subject, key))
        if key is SortColumn.REVIEW_BY and is_due(subject):
            return QColor(theme.colours().warning)
        return QColor(theme.colours().muted) if key is SortColumn.ID else None


_ROLES = {Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.ForegroundRole}


class SubjectTable(RowTable):
    sort_asked = Signal(object)  # a Key

    def __init__(self, model: SubjectModel, selection: QItemSelectionModel) -> None:
        super().__init__("Table of subjects", model, 38)
        unused = self.selectionModel()
        self.setSelectionModel(selection)
        # A heading that knew the selection would ask every row whether its column is selected.
        self.horizontalHeader().setSelectionModel(unused)
        self._model = model
        self._widths = dict(_WIDTHS)
        self.setItemDelegateForColumn(0, _Named(model))
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(lambda column: self.sort_asked.emit(model.keys[column]))
        model.modelAboutToBeReset.connect(self._note_widths)
        model.loaded.connect(self._arrange)
        self._arrange()

    def _note_widths(self) -> None:
        for column, key in enumerate(self._model.keys[:-1]):
            self._widths[key] = self.columnWidth(column)

    def _arrange(self) -> None:
        keys, about = self._model.keys, self._model.listing.about
        for column, key in enumerate(keys):
            self.setColumnWidth(column, self._widths.get(key, 96 if isinstance(key, str) else 86))
        query = about.query if about else Query()
        order = Qt.SortOrder.DescendingOrder if query.descending else Qt.SortOrder.AscendingOrder
        sorted_by = keys.index(query.sort) if query.sort in keys else -1
        self.horizontalHeader().setSortIndicator(sorted_by, order)


class _Named(QStyledItemDelegate):
    """The label, after a small picture."""

    def __init__(self, model: SubjectModel) -> None:
        super().__init__(model)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """Qt then draws the selection alone."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        area = option.rect.adjusted(4, 4, -4, -4)
        draw_row(painter, area, self._model.card(index.row()), detailed=False)
        painter.restore()
