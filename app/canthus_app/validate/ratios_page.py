"""One matcher's likelihood ratios: a row for each pair of conditions, and its Tippett plots."""

from functools import partial

from PySide6.QtWidgets import QWidget

from canthus.evaluation import charts, table
from canthus.evaluation.calibrating import Calibrated
from canthus.ratios.fitting import LEAST_PEOPLE
from canthus_app.theme import MARGIN
from canthus_app.validate.cell_table import CellTable
from canthus_app.validate.chart_view import ChartView
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.empty import EmptyState

TOO_FEW = (
    "Too few people to calibrate",
    f"It takes {LEAST_PEOPLE} people with two photos each, in one pair of conditions.",
)


class RatiosPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._calibrated: tuple[Calibrated, ...] = ()
        self._series = 0
        self.table = CellTable("Likelihood ratios by conditions")
        self.table.currentCellChanged.connect(self._draw)
        self.left_out, self.in_use = ChartView(), ChartView()
        self._too_few = EmptyState("validate", *TOO_FEW)
        plots = row(spacing=2 * MARGIN)
        for view in (self.left_out, self._too_few, self.in_use):
            plots.addWidget(view, 1)
        layout = column(self.table)
        layout.addLayout(plots, 1)
        self.setLayout(layout)

    def show_ratios(self, calibrated: tuple[Calibrated, ...], series: int) -> None:
        self._calibrated, self._series = calibrated, series
        self.table.setVisible(bool(calibrated))
        if calibrated:
            self.table.show_rows([table.ratio_cells(each.figures) for each in calibrated])
            header = self.table.horizontalHeader()
            header.setSectionResizeMode(0, header.ResizeMode.ResizeToContents)
        self._draw()

    def _draw(self) -> None:
        chosen = self._calibrated[self.table.currentRow()] if self._calibrated else None
        own, held = (chosen.left_out, chosen.by_in_use) if chosen else (None, None)
        both = [ratios for ratios in (own, held) if ratios]
        self._too_few.setVisible(own is None)
        for view, heading, ratios in (
            (self.left_out, "Fitted here, on other people", own),
            (self.in_use, f"In use: {chosen and chosen.in_use}", held),
        ):
            view.setVisible(ratios is not None)
            if ratios:
                chart = partial(charts.tippett_chart, heading, ratios, self._series, beside=both)
                view.show_chart(chart, self._series)
