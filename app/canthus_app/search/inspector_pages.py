"""The inspector's ways of looking at one correlation."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from canthus.correlation.plane import Plane
from canthus.workflows.correlate import Inspection
from canthus_app.search.heat_map import HeatMap
from canthus_app.search.profiles import Profiles
from canthus_app.search.surface import Surface
from canthus_app.search.wording import degrees
from canthus_app.theme import GAP, MARGIN, colours
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.pictures import draw_rounded, to_image
from canthus_app.widgets.plot import Plot
from canthus_app.widgets.text import ElidedLabel, Label

REGIONS = {"face": "Full face", "periocular": "Periocular"}


def captioned(caption: str, view: QWidget) -> QBoxLayout:
    layout = column(ElidedLabel(caption, "caption"), view, spacing=4)
    layout.setStretch(1, 1)
    return layout


class Page(QWidget):
    pointed = Signal(str)  # the value under the cursor

    def display(self, inspection: Inspection | None) -> None:
        raise NotImplementedError


class PlanePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.heat_map = HeatMap("Correlation plane", axes=True, bar=True)
        self.heat_map.setToolTip("Solid square: the mask. Dashed square: the sidelobe window.")
        self.surface, self.profiles = Surface(), Profiles()
        layout = row()
        layout.addLayout(captioned("Plane, mask and sidelobe window", self.heat_map), 9)
        layout.addLayout(captioned("Surface (drag to turn)", self.surface), 7)
        layout.addLayout(captioned("Profiles through the peak", self.profiles), 7)
        self.setLayout(layout)
        self.heat_map.pointed.connect(self.pointed)
        self.profiles.pointed.connect(self.pointed)

    def display(self, inspection: Inspection | None) -> None:
        for view in (self.heat_map, self.surface, self.profiles):
            view.set_plane(inspection.plane if inspection else None)


class FourWayPage(Page):
    """Table I of the Spartans paper, on one colour scale."""

    def __init__(self) -> None:
        super().__init__()
        self.maps: dict[tuple[str, str], tuple[Label, HeatMap]] = {}
        grid = QGridLayout(self)
        grid.setSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        for key, span in (
            (("face", "self"), (0, 0, 2, 1)),
            (("face", "probe"), (0, 1, 2, 1)),
            (("periocular", "self"), (0, 2, 1, 1)),
            (("periocular", "probe"), (1, 2, 1, 1)),
        ):
            name = f"{REGIONS[key[0]]} against {'itself' if key[1] == 'self' else 'the probe'}"
            psr, view = Label(role="strong"), HeatMap(name, bar=key == ("face", "probe"))
            view.pointed.connect(self.pointed)
            cell = captioned(name, view)
            cell.insertWidget(1, psr)
            cell.setSpacing(1)
            grid.addLayout(cell, *span)
            self.maps[key] = psr, view
        for index, share in enumerate((10, 13, 10)):
            grid.setColumnStretch(index, share)

    def display(self, inspection: Inspection | None) -> None:
        planes: dict[tuple[str, str], Plane] = dict(
            inspection.four_way.items() if inspection else ()
        )
        for key, (psr, view) in self.maps.items():
            plane = planes.get(key)
            view.set_plane(plane, inspection.four_way_levels if inspection else None)
            psr.setText(f"PSR {plane.psr:.1f}" if plane else "")


class Picture(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(48, 48)
        self.image = QImage()

    def draw(self, painter: QPainter) -> None:
        if not self.image.isNull():
            draw_rounded(painter, self.image, QRectF(self.rect()))


class PosePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.views = Picture("The reference as correlated"), Picture("The probe as correlated")
        self.plot = Plot("Yaw of the reference's view (°)", "PSR")
        self.plot.setAccessibleName("PSR by pose")
        self.plot.legend((-1, 1))
        layout = row(spacing=MARGIN)
        pictures = map(captioned, ("Reference", "Probe"), self.views)
        layout.addLayout(column(*pictures, spacing=4), 1)
        layout.addLayout(captioned("PSR with a filter from each single pose", self.plot), 4)
        self.setLayout(layout)

    def display(self, inspection: Inspection | None) -> None:
        self.plot.getPlotItem().clear()
        pixels = (inspection.reference_view, inspection.probe_view) if inspection else (None, None)
        for view, each in zip(self.views, pixels):
            view.image = QImage() if each is None else to_image(each)
            view.update()
        if inspection:
            by_pose = inspection.by_pose
            for series, (pitch, psr) in enumerate(zip(by_pose.pitches, by_pose.psr)):
                name = f"pitch {degrees(pitch)}"
                self.plot.curve(by_pose.yaws, psr, series, name, symbol="o", symbolSize=5)


class DistributionPage(Page):
    """Textbook cut-offs do not hold on real photos, so the PSR is set among measured ones."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot("PSR", "Share of pairs")
        self.plot.setAccessibleName("This PSR among measured pairs")
        self.plot.legend((-1, 1))
        self.meaning = Label(role="caption", wrap=True)
        self.setLayout(column(self.plot, self.meaning, spacing=2))

    def display(self, inspection: Inspection | None) -> None:
        self.plot.getPlotItem().clear()
        if not (inspection and (measured := inspection.distributions)):
            self.meaning.setText("Distributions were measured for the default filter alone.")
            return
        psr = inspection.plane.psr
        for series, name, shares in (
            (0, "Same person", measured.same),
            (1, "Different people", measured.different),
        ):
            fill = QColor(colours().series[series])
            fill.setAlpha(45)
            self.plot.curve(
                measured.edges, shares, series, name, stepMode="center", fillLevel=0, brush=fill
            )
        top = float(np.max([measured.same, measured.different]))
        self.plot.curve([psr, psr], [0, top], 4, "This pair")
        same, different = measured.shares_reaching(psr)
        self.meaning.setText(
            f"Of 1,000 pairs, {1000 * same:.0f} of the same person reach this PSR, and "
            f"{1000 * different:.0f} of different people. {measured.source}"
        )
