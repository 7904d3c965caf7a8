"""Photos, landmarks and planes on the page. A photo is decoded only when it is drawn."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from canthus.arrays import Floats, Pixels
from canthus.casework.case import Case
from canthus.casework.records import Exhibit, Marking, Picture, Point
from canthus.correlation.plane import Plane
from canthus.face.face import Face
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Drawing
from canthus_app.widgets.face_marks import draw_landmarks
from canthus_app.widgets.head_size import HEAD_HEIGHT, HEAD_WIDTH, head_middle
from canthus_app.widgets.pictures import fitted, reduced, shade, to_image
from canthus_app.widgets.plane_drawing import Levels, draw_plane
from canthus_app.wording import signed

FINEST = 2.5  # pixels a length, which is 360 an inch

OnPage = Callable[[Point], QPointF]
Overlay = Callable[[QPainter, OnPage, QRectF], None]


def around(points: Floats, margin: float = 1.25) -> QRectF:
    """A square about these points."""
    low, high = points.min(0), points.max(0)
    reach = max(margin * float((high - low).max()) / 2, 8)
    x, y = ((low + high) / 2 + 0.5 - reach).tolist()
    return QRectF(x, y, 2 * reach, 2 * reach)


def head(face: Face, reach: float = 1) -> QRectF:
    """The head's place in its photo. Faces that are cut so, with one `reach`, have one scale."""
    place = QRectF(0, 0, HEAD_WIDTH * face.camera.scale, HEAD_HEIGHT * face.camera.scale)
    place.setSize(place.size() * reach)
    place.moveCenter(QPointF(*head_middle(face).tolist()))
    return place


def portrait(case: Case, exhibit: Exhibit, height: float) -> Drawing:
    """The head, or the whole photo where no face is marked."""
    return photo(case, exhibit.picture, height, head(exhibit.face) if exhibit.face else None)


def photo(
    case: Case,
    picture: Picture,
    height: float,
    part: QRectF | None = None,
    overlay: Overlay | None = None,
    alone: bool = False,
) -> Drawing:
    """The photo or a part of it, as large as fits, with its own pixels.

    What lies around the part fills the rest of the room, unless the part is to be shown `alone`.
    """
    whole = QRectF(0, 0, picture.width, picture.height)
    wanted = part or whole

    def draw(painter: QPainter, area: QRectF) -> None:
        place = fitted(wanted.size(), area)
        scale = place.width() / wanted.width()
        to_page = QTransform(
            scale, 0, 0, scale, *(place.topLeft() - wanted.topLeft() * scale).toTuple()
        )
        room = place if alone else area
        shown = (to_page.inverted()[0].mapRect(room) & whole).toAlignedRect() & whole.toRect()
        painter.fillRect(area, QColor(t.TINT))
        painter.setClipRect(room)
        if not shown.isEmpty():
            pixels = case.photo(picture).pixels
            pixels = pixels[shown.top() : shown.bottom() + 1, shown.left() : shown.right() + 1]
            painter.drawImage(to_page.mapRect(QRectF(shown)), to_image(_for_print(pixels, scale)))
        if overlay:
            overlay(painter, lambda xy: to_page.map(QPointF(xy[0] + 0.5, xy[1] + 0.5)), room)

    return Drawing(height, draw)


def _for_print(pixels: Pixels, scale: float) -> Pixels:
    if scale * FINEST < 1:
        height, width = (max(round(side * scale * FINEST), 1) for side in pixels.shape[:2])
        return reduced(pixels, width, height)
    times = max(int(scale * FINEST / 2), 1)  # or a viewer would smooth them
    return pixels.repeat(times, 0).repeat(times, 1)


def frame(*faces: Face) -> Overlay:
    def draw(painter: QPainter, on_page: OnPage, _: QRectF) -> None:
        for x, y, width, height in (face.box for face in faces):
            box = QRectF(on_page((x, y)), on_page((x + width, y + height))).adjusted(-4, -4, 4, 4)
            for pen in (QPen(QColor(t.INK), 3), QPen(QColor("white"), 1.5)):
                painter.setPen(pen)
                painter.drawRect(box)

    return draw


def landmarks(marking: Marking) -> Overlay:
    def draw(painter: QPainter, on_page: OnPage, _: QRectF) -> None:
        points = [on_page((x, y)) for x, y in marking.face.points.tolist()]
        draw_landmarks(painter, points, marking.face.in_view, marking.pins, 2.2)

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
