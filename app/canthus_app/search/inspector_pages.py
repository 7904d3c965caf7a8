"""The inspector's ways of looking at one correlation."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from canthus.correlation.plane import Plane
from canthus.workflows.correlate import Inspection
from canthus_app.search.heat_map import ColourBar, HeatMap
from canthus_app.search.pose_table import PoseTable
from canthus_app.search.profiles import Profiles
from canthus_app.search.surface import Surface
from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.controls import column, row
from canthus_app.widgets.distributions import SERIES, DistributionPlot
from canthus_app.widgets.pictures import draw_rounded, to_image
from canthus_app.widgets.plot import Key
from canthus_app.widgets.text import ElidedLabel, Label

REGIONS = {"face": "Full face", "periocular": "Periocular"}


def captioned(caption: str, view: QWidget, *beside: QWidget) -> QBoxLayout:
    layout = column(row(ElidedLabel(caption, "caption"), *beside), view, spacing=4)
    layout.setStretch(1, 1)
    return layout


class Page(QWidget):
    pointed = Signal(str)  # the value under the cursor

    def display(self, inspection: Inspection | None) -> None:
        raise NotImplementedError


class PlanePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.heat_map = HeatMap("Correlation plane", axes=True)
        self.surface, self.profiles = Surface(), Profiles()
        others = column(spacing=6)
        others.addWidget(self.surface, 3)
        others.addLayout(
            captioned("Profiles, in pixels from the peak", self.profiles, Key("x", "y")), 2
        )
        self._halves = layout = row()
        layout.addLayout(
            captioned("Plane, mask (solid) and sidelobe window (dashed)", self.heat_map), 1
        )
        layout.addLayout(others, 1)
        self.setLayout(layout)
        self.heat_map.pointed.connect(self.pointed)
        self.profiles.pointed.connect(self.pointed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The heat map takes the width that lets it fill the height, within reason."""
        wanted = self.height() + 2.6 * self.fontMetrics().height()
        share = round(min(max(100 * wanted / self.width(), 40), 56))
        self._halves.setStretch(0, share)
        self._halves.setStretch(1, 100 - share)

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
            psr, view = Label(role="strong"), HeatMap(name)
            view.pointed.connect(self.pointed)
            cell = captioned(name, view)
            cell.insertWidget(1, psr)
            cell.setSpacing(1)
            grid.addLayout(cell, *span)
            self.maps[key] = psr, view
        grid.addWidget(ColourBar(self.maps["face", "probe"][1]), 0, 3, 2, 1)
        for index, share in enumerate((10, 10, 9)):
            grid.setColumnStretch(index, share)

    def display(self, inspection: Inspection | None) -> None:
        planes: dict[tuple[str, str], Plane] = dict(
            inspection.four_way.items() if inspection else ()
        )
        for key, (psr, view) in self.maps.items():
            plane = planes.get(key)
            view.set_plane(plane, inspection.four_way_levels if inspection else None)
            psr.setText(f"PSR {plane.psr:.1f}" if plane else "")
        self.update()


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
        self.table = PoseTable()
        layout = row(spacing=MARGIN)
        layout.addLayout(column(*map(captioned, ("Reference", "Probe"), self.views), spacing=4), 1)
        caption = "PSR with the reference turned to each yaw (across) and pitch (down)"
        layout.addLayout(captioned(caption, self.table), 4)
        self.setLayout(layout)

    def display(self, inspection: Inspection | None) -> None:
        pixels = (inspection.reference_view, inspection.probe_view) if inspection else (None, None)
        for view, each in zip(self.views, pixels):
            view.image = QImage() if each is None else to_image(each)
        self.table.by_pose = inspection.by_pose if inspection else None
        self.update()


class DistributionPage(Page):
    """Textbook cut-offs do not hold on real photos, so the PSR is set among measured ones."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = DistributionPlot("PSR", "Share of pairs")
        self.meaning = Label(role="caption", wrap=True)
        plot = captioned("Measured pairs", self.plot, Key(*SERIES))
        self.setLayout(column(plot, self.meaning, spacing=2))

    def display(self, inspection: Inspection | None) -> None:
        measured = inspection.distributions if inspection else None
        self.plot.display(measured, inspection.plane.psr if inspection else 0)
        unmeasured = "Distributions were measured for the list's filter alone."
        self.meaning.setText(self.plot.reading or unmeasured)
