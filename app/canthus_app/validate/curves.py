"""The Curves panel: every chart at once, or one of them large."""

from pyqtgraph import mkPen
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QWidget

from canthus.evaluation.charts import Chart
from canthus_app.theme import MARGIN, colours, theme
from canthus_app.widgets.controls import Segments, column
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.plot import Plot
from canthus_app.widgets.text import Label

NAMES = ("ROC", "DET", "CMC", "Scores")


class ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self.title = Label(role="strong")
        self.plot = Plot()
        self.setLayout(column(self.title, self.plot, spacing=2))
        theme().changed.connect(self._draw)

    def show_chart(self, chart: Chart) -> None:
        self._chart = chart
        self._draw()

    def _draw(self) -> None:
        if not (chart := self._chart):
            return
        self.title.setText(chart.title)
        self.plot.setAccessibleName(chart.title)
        item = self.plot.getPlotItem()
        item.clear()
        self.plot.legend((-8, -8) if chart.rising else (-8, 2))
        for curve in chart.curves:
            line = self.plot.curve(curve.x, curve.y, curve.series, curve.name)
            if curve.filled:
                fill = QColor(colours().series[curve.series])
                fill.setAlphaF(0.22)
                line.setFillLevel(0)
                line.setFillBrush(fill)
        if chart.marker is not None:
            item.addLine(x=chart.marker, pen=mkPen(colours().muted, style=Qt.PenStyle.DashLine))
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            item.getAxis(side).setLabel(axis.label)
            item.getAxis(side).setTicks([list(axis.ticks)] if axis.ticks else None)
        x, y = (chart.x.low, chart.x.high), (chart.y.low, chart.y.high)
        item.setRange(xRange=x, yRange=y, padding=0.04)


class CurvesPanel(Panel):
    def __init__(self) -> None:
        super().__init__("Curves")
        self.subtitle.setText("The dashed line marks the chosen false accept rate")
        self.choice = Segments("Charts shown", "All", *NAMES)
        self.choice.currentChanged.connect(self._arrange)
        self.header.addWidget(self.choice)
        self.views = {name: ChartView() for name in NAMES}
        grid = QGridLayout()
        grid.setHorizontalSpacing(2 * MARGIN)
        for place, view in enumerate(self.views.values()):
            grid.addWidget(view, *divmod(place, 2))
        self.body.addLayout(grid, 1)

    def _arrange(self, chosen: int) -> None:
        for place, view in enumerate(self.views.values(), 1):
            view.setVisible(chosen in (0, place))
