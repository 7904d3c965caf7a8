"""A pyqtgraph plot in the application's colours."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QWidget

from canthus_app.theme import colours, font, theme


class Key(QWidget):
    """Names the series in one line, by default the first ones, where it covers no curve."""

    DASH, SPACE = 12, 5

    def __init__(self, *names: str, series: Sequence[int] = ()) -> None:
        super().__init__()
        self._series = series or range(len(names))
        self.setFont(font(0.92))
        metrics, extra = self.fontMetrics(), self.DASH + 3 * self.SPACE
        self._widths = {name: metrics.horizontalAdvance(name) + extra for name in names}
        self.setFixedSize(sum(self._widths.values()) - self.SPACE, metrics.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        left, middle = 1, self.height() // 2
        with QPainter(self) as painter:
            for series, (name, width) in zip(self._series, self._widths.items()):
                painter.setPen(QPen(QColor(colours().series[series]), 2))
                painter.drawLine(QLineF(left, middle, left + self.DASH, middle))
                painter.setPen(QColor(colours().muted))
                place = QRectF(left + self.DASH + self.SPACE, 0, width, self.height())
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, name)
                left += width


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """No menu, no mouse zoom. pyqtgraph renders axis labels as HTML: escape users' text."""

    def __init__(self, x_label: str = "", y_label: str = "") -> None:
        super().__init__(enableMenu=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self._series: dict[Any, int] = {}
        item = self.getPlotItem()
        item.setMouseEnabled(False, False)
        item.hideButtons()
        item.showGrid(x=True, y=True, alpha=0.35)
        for side, text in (("bottom", x_label), ("left", y_label)):
            axis = item.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=font(0.88), maxTickLevel=0)
            axis.label.setFont(font(0.92))
            axis.setLabel(text or None)
        theme().changed.connect(self._restyle)
        self._restyle()

    def curve(self, x: Any, y: Any, series: int = 0, **style: Any) -> Any:
        """Add a line in the theme's colour number `series`. `style` goes to PlotDataItem."""
        item = self.getPlotItem()
        line = item.plot(x, y, antialias=True, **style)
        self._series = {old: n for old, n in self._series.items() if old in item.items}
        self._series[line] = series
        self._colour(line, series)
        return line

    def _restyle(self) -> None:
        item = self.getPlotItem()
        self.setBackground(colours().panel)
        for side in ("bottom", "left"):
            axis = item.getAxis(side)
            axis.setPen(colours().outline)
            axis.setTextPen(colours().muted)
        for line, series in self._series.items():
            self._colour(line, series)

    def _colour(self, line: Any, series: int) -> None:
        colour = QColor(colours().series[series % len(colours().series)])
        line.setPen(pg.mkPen(colour, width=1.6 * self.devicePixelRatioF()))
        if line.opts["symbol"]:
            line.setSymbolBrush(colour)
            line.setSymbolPen(None)
