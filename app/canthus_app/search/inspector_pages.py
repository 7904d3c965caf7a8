"""The inspector's ways of looking at one correlation."""

import cv2
import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from canthus.arrays import Pixels
from canthus.correlation.plane import Plane
from canthus.correlation.regions import Regions
from canthus.workflows.correlate import Inspection
from canthus_app.search.heat_map import ColourBar, HeatMap
from canthus_app.search.pose_table import PoseTable
from canthus_app.search.profiles import Profiles
from canthus_app.search.surface import Surface
from canthus_app.theme import GAP, MARGIN
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.controls import column, holder, row
from canthus_app.widgets.distributions import DistributionPlot
from canthus_app.widgets.pictures import draw_rounded, to_image
from canthus_app.widgets.plot import Key
from canthus_app.widgets.text import ElidedLabel, Label

REGIONS = {"face": "Full face", "periocular": "Periocular"}
RAISES, LOWERS = (255, 190, 0), (0, 110, 255)
_KEY = "Amber raises the peak and blue lowers it. "
_COARSE = "Each of the descriptor's 7 × 7 cells also sees its neighbours, so places are rough."
_SYNTHESIZED = "These frontal views are synthesized, and a hidden half is mirrored."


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
            captioned("Profiles, in steps from the peak", self.profiles, Key("x", "y")), 2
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


class RegionPicture(Canvas):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumSize(48, 48)
        self.image = QImage()

    def draw(self, painter: QPainter) -> None:
        if not self.image.isNull():
            draw_rounded(painter, self.image, QRectF(self.rect()))


def tinted(regions: Regions) -> Pixels:
    """Grey, so that the only colour is that of the parts, and the face shows through them."""
    shares = (regions.parts / (np.abs(regions.parts).max() or 1)).astype(np.float32)
    grey = cv2.cvtColor(regions.picture, cv2.COLOR_RGB2GRAY).astype(np.float32)
    light, strength = 0.45 + 0.55 / 255 * grey, 0.85 * np.abs(shares)
    pairs = np.array([RAISES, LOWERS], np.float32).T
    colours = (np.where(shares > 0, *pair) * light for pair in pairs)
    return np.dstack([(grey + strength * (each - grey)).astype(np.uint8) for each in colours])


class RegionsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.views = RegionPicture("The reference's regions"), RegionPicture("The probe's regions")
        self.meaning = Label(role="caption", wrap=True)
        faces = row(*map(captioned, ("Reference", "Probe"), self.views), spacing=MARGIN)
        layout = column(faces, self.meaning, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def display(self, inspection: Inspection | None) -> None:
        for view, regions in zip(self.views, inspection.regions if inspection else (None, None)):
            view.image = to_image(tinted(regions)) if regions else QImage()
        if inspection:
            of_maps = inspection.settings.channels == "descriptor"
            self.meaning.setText(_KEY + (_COARSE if of_maps else _SYNTHESIZED))
        self.update()


class PosePage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.meaning = PoseTable(), Label(role="caption", wrap=True)
        caption = "PSR with the reference turned to each yaw (across) and pitch (down)"
        layout = column(captioned(caption, self.table), self.meaning, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def display(self, inspection: Inspection | None) -> None:
        self.table.by_pose = inspection.by_pose if inspection else None
        of_maps = inspection and inspection.settings.channels == "descriptor"
        self.meaning.setText(
            "Turning applies to Walsh channels and pixels only. These are Walsh PSRs, on another "
            "scale than the descriptor's below."
        )
        self.meaning.setVisible(bool(of_maps))
        self.update()


class DistributionPage(Page):
    """Textbook cut-offs do not hold on real photos, so the PSR is set among measured ones."""

    def __init__(self) -> None:
        super().__init__()
        self.plot = DistributionPlot("PSR", "Share of searches")
        self.meaning = Label(role="caption", wrap=True)
        key = Key("Person sought", "Best stranger", "This pair")
        self._measured = holder(captioned("Measured searches", self.plot, key))
        self.setLayout(column(self._measured, self.meaning, spacing=2))

    def display(self, inspection: Inspection | None) -> None:
        measured = inspection.distributions if inspection else None
        self.plot.display(measured, inspection.plane.psr if inspection else 0)
        self._measured.setVisible(measured is not None)
        self.meaning.setText(self.plot.reading or (inspection.reading if inspection else ""))
