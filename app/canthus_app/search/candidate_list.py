"""The ranked list: one row a person, with the threshold drawn across it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QLineF,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from canthus.matchers.frequency import HEADING, MEANING, frequency
from canthus_app.search.loading import CandidateRow
from canthus_app.search.state import SearchState
from canthus_app.theme import colours, font
from canthus_app.widgets.pictures import draw_rounded
from canthus_app.widgets.text import plain_tip
from canthus_app.wording import signed, taken

Index = QModelIndex | QPersistentModelIndex
_Align = Qt.AlignmentFlag


class CandidateModel(QAbstractListModel):
    def __init__(self, search: SearchState) -> None:
        super().__init__(search)
        self._search = search
        self.rows: Sequence[CandidateRow] = ()
        self.threshold: float | None = None
        self.above = 0  # how many rows stand above the line
        search.listing_changed.connect(self._reset)
        search.psr_measured.connect(lambda row: self.dataChanged.emit(*[self.index(row)] * 2))

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.rows)

    def psr(self, row: int) -> str:
        measured = self._search.psr
        return f"PSR {measured[row]:.1f}" if row < len(measured) else "PSR …"

    def strangers(self, row: int) -> str:
        candidate = self.rows[row].candidate
        if candidate.withheld and (row < self.above or candidate.stranger_rate is None):
            return "No verdict on this pair"
        return f"{HEADING}: {frequency(candidate.stranger_rate)}"

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        candidate = row.candidate
        if role == Qt.ItemDataRole.DisplayRole:
            return candidate.subject
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(f"{candidate.subject}\n{candidate.withheld or MEANING}")
        if role == Qt.ItemDataRole.AccessibleTextRole:
            side = "above" if index.row() < self.above else "below"
            return (
                f"{candidate.rank}. {candidate.subject}. {taken(row.photo.origin.captured)}. "
                f"Score {candidate.score:.3f}, {side} the threshold. "
                f"{self.strangers(index.row())}. {self.psr(index.row())}"
            )
        return None

    def _reset(self) -> None:
        listing = None if self._search.hidden else self._search.listing
        self.beginResetModel()
        self.rows = listing.rows if listing else ()
        self.threshold = listing.result.threshold if listing else None
        line = self.threshold
        self.above = sum(line is not None and row.candidate.score > line for row in self.rows)
        self.endResetModel()


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, model: CandidateModel) -> None:
        super().__init__(view)
        self._model = model
        self._line = view.fontMetrics().height()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, round(3.9 * self._line + sum(self._room_for_threshold(index.row()))))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        before, after = self._room_for_threshold(index.row())
        whole = QRectF(option.rect)
        area = whole.adjusted(0, before + 1, 0, -after - 1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if before or after:
            top = whole.top() if before else whole.bottom() - after
            self._draw_threshold(painter, QRectF(whole.left(), top, whole.width(), before or after))
        selected = option.state & QStyle.StateFlag.State_Selected
        focused = selected and option.state & QStyle.StateFlag.State_HasFocus
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(QColor(colours().accent) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().selection if selected else colours().well))
            painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        self._draw_row(painter, area, index.row())
        painter.restore()

    def _room_for_threshold(self, row: int) -> tuple[float, float]:
        """Above and below the row. The line goes under the last only if every row passes."""
        model = self._model
        room = 0 if model.threshold is None else round(1.5 * self._line)
        return room * (row == model.above), room * (row + 1 == model.above == len(model.rows))

    def _draw_threshold(self, painter: QPainter, area: QRectF) -> None:
        text = f"Threshold {signed(self._model.threshold or 0, 3)}"
        _write(painter, area, text, font(0.88, strong=True), colours().warning, _Align.AlignRight)
        end, y = area.right() - painter.fontMetrics().horizontalAdvance(text) - 8, area.center().y()
        painter.setPen(QPen(QColor(colours().warning), 1, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(area.left(), int(y) + 0.5, end, int(y) + 0.5))

    def _draw_row(self, painter: QPainter, area: QRectF, number: int) -> None:
        row, line, c = self._model.rows[number], self._line, colours()
        candidate, side = row.candidate, area.height() - 8
        rank = QRectF(area.left(), area.top(), 1.8 * line, area.height())
        _write(painter, rank, str(candidate.rank), font(0.92), c.muted, _Align.AlignHCenter)
        draw_rounded(painter, row.thumbnail, QRectF(rank.right(), area.top() + 4, side, side))
        left, right, figures = rank.right() + side + 10, area.right() - 8, 4.2 * line
        upper = QRectF(left, area.center().y() - 1.5 * line - 1, right - left, line)
        lower = upper.translated(0, line + 1)
        weight = font(strong=candidate.above_threshold)
        _write(painter, upper.adjusted(0, 0, -figures, 0), candidate.subject, weight, c.text)
        _write(painter, upper, signed(candidate.score, 3), weight, c.text, _Align.AlignRight)
        date = taken(row.photo.origin.captured)
        _write(painter, lower.adjusted(0, 0, -figures, 0), date, font(0.92), c.muted)
        _write(painter, lower, self._model.psr(number), font(0.92), c.muted, _Align.AlignRight)
        colour = c.warning if candidate.withheld and number < self._model.above else c.muted
        _write(
            painter,
            lower.translated(0, line + 1),
            self._model.strangers(number),
            font(0.92),
            colour,
        )


def _write(
    painter: QPainter,
    area: QRectF,
    text: str,
    face: QFont,
    colour: str,
    side: Qt.AlignmentFlag = _Align.AlignLeft,
) -> None:
    painter.setFont(face)
    painter.setPen(QColor(colour))
    line, width = " ".join(text.splitlines()), int(area.width())
    line = painter.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, width)
    painter.drawText(area, side | _Align.AlignVCenter, line)


class CandidateList(QListView):
    def __init__(self, search: SearchState) -> None:
        super().__init__()
        self._search = search
        self.setAccessibleName("Candidates")
        self.candidates = CandidateModel(search)
        self.setModel(self.candidates)
        self.setItemDelegate(_RowPainter(self, self.candidates))
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().selectionChanged.connect(self._tell)
        search.selection_changed.connect(self._follow)
        self.activated.connect(search.examine)

    def _tell(self) -> None:
        self._search.select(next((index.row() for index in self.selectedIndexes()), None))

    def _follow(self) -> None:
        if self._search.selected is not None:
            self.setCurrentIndex(self.candidates.index(self._search.selected))
