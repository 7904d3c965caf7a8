"""Boxes, landmarks and crosses, drawn to stay visible on any photo."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from canthus.arrays import Booleans
from canthus.face.landmarks import CURVES
from canthus_app.theme import font

_MARK = QColor("#8fd3ff")
_PIN = QColor("#ffc24d")
EXAMINERS = _PIN, _MARK  # the colours of the first one's markers, and of the second one's
_SHADE = QColor(10, 16, 28, 150)
_LINE = QColor(255, 255, 255, 110)


def draw_box(painter: QPainter, box: QRectF, number: int, lit: bool) -> None:
    colour = _MARK if lit else QColor("white")
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(_SHADE, 3.5), QPen(colour, 1.5)):
        painter.setPen(pen)
        painter.drawRoundedRect(box, 3, 3)
    draw_tag(painter, box.topLeft() + QPointF(-0.75, -2), number, colour)


def draw_landmarks(
    painter: QPainter,
    points: Sequence[QPointF],
    visible: Booleans,
    pinned: Collection[int],
    radius: float,
) -> None:
    """Hidden points, which are only estimates, are hollow. Pinned ones are amber squares."""
    painter.setPen(QPen(_LINE, 1))
    for curve in CURVES:
        painter.drawPolyline([points[index] for index in curve])
    for index, point in enumerate(points):
        painter.setPen(QPen(_SHADE, 0.8))
        if index in pinned:
            painter.setBrush(_PIN)
            painter.drawRect(QRectF(point.x() - 3, point.y() - 3, 6, 6))
            continue
        painter.setBrush(_MARK if visible[index] else _SHADE)
        if not visible[index]:
            painter.setPen(QPen(QColor("white"), 0.8))
        painter.drawEllipse(point, radius, radius)


def draw_ring(painter: QPainter, point: QPointF) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(_SHADE, 3), QPen(_PIN, 1.5)):
        painter.setPen(pen)
        painter.drawEllipse(point, 7, 7)


def draw_cross(painter: QPainter, point: QPointF) -> None:
    arms = [QLineF(point - arm, point + arm) for arm in (QPointF(8, 0), QPointF(0, 8))]
    for pen in (QPen(_SHADE, 3), QPen(_PIN, 1.5)):
        painter.setPen(pen)
        painter.drawLines(arms)


def draw_corners(painter: QPainter, box: QRectF) -> None:
    """Points a face out, and leaves it uncovered."""
    arms = []
    for corner in (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()):
        inwards = (box.center() - corner) / 3
        steps = QPointF(inwards.x(), 0), QPointF(0, inwards.y())
        arms += [QLineF(corner, corner + step) for step in steps]
    for pen in (QPen(_SHADE, 3), QPen(_MARK, 1.5)):
        painter.setPen(pen)
        painter.drawLines(arms)


def draw_line(painter: QPainter, line: QPainterPath, colour: QColor) -> None:
    for pen in (QPen(_SHADE, 3), QPen(colour, 1.5)):
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(line, pen)


def draw_tag(painter: QPainter, bottom_left: QPointF, number: int, colour: QColor) -> None:
    painter.setFont(font(0.85, strong=True))
    metrics = painter.fontMetrics()
    tag = QRectF(0, 0, metrics.horizontalAdvance(str(number)) + 8, metrics.height())
    tag.moveBottomLeft(bottom_left)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(tag, 3, 3)
    painter.setPen(QColor("#1b2230"))
    painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, str(number))
