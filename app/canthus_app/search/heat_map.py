"""A correlation plane seen from above, with the value under the cursor."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from canthus.correlation.plane import Plane
from canthus_app.theme import colours
from canthus_app.widgets import plane_drawing as drawing
from canthus_app.widgets.canvas import ARROWS, Canvas
from canthus_app.widgets.plane_drawing import Levels
from canthus_app.wording import signed


def _bar_width() -> int:
    return 18 + drawing.figure_width("−0.00")


def reading(plane: Plane, row: int, column: int) -> str:
    value = signed(plane.values[row, column], 4)
    return f"x {signed(plane.x[column])}, y {signed(plane.y[row])}: {value}"


class ColourBar(Canvas):
    """The scale that several heat maps share, as high as `beside` draws its plane."""

    def __init__(self, beside: "HeatMap") -> None:
        super().__init__("Colour scale", on_ground=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedWidth(_bar_width())
        self._beside = beside

    def draw(self, painter: QPainter) -> None:
        if self._beside.plane:
            bar = QRectF(2, self._beside.y() - self.y(), 8, self._beside.place().height())
            drawing.draw_colour_bar(painter, bar, self._beside.levels, colours())


class HeatMap(Canvas):
    """The arrow keys move the cursor too, starting from the peak."""

    pointed = Signal(str)  # empty when the cursor leaves

    def __init__(self, name: str, *, axes: bool = False) -> None:
        super().__init__(name, on_ground=False)
        self.setMouseTracking(True)
        self.setMinimumSize(60, 30)
        self.plane: Plane | None = None
        self.levels: Levels = (0, 1)
        self._axes = axes  # and a colour bar of its own
        self._cursor: tuple[int, int] | None = None

    def set_plane(self, plane: Plane | None, levels: Levels | None = None) -> None:
        self.plane = plane
        self.levels = levels or (drawing.own_levels(plane) if plane else (0, 1))
        self._point(None)

    def place(self) -> QRectF:
        """Where the plane is drawn."""
        assert self.plane
        area = QRectF(self.rect())
        if self._axes:
            left, below = 5 + drawing.figure_width("−00"), 1.2 * self.fontMetrics().height()
            area.adjust(left, 0, -_bar_width(), -below)
        place = drawing.place_of(self.plane, area)
        place.moveTopLeft(area.topLeft())
        return place

    def draw(self, painter: QPainter) -> None:
        if not self.plane:
            return
        place = self.place()
        drawing.draw_plane(painter, place, self.plane, self.levels)
        if self._axes:
            drawing.draw_axes(painter, place, self.plane, colours())
            bar = QRectF(place.right() + 6, place.top(), 8, place.height())
            drawing.draw_colour_bar(painter, bar, self.levels, colours())
        if self._cursor:
            painter.setPen(QPen(QColor("white"), 1))
            painter.drawEllipse(drawing.centre_of(self.plane, place, *self._cursor), 3.5, 3.5)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.plane:
            place = self.place()
            cells = (event.position() - place.topLeft()) * (len(self.plane.x) / place.width())
            self._point((int(cells.y() // 1), int(cells.x() // 1)))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.plane and event.key() in ARROWS:
            (row, column), step = self._cursor or self.plane.peak_index, ARROWS[event.key()]
            rows, columns = self.plane.values.shape
            self._point(((row + step.y()) % rows, (column + step.x()) % columns))
        elif self.plane and event.key() == Qt.Key.Key_Home:
            self._point(self.plane.peak_index)
        else:
            super().keyPressEvent(event)

    def _point(self, cell: tuple[int, int] | None) -> None:
        plane, self._cursor = self.plane, None
        if plane and cell and all(0 <= i < size for i, size in zip(cell, plane.values.shape)):
            self._cursor = cell
        self.pointed.emit(reading(plane, *self._cursor) if plane and self._cursor else "")
        self.update()
