"""An examiner's chart: both faces at one scale with their marks, and paired enlargements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from canthus.casework.records import Examination, Exhibit, Mark, Marker, MarkerShape, Point, Role
from canthus_app.report import figures, flow
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.report.source import ReportSource

HEIGHT, ENLARGED = 600.0, 380.0
RING, TAG = 6, 12  # radii
Marks = Mapping[int, tuple[MarkerShape, Sequence[Point]]]  # of one photo, by number


def pair_of(
    source: ReportSource, exhibits: Sequence[Exhibit], marks: Sequence[Marks] = ({}, {})
) -> Strips:
    """Both are cut widely enough to hold every mark of either."""
    reach = max(_reach(exhibit, own) for exhibit, own in zip(exhibits, marks))
    shown = []
    for side, exhibit, own in zip(("Questioned", "Known"), exhibits, marks):
        part = figures.head(exhibit.face, reach) if exhibit.face else None
        eyes = f", {exhibit.face.camera.scale:.0f} pixels between the eyes" if exhibit.face else ""
        picture = figures.photo(source.case, exhibit.picture, HEIGHT, part, _overlay(own, exhibit))
        shown.append((picture, f"{side}: {source.label(exhibit.picture)}{eyes}"))
    return flow.captioned(shown)


def chart(source: ReportSource, examination: Examination, role: Role) -> Strips:
    """A pair of pictures for each pair of photos that has markers."""
    photos = [source.contents.photos_of(examination, side) for side in (0, 1)]
    groups: dict[tuple[int, ...], list[Marker]] = defaultdict(list)
    for marker in examination.findings(role).markers:
        groups[tuple(_place(photos[side], marker, side) for side in (0, 1))].append(marker)
    for places, markers in groups.items():
        exhibits = [photos[side][place] for side, place in enumerate(places)]
        marks = [
            {
                each.number: (each.shape, mark.points)
                for each in markers
                if (mark := each.mark(side))
            }
            for side in (0, 1)
        ]
        yield from flow.kept(pair_of(source, exhibits, marks))
        columns = {
            "Marker": 70,
            "Kind": 110,
            "Questioned (x, y)": 180,
            "Known (x, y)": 150,
            "Note": 0,
        }
        yield from flow.table(columns, map(_row, markers))
        for marker in (each for each in markers if each.shape == "region"):
            yield from _enlargements(source, exhibits, marker)


def _place(photos: Sequence[Exhibit], marker: Marker, side: int) -> int:
    mark = marker.mark(side)
    hashes: list[str] = [each.picture.sha256 for each in photos]
    return hashes.index(mark.photo) if mark and mark.photo else 0


def _row(marker: Marker) -> list[Cell]:
    marks = (marker.mark(side) for side in (0, 1))
    places = ("{:z.0f}, {:z.0f}".format(*m.points[0]) if m else "Not placed" for m in marks)
    return [str(marker.number), marker.shape.capitalize(), *places, marker.note]


def _reach(exhibit: Exhibit, marks: Marks) -> float:
    if not exhibit.face:
        return 1
    head = figures.head(exhibit.face)
    offsets = (QPointF(*point) - head.center() for _, points in marks.values() for point in points)
    shares = (max(abs(each.x()) / head.width(), abs(each.y()) / head.height()) for each in offsets)
    return max(1, 2.1 * max(shares, default=0))


def _enlargements(source: ReportSource, exhibits: Sequence[Exhibit], marker: Marker) -> Strips:
    parts = [_region(marker.mark(side)) for side in (0, 1)]
    tallest = max((part.height() / part.width() for part in parts if part), default=0)
    height, shown = min(max(flow.equal_widths(2)[0] * tallest, 60), ENLARGED), []
    for exhibit, part in zip(exhibits, parts):
        name = f"Region {marker.number} of {source.label(exhibit.picture)}"
        if part:
            picture = figures.photo(source.case, exhibit.picture, height, part, alone=True)
            shown.append((picture, f"{name}: {part.width():.0f} × {part.height():.0f} pixels"))
        else:
            shown.append((Drawing(0, lambda *_: None), f"{name} was not placed."))
    return flow.captioned(shown)


def _region(mark: Mark | None) -> QRectF | None:
    """The whole pixels that it touches."""
    if not mark:
        return None
    corners = QPolygonF([QPointF(x + 0.5, y + 0.5) for x, y in mark.points])
    part = QRectF(corners.boundingRect().toAlignedRect())
    return QRectF(part.topLeft(), part.size().expandedTo(QSizeF(1, 1)))


def _overlay(marks: Marks, exhibit: Exhibit) -> figures.Overlay:
    """Each number stands off from its mark, so that it hides neither the feature nor another."""

    def draw(painter: QPainter, on_page: figures.OnPage, area: QRectF) -> None:
        placed = {n: (shape, list(map(on_page, points))) for n, (shape, points) in marks.items()}
        taken = [point for _, points in placed.values() for point in points]
        inside, tags = area.adjusted(TAG, TAG, -TAG, -TAG), {}
        middle = on_page(exhibit.face.points.mean(0).tolist()) if exhibit.face else area.center()
        for number, (shape, points) in placed.items():
            path, anchor = _path(shape, points, middle)
            at_tail = shape == "arrow" and QLineF(points[0], anchor).length() > 3 * TAG
            tags[number] = tag = anchor if at_tail else _clear_spot(anchor, middle, taken, inside)
            taken.append(tag)
            for pen in (QPen(QColor(t.INK), 3), QPen(QColor("white"), 1.4)):
                painter.strokePath(path, pen)
            if not at_tail:  # dotted, so that it is not taken for a part of the mark
                leader = QLineF(tag, anchor)
                leader.setLength(leader.length() - RING * (shape == "point"))
                for pen in (
                    QPen(QColor("white"), 1.6),
                    QPen(QColor(t.INK), 1.6, Qt.PenStyle.DotLine),
                ):
                    painter.setPen(pen)
                    painter.drawLine(leader)
        painter.setFont(t.Style(15, strong=True).font)
        painter.setPen(QPen(QColor(t.INK), 1))
        painter.setBrush(QColor("white"))
        for number, tag in tags.items():
            painter.drawEllipse(tag, TAG, TAG)
            box = QRectF(tag - QPointF(20, 20), QSizeF(40, 40))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))

    return draw


def _path(
    shape: MarkerShape, points: list[QPointF], middle: QPointF
) -> tuple[QPainterPath, QPointF]:
    """The mark's lines, and the point on them from which its number hangs."""
    path = QPainterPath()
    if shape == "point" or not points[1:]:
        path.addEllipse(points[0], RING, RING)
        return path, points[0]
    if shape == "arrow":
        tip, angle = points[0], QLineF(points[0], points[1]).angle()
        barbs = [tip + QLineF.fromPolar(14, angle + turn).p2() for turn in (-25, 25)]
        path.addPolygon(QPolygonF([barbs[0], tip, barbs[1]]))
        path.addPolygon(QPolygonF(points))
        return path, points[-1]
    if shape == "region":
        box = QPolygonF(points).boundingRect()
        points = [box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft(), box.topLeft()]
    path.addPolygon(QPolygonF(points))
    return path, max(points, key=lambda point: QLineF(point, middle).length())


def _clear_spot(
    anchor: QPointF, middle: QPointF, taken: Sequence[QPointF], area: QRectF
) -> QPointF:
    outwards = QLineF(middle, anchor).angle()
    spots = [
        anchor + QLineF.fromPolar(distance, outwards + turn).p2()
        for distance in (34, 60)
        for turn in (0, 45, -45, 90, -90, 135, -135, 180)
    ]

    def room(spot: QPointF) -> float:
        return min(26, *(QLineF(spot, other).length() for other in taken)) * area.contains(spot)

    return max(spots, key=room)
