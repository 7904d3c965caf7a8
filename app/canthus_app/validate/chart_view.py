"""One chart, with its title and key."""

from collections.abc import Callable
from functools import partial

from pyqtgraph import mkPen
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from canthus.evaluation.charts import Chart
from canthus_app.jobs import Job
from canthus_app.theme import colours, theme
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.plot import Key, Plot
from canthus_app.widgets.text import ElidedLabel


class ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self._front = 0
        self.title = ElidedLabel(role="strong")
        self.plot = Plot()
        self._key: QWidget = QWidget()
        self._heading = row(self.title, self._key)
        self._heading.setStretch(0, 1)
        self.setLayout(column(self._heading, self.plot, spacing=2))
        self.job = Job(self)
        self.job.failed.connect(self._fail)
        theme().changed.connect(self._draw)
        self._outdated = False

    def show_chart(self, make: Callable[[], Chart], front: int) -> None:
        """`make` runs in a worker, since it goes over every pair.

        Series number `front` lies on top, so that a curve under another can be brought up.
        """
        self.job.start(make, partial(self._take, front))

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            self._draw()

    def _take(self, front: int, chart: Chart) -> None:
        self._chart, self._front = chart, front
        self._draw()

    def _fail(self, problem: str) -> None:
        self._chart = None
        self.plot.getPlotItem().clear()
        self.title.setText(problem)

    def _draw(self) -> None:
        self._outdated = not self.isVisible()  # drawing all the charts at once would stall
        if self._outdated or not (chart := self._chart):
            return
        self.title.setText(chart.title)
        self.plot.setAccessibleName(chart.title)
        item = self.plot.getPlotItem()
        item.clear()
        self._key.hide()
        self._key.deleteLater()
        self._key = Key(*(c.name for c in chart.curves), series=[c.series for c in chart.curves])
        self._heading.addWidget(self._key)
        for curve in sorted(chart.curves, key=lambda curve: curve.series == self._front):
            line = self.plot.curve(curve.x, curve.y, curve.series)
            if curve.filled:
                fill = QColor(colours().series[curve.series])
                fill.setAlphaF(0.22)
                line.setFillLevel(0)
                line.setFillBrush(fill)
        for dot in chart.estimates:
            shade = QColor(colours().series[dot.series])
            shade.setAlphaF(0.15)
            item.plot(dot.x, dot.y[[2, 2, 2]], pen=None, fillLevel=dot.y[0], fillBrush=shade)
            self.plot.curve(dot.x[1:2], dot.y[1:2], dot.series, symbol="o", symbolSize=8)
        if chart.marker is not None:
            item.addLine(x=chart.marker, pen=mkPen(colours().muted, style=Qt.PenStyle.DashLine))
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            item.getAxis(side).setLabel(axis.label)
            item.getAxis(side).setTicks([list(axis.ticks)] if axis.ticks else None)
        # pyqtgraph drops a tick's label that reaches past the end of its axis.
        item.setXRange(chart.x.low, chart.x.high, padding=0.05)
        item.setYRange(chart.y.low, chart.y.high, padding=0.09)
