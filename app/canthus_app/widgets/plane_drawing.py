"""Draws a correlation plane and its colour bar, on the screen and in an export alike."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QPen

from canthus.arrays import Floats
from canthus.correlation.plane import MASK_RADIUS, WINDOW_RADIUS, Plane
from canthus_app.theme import LIGHT, Colours, font
from canthus_app.widgets.pictures import fitted, shade, to_image
from canthus_app.wording import signed

Levels = tuple[float, float]

_Align = Qt.AlignmentFlag
_EXPORT_SIZE, _EXPORT_SCALE = QSizeF(600, 540), 2


def own_levels(plane: Plane) -> Levels:
    return float(plane.values.min()), plane.peak


def shares(plane: Plane, levels: Levels) -> Floats:
    low, high = levels
    return ((plane.values - low) / ((high - low) or 1)).astype(np.float32)


def place_of(plane: Plane, area: QRectF) -> QRectF:
    return fitted(QSizeF(len(plane.x), len(plane.y)), area)


def centre_of(plane: Plane, place: QRectF, row: int, column: int) -> QPointF:
    return place.topLeft() + QPointF(column + 0.5, row + 0.5) * (place.width() / len(plane.x))


def psr_terms(plane: Plane) -> str:
    return (
        f"= (peak {signed(plane.peak, 3)} − sidelobe mean {signed(plane.sidelobe_mean, 4)})"
        f" / deviation {plane.sidelobe_deviation:.4f}"
    )


def peak_shift(plane: Plane) -> str:
    x, y = plane.shift
    return f"Peak at x {signed(x)}, y {signed(y)}"


def draw_plane(painter: QPainter, place: QRectF, plane: Plane, levels: Levels) -> None:
    """The values, with the mask as a solid square and the sidelobe window as a dashed one."""
    painter.save()
    painter.drawImage(place, to_image(shade(shares(plane, levels))))
    painter.setClipRect(place)
    cell, peak = place.width() / len(plane.x), centre_of(plane, place, *plane.peak_index)
    for radius, style in (
        (MASK_RADIUS, Qt.PenStyle.SolidLine),
        (WINDOW_RADIUS, Qt.PenStyle.DashLine),
    ):
        painter.setPen(QPen(QColor(255, 255, 255, 220), 1, style))
        square = QRectF(0, 0, cell * (2 * radius + 1), cell * (2 * radius + 1))
        for across in (-1, 0, 1):  # the plane is circular, so they wrap round its edges
            for down in (-1, 0, 1):
                square.moveCenter(peak + QPointF(across * place.width(), down * place.height()))
                painter.drawRect(square)
    painter.restore()


def figure_width(figure: str) -> int:
    """On an axis or a colour bar."""
    return QFontMetrics(font(0.85)).horizontalAdvance(figure) + 1


def draw_axes(painter: QPainter, place: QRectF, plane: Plane, c: Colours) -> None:
    painter.setFont(font(0.85))
    painter.setPen(QColor(c.muted))
    line = painter.fontMetrics().height()
    for column in _ticks(len(plane.x)):
        x, y = centre_of(plane, place, 0, column).x(), place.bottom()
        painter.drawLine(QLineF(x, y, x, y + 3))
        painter.drawText(
            QRectF(x - 30, y + 3, 60, line), _Align.AlignCenter, signed(plane.x[column])
        )
    for row in _ticks(len(plane.y)):
        x, y = place.left(), centre_of(plane, place, row, 0).y()
        painter.drawLine(QLineF(x - 3, y, x, y))
        painter.drawText(
            QRectF(x - 65, y - line / 2, 60, line), _Align.AlignRight, signed(plane.y[row])
        )


def draw_colour_bar(painter: QPainter, bar: QRectF, levels: Levels, c: Colours) -> None:
    """Its figures go to the right of `bar`."""
    painter.drawImage(bar, to_image(shade(np.linspace(1, 0, 256)[:, None])))
    painter.setFont(font(0.85))
    painter.setPen(QColor(c.muted))
    low, high = levels
    figures = QRectF(bar.right() + 4, bar.top(), 60, bar.height())
    for value, side in (
        (high, _Align.AlignTop),
        ((low + high) / 2, _Align.AlignVCenter),
        (low, _Align.AlignBottom),
    ):
        painter.drawText(figures, side, signed(value, 2))


def plane_picture(plane: Plane, title: str) -> QImage:
    """For a page: light, whatever the window's theme, and with the figures that it rests on."""
    image = QImage((_EXPORT_SIZE * _EXPORT_SCALE).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_EXPORT_SCALE)
    image.fill(QColor(LIGHT.panel))
    page = QRectF(QPointF(), _EXPORT_SIZE).adjusted(16, 12, -16, -12)
    place, levels = place_of(plane, page.adjusted(30, 48, -64, -48)), own_levels(plane)
    with QPainter(image) as painter:
        draw_plane(painter, place, plane, levels)
        draw_axes(painter, place, plane, LIGHT)
        bar = QRectF(place.right() + 10, place.top(), 12, place.height())
        draw_colour_bar(painter, bar, levels, LIGHT)
        key = f"{peak_shift(plane)}. Solid square: the mask. Dashed: the sidelobe window."
        painter.drawText(page, _Align.AlignBottom, key)
        painter.setFont(font())
        painter.setPen(QColor(LIGHT.text))
        painter.drawText(page, _Align.AlignTop, f"{title}\nPSR {plane.psr:.2f} {psr_terms(plane)}")
    return image


def _ticks(count: int) -> list[int]:
    middle, step = count // 2, max(count // 30, 1) * 10
    return [index for index in (middle - step, middle, middle + step) if 0 <= index < count]
