"""A correlation plane as a lit surface, drawn without OpenGL, which remote desktops often lack."""

from functools import cached_property

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from canthus.arrays import Floats, Integers, Pixels
from canthus.correlation.plane import Plane
from canthus.synthesis.raster import rasterize
from canthus_app.theme import colours, font, theme
from canthus_app.widgets.pictures import filled, oversampling, reduced, rgb, shade
from canthus_app.widgets.plane_drawing import own_levels, shares
from canthus_app.widgets.turntable import Turntable

HEIGHT = 1.15  # of a clear peak above the median, where the longer side runs from -1 to 1
REACH = 1.45  # from the middle to a corner
_LIGHT = np.array([-0.45, 0.35, 0.82])


def project(points: Floats, yaw: float, pitch: float, width: float, height: float) -> Floats:
    """(n, 3) of x, y and height -> (n, 3) of column, row and depth. Dragging down looks down."""
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, -pitch])), np.sin(np.radians([yaw, -pitch]))
    turn = np.array([[cy, sy, 0], [-sy, cy, 0], [0, 0, 1]])
    tip = np.array([[1, 0, 0], [0, sp, -cp], [0, -cp, -sp]])
    above, below = (
        max(HEIGHT * cp, REACH * sp + 0.35 * HEIGHT * cp),
        REACH * sp + 0.15 * HEIGHT * cp,
    )
    scale = min(width / (2 * REACH), 0.94 * height / (above + below))
    middle = (width / 2, height / 2 + scale * (above - below) / 2, 0)
    return np.asarray(scale * points @ (tip @ turn).T + middle, np.float32, order="C")


class Relief:
    """The mesh is made on first use, which is in a worker."""

    def __init__(self, plane: Plane, ground: tuple[int, int, int]) -> None:
        self._plane, self._ground = plane, ground

    @cached_property
    def _mesh(self) -> tuple[Floats, Integers, Floats]:
        plane = self._plane
        step = 2 / max(plane.values.shape)
        level = shares(plane, own_levels(plane))
        floor = float(np.median(level))
        z = HEIGHT * (level - floor) / max(1 - floor, 0.65)  # mere noise stays lower
        x, y = np.meshgrid(plane.x * step, plane.y * step)
        slope_y, slope_x = np.gradient(z, step)
        normals = np.dstack([-slope_x, -slope_y, np.ones_like(level)])
        light = 0.72 + 0.38 * (normals @ _LIGHT) / np.linalg.norm(normals, axis=2)
        paint = np.minimum(shade(level) * light[..., None], 255)
        numbers = np.arange(level.size, dtype=np.int32).reshape(level.shape)
        a, b, c, d = numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, :-1], numbers[1:, 1:]
        triangles = np.stack([a, b, c, b, d, c], -1).reshape(-1, 3)
        points = np.dstack([x, y, z]).reshape(-1, 3)
        return points, triangles, paint.reshape(-1, 3).astype(np.float32)

    def picture(self, yaw: float, pitch: float, width: int, height: int) -> Pixels:
        points, triangles, paint = self._mesh
        fine = oversampling(width, height)
        size = fine * width, fine * height
        depth, channels = rasterize(project(points, yaw, pitch, *size), triangles, paint, *size)
        lit, covered = cv2.merge(list(channels.astype(np.uint8))), np.isfinite(depth).view(np.uint8)
        pixels = cv2.copyTo(lit, covered, filled(*size, self._ground))
        return reduced(np.asarray(pixels), width, height)


class Surface(Turntable):
    def __init__(self) -> None:
        super().__init__("Correlation surface", QRectF(-1e6, -90, 2e6, 90), QPointF(-32, -20))
        self._plane: Plane | None = None
        theme().changed.connect(self._repaint)

    def set_plane(self, plane: Plane | None) -> None:
        self._plane = plane
        self._repaint()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        painter.setFont(font(0.92))
        painter.setPen(QColor(colours().muted))
        painter.drawText(self.rect().adjusted(8, 5, 0, 0), "Surface (drag to turn)")
        if not self._plane or self.image.isNull():
            return
        rows, columns = np.array(self._plane.values.shape) / max(self._plane.values.shape) + 0.42
        ends = np.array([[columns, 0, 0], [0, rows, 0]])
        angles = self.drawn_angles
        places = project(ends, angles.x(), angles.y(), self.width(), self.height())
        for name, (x, y, depth) in zip(("+x", "+y"), places.tolist()):
            if depth <= 0:  # on the far side it would lie over the surface
                painter.drawText(QRectF(x - 20, y - 10, 40, 20), Qt.AlignmentFlag.AlignCenter, name)

    def _repaint(self) -> None:
        self.set_artist(Relief(self._plane, rgb(colours().well)).picture if self._plane else None)
