"""The plane's values along the row and the column through its peak."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy

from canthus.correlation.plane import MASK_RADIUS, WINDOW_RADIUS, Plane
from canthus_app.search.heat_map import reading
from canthus_app.widgets.plot import Plot
from canthus_app.wording import signed

_BAND = QColor(122, 133, 151, 34)  # the mask lies within the window, so it shows darker


class Profiles(Plot):
    pointed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Profiles through the peak")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.showGrid(x=False)
        self._plane: Plane | None = None
        for radius in (WINDOW_RADIUS + 0.5, MASK_RADIUS + 0.5):
            band = pg.LinearRegionItem(
                (-radius, radius), brush=_BAND, pen=pg.mkPen(None), movable=False
            )
            self.addItem(band)
        self.along = [self.curve([], [], series) for series in range(2)]
        self.scene().sigMouseMoved.connect(self._point)

    def set_plane(self, plane: Plane | None) -> None:
        self._plane = plane
        if not plane:
            for curve in self.along:
                curve.setData([], [])
            return
        for curve, values, steps, shift in zip(
            self.along, plane.profiles, (plane.x, plane.y), plane.shift
        ):
            curve.setData(steps, np.roll(values, -shift))
        self.getAxis("left").setTicks([[(0, "0"), (plane.peak, signed(plane.peak, 2))]])

    def _point(self, position: QPointF) -> None:
        if plane := self._plane:
            step = round(self.getViewBox().mapSceneToView(position).x())
            (row, column), (rows, columns) = plane.peak_index, plane.values.shape
            cells = [(row, (column + step) % columns)] if step in plane.x else []
            cells += [((row + step) % rows, column)] if step and step in plane.y else []
            self.pointed.emit("     ".join(reading(plane, *cell) for cell in cells))
