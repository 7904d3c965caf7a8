"""One pair's values among those of pairs whose truth is known."""

import numpy as np
from PySide6.QtWidgets import QWidget

from canthus.correlation.distributions import UNMEASURED
from canthus.ratios.distributions import Distributions
from canthus.workflows.compare import ComparisonResult
from canthus_app.theme import LIGHT
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.pictures import rgb
from canthus_app.widgets.plot import Key, Plot
from canthus_app.widgets.text import Label, plain_tip

SERIES = ("Same person", "Different people", "This pair")


class DistributionPlot(Plot):
    def __init__(self, measure: str, y_label: str = "") -> None:
        """Without `y_label` it has no upright axis, and is fit for a narrow panel."""
        super().__init__(measure, y_label)
        self._measure = measure if measure.isupper() else measure.lower()
        self.setAccessibleName(f"This {self._measure} among measured pairs")
        self.getPlotItem().showAxis("left", bool(y_label))
        self._shares = [self.curve([], [], series, fillLevel=0) for series in range(2)]
        for curve, colour in zip(self._shares, LIGHT.series):
            curve.setFillBrush(*rgb(colour), 50)
        self.mark = self.curve([], [], 2)
        self.reading = ""  # what the plot shows, in words

    def display(self, measured: Distributions | None, value: float = 0) -> None:
        if not measured:
            for curve in (*self._shares, self.mark):
                curve.clear()
            self.reading = ""
            return
        both = measured.same, measured.different
        for curve, shares in zip(self._shares, both):
            curve.setData(measured.edges, shares, stepMode="center")
        self.mark.setData([value, value], [0, np.max(both)])
        reading = measured.reading(value, self._measure)
        self.reading = f"{reading} The last bar also holds all higher values."


class PairDistributions(QWidget):
    """The score and the PSR. Each has distributions only where like pairs were measured."""

    def __init__(self) -> None:
        super().__init__()
        self.score, self.psr = DistributionPlot("Score"), DistributionPlot("PSR")
        self._sources = Label(role="caption", wrap=True)
        self._key, plots = Key(*SERIES), row()
        for plot in (self.score, self.psr):
            plot.setMinimumSize(120, 120)
            plot.setMaximumHeight(150)
            plots.addWidget(plot, 1)
        self.setLayout(column(row(self._key, None), plots, self._sources, spacing=2))

    def display(self, comparison: ComparisonResult | None) -> None:
        scores, psrs = (comparison.scores, comparison.psrs) if comparison else (None, None)
        self.score.display(scores, comparison.score if comparison else 0)
        self.psr.display(psrs, comparison.psr if comparison else 0)
        self.score.setVisible(scores is not None)
        self.psr.setVisible(psrs is not None)
        self._key.setVisible(bool(scores or psrs))
        for plot in (self.score, self.psr):
            plot.setToolTip(plain_tip(plot.reading))
            plot.setAccessibleDescription(plot.reading)
        named = (("Scores", scores), ("PSRs", psrs))
        lines = [f"{name} from {d.source}." for name, d in named if d]
        self._sources.setText("\n".join(lines + [UNMEASURED] * bool(comparison and not psrs)))
