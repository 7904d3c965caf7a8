"""A photo to zoom and pan."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)

from canthus.arrays import Pixels
from canthus_app.widgets.canvas import ARROWS, Canvas
from canthus_app.widgets.pictures import nearest_within, reduced, to_image

MAX_ZOOM = 64.0
TRUE_PIXELS = 8.0  # from this zoom on, pixels show as squares
ZOOM_STEP = 1.25
PAN_STEP = 16
SURROUND = 128  # a patch's pixels beyond each side of the view, so that a short pan needs no other
_HALF = QPointF(0.5, 0.5)  # photo coordinates count from the first pixel's centre


@dataclass(frozen=True, eq=False)
class Patch:
    """A part of a photo, ready to draw. Its cost follows the size of the view, not the photo's."""

    area: QRect  # in the photo's pixels
    factor: int  # of those to one of the image's
    image: QImage

    @classmethod
    def around(cls, pixels: Pixels, seen: QRect, factor: int) -> "Patch":
        def span(first: int, last: int) -> slice:
            start, stop = first // factor - SURROUND, last // factor + 1 + SURROUND
            return slice(max(start, 0) * factor, stop * factor)

        rows, columns = span(seen.top(), seen.bottom()), span(seen.left(), seen.right())
        part = pixels[rows, columns]
        area = QRect(columns.start, rows.start, part.shape[1], part.shape[0])
        return cls(area, factor, to_image(_reduce(part, factor)))


class PhotoView(Canvas):
    """Wheel or + and - zoom, a drag or the arrows pan, a double click or 0 shows the whole."""

    moved = Signal()  # zoomed or panned
    framed = Signal()  # fitted to an area

    def __init__(self, name: str = "Photo") -> None:
        super().__init__(name)
        self.pixels: Pixels | None = None
        self.zoom = 1.0
        self.angle = 0.0  # degrees clockwise, about the middle of the view
        self.squares_from = TRUE_PIXELS
        self._centre = QPointF()
        self._reframe: Callable[[], None] | None = None  # on resizing, until the user moves
        self._patch: Patch | None = None
        self._grip: QPointF | None = None

    def set_photo(self, pixels: Pixels | None, keep_view: bool = False) -> None:
        self.pixels, self._patch = pixels, None
        if not keep_view:
            self.show_whole()
        self.update()

    def show_whole(self) -> None:
        self.show_area(self._bounds())

    def show_area(self, area: QRectF) -> None:
        """Fill the view with that part of the photo."""
        self._reframe = partial(self.show_area, area)
        self.zoom = min(self._zoom_to_fit(area), MAX_ZOOM)
        bounds = self._bounds()
        # The centre may stray from the photo's only as far as the photo still fills the view.
        slack = (bounds.size() - self.size().toSizeF() / self.zoom).expandedTo(QSizeF(0, 0))
        allowed = QRectF(QPointF(), slack)
        allowed.moveCenter(bounds.center())
        self._centre = nearest_within(area.center(), allowed)
        self.update()
        self.framed.emit()

    def hold(self, point: QPointF, at: QPointF, zoom: float) -> None:
        """Put that point of the photo at that place in the view."""
        self.zoom, self._reframe = zoom, None
        self._centre += point - self.to_photo(at)
        self.update()

    def to_view(self, point: QPointF) -> QPointF:
        return self._placement().map(point)

    def to_photo(self, point: QPointF) -> QPointF:
        return self._placement().inverted()[0].map(point)

    def draw(self, painter: QPainter) -> None:
        if self.pixels is None:
            return
        view = self._placement().inverted()[0].mapRect(QRectF(self.rect()))
        view.adjust(-1, -1, 1, 1)  # smoothing reads the neighbours too
        seen = view.intersected(self._bounds()).translated(_HALF).toAlignedRect()
        if seen.isEmpty():
            return
        # Qt samples without averaging, so it gets a copy at most twice as fine as the screen.
        factor = 2 ** max(0, math.floor(-math.log2(self.zoom * self.devicePixelRatioF())))
        patch = self._patch
        if not (patch and patch.factor == factor and patch.area.contains(seen)):
            patch = self._patch = Patch.around(self.pixels, seen, factor)
        smooth = self.zoom < self.squares_from
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.setTransform(self._placement(), combine=True)
        painter.drawImage(QRectF(patch.area).translated(-_HALF), patch.image)
        painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._reframe:
            self._reframe()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._magnify(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._pan(self._grip - event.position())
            self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_whole()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self._pan(QPointF(ARROWS[event.key()]) * PAN_STEP)
        elif event.text() in ("+", "=", "-"):
            factor = 1 / ZOOM_STEP if event.text() == "-" else ZOOM_STEP
            self._magnify(factor, QRectF(self.rect()).center())
        elif event.text() == "0":
            self.show_whole()
        else:
            super().keyPressEvent(event)

    def _placement(self) -> QTransform:
        middle = QRectF(self.rect()).center()
        turned = QTransform.fromTranslate(middle.x(), middle.y()).rotate(self.angle)
        return turned.scale(self.zoom, self.zoom).translate(-self._centre.x(), -self._centre.y())

    def _bounds(self) -> QRectF:
        height, width = (1, 1) if self.pixels is None else self.pixels.shape[:2]
        return QRectF(-_HALF, QSizeF(width, height))

    def _zoom_to_fit(self, area: QRectF) -> float:
        return min(self.width() / max(area.width(), 1), self.height() / max(area.height(), 1))

    def _magnify(self, factor: float, about: QPointF) -> None:
        fixed = self.to_photo(about)
        self.zoom = min(max(self.zoom * factor, self._zoom_to_fit(self._bounds()) / 2), MAX_ZOOM)
        self._pan(self.to_view(fixed) - about)

    def _pan(self, step: QPointF) -> None:
        wanted = self.to_photo(QRectF(self.rect()).center() + step)
        self._centre, self._reframe = nearest_within(wanted, self._bounds()), None
        self.update()
        self.moved.emit()


def _reduce(pixels: Pixels, factor: int) -> Pixels:
    if factor == 1:
        return pixels
    height, width = pixels.shape[:2]
    size = max(width // factor, 1), max(height // factor, 1)
    # Averaging every pixel of a very large photo would stall the window: average 2 x 2 samples.
    if factor > 2:
        pixels = np.asarray(cv2.resize(pixels, (2 * size[0], 2 * size[1])))
    return reduced(pixels, *size)
