"""How a point, an arrow, an outline and a region look on the screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF

from canthus.casework.records import MarkerShape, Point, Role
from canthus_app.widgets import face_marks

RING, BARB = 7, 11  # screen pixels


@dataclass(frozen=True)
class DrawnMark:
    shape: MarkerShape
    points: tuple[Point, ...]  # in the photo's pixels
    role: Role


def path_of(shape: MarkerShape, points: Sequence[QPointF]) -> QPainterPath:
    """`points` are on the screen, so that rings and arrowheads keep their size at any zoom."""
    path = QPainterPath()
    if not points[1:]:
        path.addEllipse(points[0], RING, RING)
        return path
    path.addPolygon(QPolygonF(points))
    if shape == "arrow":
        tip, angle = points[0], QLineF(points[0], points[1]).angle()
        barbs = [tip + QLineF.fromPolar(BARB, angle + turn).p2() for turn in (-25, 25)]
        path.addPolygon(QPolygonF([barbs[0], tip, barbs[1]]))
    return path


def course(mark: DrawnMark) -> Sequence[Point]:
    """The points that its line joins. A region's follow the photo's axes, however it is turned."""
    if mark.shape != "region" or not mark.points[1:]:
        return mark.points
    (left, right), (top, bottom) = (sorted(values) for values in zip(*mark.points))
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


def draw_mark(painter: QPainter, mark: DrawnMark, points: Sequence[QPointF], number: int) -> None:
    """`points` are its `course` on the screen. One that is being drawn has the number 0."""
    colour = face_marks.EXAMINERS[mark.role - 1]
    face_marks.draw_line(painter, path_of(mark.shape, points), colour)
    if number:
        anchor = points[-1] + (QPointF(6, -6) if mark.shape == "point" else QPointF(-1, -3))
        face_marks.draw_tag(painter, anchor, number, colour)
