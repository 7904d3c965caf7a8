"""The Curves panel: every chart at once, or one of them large."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout

from canthus.evaluation import charts
from canthus.evaluation.results import Evaluation
from canthus_app.theme import MARGIN
from canthus_app.validate.chart_view import ChartView
from canthus_app.validate.ratios_page import RatiosPage
from canthus_app.widgets.controls import Segments, holder
from canthus_app.widgets.panel import Panel

CHARTS = ("ROC", "DET", "CMC", "Scores")


class CurvesPanel(Panel):
    def __init__(self, views: Mapping[str, ChartView]) -> None:
        """`views` has one for each of CHARTS."""
        super().__init__("Curves")
        self.choice = Segments("Charts shown", "All", *CHARTS, "Tippett")
        self.choice.currentChanged.connect(self._arrange)
        self.header.addWidget(self.choice)
        self.views = views
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(2 * MARGIN)
        for place, view in enumerate(self.views.values()):
            grid.addWidget(view, *divmod(place, 2))
        self.ratios = RatiosPage()
        self._grid = holder(grid)
        for page in (self._grid, self.ratios):
            self.body.addWidget(page, 1)
        self._arrange(0)

    def show_curves(self, evaluation: Evaluation, far: float, selected: int) -> None:
        result = evaluation.results[selected]
        for name, chart in (
            ("ROC", partial(charts.roc_chart, evaluation, far)),
            ("DET", partial(charts.det_chart, evaluation, far)),
            ("CMC", partial(charts.cmc_chart, evaluation)),
            ("Scores", partial(charts.score_chart, evaluation, result, far)),
        ):
            self.views[name].show_chart(chart, selected)
        self.ratios.show_ratios(result.calibrated, selected)

    def _arrange(self, chosen: int) -> None:
        for place, view in enumerate(self.views.values(), 1):
            view.setVisible(chosen in (0, place))
        self.ratios.setVisible(tippett := chosen > len(CHARTS))
        self._grid.setVisible(not tippett)
        self.subtitle.setText(
            "Likelihood ratios of the matcher chosen above"
            if tippett
            else "The dashed line marks the chosen false accept rate"
        )
