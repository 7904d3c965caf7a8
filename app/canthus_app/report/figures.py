"""Photos, landmarks, markers and planes on the page. A photo is decoded only when it is drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from canthus.arrays import Floats
from canthus.casework.case import Case
from canthus.casework.records import Marking, Picture, Point
from canthus.correlation.plane import Plane
from canthus.face.face import Face
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Drawing
from canthus_app.widgets.face_marks import draw_landmarks
from canthus_app.widgets.pictures import fitted, reduced, shade, to_image
from canthus_app.widgets.plane_drawing import Levels, draw_plane
from canthus_app.wording import signed

FINEST = 2.5  # pixels a length, which is 360 an inch

OnPage = Callable[[Point], QPointF]
Overlay = Callable[[QPainter, OnPage, QRectF], None]


def around(points: Floats, picture: Picture, margin: float = 1.4) -> QRectF:
    """The photo's whole pixels in a square about these points."""
    low, high = points.min(0), points.max(0)
    reach = max(margin * float((high - low).max()) / 2, 8)
    size = np.array([picture.width, picture.height])
    start = np.clip(np.floor((low + high) / 2 - reach), 0, size - 1)
    stop = np.clip(np.ceil((low + high) / 2 + reach), start + 1, size)
    return QRectF(*start.tolist(), *(stop - start).tolist())


def photo(
    case: Case,
    picture: Picture,
    height: float,
    part: QRectF | None = None,
    overlay: Overlay | None = None,
) -> Drawing:
    """The photo or a part of it, as large as fits, with its own pixels."""
    shown = (part or QRectF(0, 0, picture.width, picture.height)).toRect()

    def draw(painter: QPainter, area: QRectF) -> None:
        pixels = case.photo(picture).pixels
        pixels = pixels[shown.top() : shown.bottom() + 1, shown.left() : shown.right() + 1]
        place = fitted(QSizeF(shown.size()), area)
        scale = place.width() / shown.width()
        if scale * FINEST < 1:
            size = (place.size() * FINEST).toSize()
            pixels = reduced(pixels, max(size.width(), 1), max(size.height(), 1))
        elif (times := int(scale * FINEST / 2)) > 1:  # or a viewer would smooth them
            pixels = pixels.repeat(times, 0).repeat(times, 1)
        painter.fillRect(area, QColor(t.TINT))
        painter.drawImage(place, to_image(pixels))
        if overlay:
            corner = QPointF(shown.topLeft()) - QPointF(0.5, 0.5)
            painter.setClipRect(area)
            overlay(painter, lambda xy: place.topLeft() + (QPointF(*xy) - corner) * scale, area)

    return Drawing(height, draw)


def frame(face: Face) -> Overlay:
    def draw(painter: QPainter, on_page: OnPage, _: QRectF) -> None:
        x, y, width, height = face.box
        box = QRectF(on_page((x, y)), on_page((x + width, y + height))).adjusted(-4, -4, 4, 4)
        for pen in (QPen(QColor(t.INK), 4), QPen(QColor("white"), 2)):
            painter.setPen(pen)
            painter.drawRect(box)

    return draw


def landmarks(marking: Marking) -> Overlay:
    def draw(painter: QPainter, on_page: OnPage, _: QRectF) -> None:
        points = [on_page((x, y)) for x, y in marking.face.points.tolist()]
        draw_landmarks(painter, points, marking.face.in_view, marking.pins, 2.2)

    return draw


def markers(points: Mapping[int, Point]) -> Overlay:
    """Each number stands off from its ring, so that it hides neither the feature nor another."""

    def draw(painter: QPainter, on_page: OnPage, area: QRectF) -> None:
        rings = {number: on_page(point) for number, point in points.items()}
        taken = list(rings.values())
        painter.setFont(t.Style(14, strong=True).font)
        for number, ring in rings.items():
            taken.append(tag := _clear_spot(ring, taken, area.adjusted(12, 12, -12, -12)))
            leader = QLineF(tag, ring)
            leader.setLength(leader.length() - 6)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in (QPen(QColor(t.INK), 3), QPen(QColor("white"), 1.4)):
                painter.setPen(pen)
                painter.drawEllipse(ring, 6, 6)
                painter.drawLine(leader)
            painter.setPen(QPen(QColor(t.INK), 1))
            painter.setBrush(QColor("white"))
            painter.drawEllipse(tag, 11, 11)
            box = QRectF(tag - QPointF(20, 20), QSizeF(40, 40))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))

    return draw


def plane(values: Plane, levels: Levels, side: float) -> Drawing:
    def draw(painter: QPainter, area: QRectF) -> None:
        draw_plane(painter, QRectF(area.topLeft(), QSizeF(side, side)), values, levels)

    return Drawing(side, draw)


def colour_bar(levels: Levels, height: float) -> Drawing:
    def draw(painter: QPainter, area: QRectF) -> None:
        bar = QRectF(area.topLeft(), QSizeF(14, height))
        painter.drawImage(bar, to_image(shade(np.linspace(1, 0, 256)[:, None])))
        style = replace(t.SMALL, size=14, leading=16)
        for value, y in zip(levels, (bar.bottom() - style.leading, bar.top())):
            t.Lines(signed(value, 2), style, 60).draw(painter, bar.right() + 5, y)

    return Drawing(height, draw)


def _clear_spot(ring: QPointF, taken: Sequence[QPointF], area: QRectF) -> QPointF:
    outwards = QLineF(area.center(), ring).angle()
    spots = [
        ring + QLineF.fromPolar(distance, outwards + turn).p2()
        for distance in (32, 56)
        for turn in (0, 45, -45, 90, -90, 135, -135, 180)
    ]

    def room(spot: QPointF) -> float:
        return min(24, *(QLineF(spot, other).length() for other in taken)) * area.contains(spot)

    return max(spots, key=room)
