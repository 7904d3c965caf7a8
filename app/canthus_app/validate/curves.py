"""The Curves panel: every chart at once, or one of them large."""

from pyqtgraph import mkPen
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QWidget

from canthus.evaluation import charts
from canthus.evaluation.charts import Chart
from canthus.evaluation.results import Evaluation
from canthus_app.theme import MARGIN, colours, theme
from canthus_app.widgets.controls import Segments, column, row
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.plot import Key, Plot
from canthus_app.widgets.text import Label

NAMES = ("ROC", "DET", "CMC", "Scores")


class ChartView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self._front = 0
        self.title = Label(role="strong")
        self.plot = Plot()
        self._key: QWidget = QWidget()
        self._heading = row(self.title, None, self._key)
        self.setLayout(column(self._heading, self.plot, spacing=2))
        theme().changed.connect(self._draw)

    def show_chart(self, chart: Chart, front: int) -> None:
        """Series number `front` lies on top, so that a curve under another can be brought up."""
        self._chart, self._front = chart, front
        self._draw()

    def _draw(self) -> None:
        if not (chart := self._chart):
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
        if chart.marker is not None:
            item.addLine(x=chart.marker, pen=mkPen(colours().muted, style=Qt.PenStyle.DashLine))
        for side, axis in (("bottom", chart.x), ("left", chart.y)):
            item.getAxis(side).setLabel(axis.label)
            item.getAxis(side).setTicks([list(axis.ticks)] if axis.ticks else None)
        # pyqtgraph drops a tick's label that reaches past the end of its axis.
        item.setXRange(chart.x.low, chart.x.high, padding=0.05)
        item.setYRange(chart.y.low, chart.y.high, padding=0.09)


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

    def show_curves(self, evaluation: Evaluation, far: float, selected: int) -> None:
        for name, chart in (
            ("ROC", charts.roc_chart(evaluation, far)),
            ("DET", charts.det_chart(evaluation, far)),
            ("CMC", charts.cmc_chart(evaluation)),
            ("Scores", charts.score_chart(evaluation, evaluation.results[selected], far)),
        ):
            self.views[name].show_chart(chart, selected)

    def _arrange(self, chosen: int) -> None:
        for place, view in enumerate(self.views.values(), 1):
            view.setVisible(chosen in (0, place))
