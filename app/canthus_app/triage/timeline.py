"""A lane for each person in a video, under its clock. Only the lanes in sight are painted."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QScrollBar

from canthus.media.frame import clock
from canthus.triaging.people import Person
from canthus_app.theme import colours, font
from canthus_app.triage.overview import PersonLane
from canthus_app.triage.thumbnails import thumbnail
from canthus_app.triage.wording import short_clock
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.pictures import draw_picture

SHORTEST_SPAN = 2.0  # seconds across the whole width
ZOOM_STEP = 1.5
SNAP = 5  # pixels. In an hour of footage an appearance is thinner than the pointer.
_TICKS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)
_Key = Qt.Key


class LaneTimeline(Canvas):
    """Its owner lays out the two scroll bars. In a still, each lane is filled."""

    time_chosen = Signal(float)
    person_chosen = Signal(Person)

    def __init__(self) -> None:
        super().__init__("Timeline", on_ground=False)
        self.setMinimumHeight(64)
        self.lanes: Sequence[PersonLane] = ()
        self.duration: float | None = None
        self.time = 0.0
        self.span = 1.0  # the seconds in sight
        self._selected: Collection[Person] = ()
        self._drawn: tuple[object, QPixmap] | None = None  # all but the playhead, and its key
        self.down, self.across = QScrollBar(), QScrollBar(Qt.Orientation.Horizontal)
        for bar, name in ((self.down, "Lanes"), (self.across, "Time in sight")):
            bar.setAccessibleName(name)
            bar.valueChanged.connect(lambda: self.update())
            policy = bar.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            bar.setSizePolicy(policy)
        self._line = self.fontMetrics().height() + 8  # the height of a lane, and of the clock
        self._left = self._line + self.fontMetrics().horizontalAdvance("Person 0000") + 14

    def set_lanes(self, lanes: Sequence[PersonLane], duration: float | None) -> None:
        if duration != self.duration:
            self.span = duration or 1.0
        self.lanes, self.duration, self._drawn = lanes, duration, None
        self._fit_bars()

    def set_selected(self, people: Collection[Person]) -> None:
        before = {person.tracks[0] for person in self._selected}
        self._selected, self._drawn = set(people), None
        if len(people) == 1 and before != {person.tracks[0] for person in people}:
            top = self._selected_row() * self._line
            if top >= 0:
                lowest = top + 2 * self._line - self.height()
                self.down.setValue(min(max(self.down.value(), lowest), top))
        self.update()

    def set_time(self, seconds: float) -> None:
        before, self.time = round(self.x_of(self.time)), seconds
        self.setAccessibleDescription(clock(seconds))
        if not self._start <= seconds <= self._start + self.span:
            self.across.setValue(round(1000 * (seconds - self.span / 10)))
        if round(self.x_of(seconds)) != before:
            self.update()

    def zoom(self, factor: float, about: float | None = None) -> None:
        """`about` is the time that stays in its place, by default the playhead's."""
        about, whole = self.time if about is None else about, self.duration or 1.0
        share = min(max((about - self._start) / self.span, 0), 1)
        self.span = min(max(self.span / factor, SHORTEST_SPAN), whole)
        self._fit_bars()
        self.across.setValue(round(1000 * (about - share * self.span)))

    def x_of(self, seconds: float) -> float:
        return self._left + (seconds - self._start) * self._scale

    def y_of(self, row: int) -> float:
        """The middle of that lane."""
        return (row + 1.5) * self._line - self.down.value()

    def draw(self, painter: QPainter) -> None:
        ratio = self.devicePixelRatioF()
        key = self.size(), ratio, self.span, self._start, self.down.value(), colours()
        if not self._drawn or self._drawn[0] != key:
            pixmap = QPixmap(self.size() * ratio)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(QColor(colours().panel))
            with QPainter(pixmap) as own:
                self._draw_lanes(own)
            self._drawn = key, pixmap
        painter.drawPixmap(0, 0, self._drawn[1])
        x = round(self.x_of(self.time)) + 0.5
        if self.duration and x >= self._left:
            painter.setPen(QPen(QColor(colours().text), 1))
            painter.setBrush(QColor(colours().text))
            top = self._line - 7
            painter.drawLine(QLineF(x, top, x, self.height()))
            painter.drawPolygon([QPointF(x - 4, top), QPointF(x + 4, top), QPointF(x, top + 5)])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_bars()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        row = int((point.y() + self.down.value()) // self._line) - 1
        lane = self.lanes[row] if point.y() >= self._line and row < len(self.lanes) else None
        if lane:
            self.person_chosen.emit(lane.person)
        if lane and point.x() < self._left:
            self._go_to(lane.spans[0, 0])
        elif point.x() >= self._left:
            self._go_to(self._snapped(self._time_at(point.x()), lane))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() and event.position().x() >= self._left:
            self._go_to(self._time_at(event.position().x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, modifiers = event.angleDelta(), event.modifiers()
        if modifiers & Qt.KeyboardModifier.ControlModifier or event.position().y() < self._line:
            self.zoom(ZOOM_STEP ** (turn.y() / 120), self._time_at(event.position().x()))
            return
        sideways = modifiers & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y())
        bar, steps = (self.across, turn.x() or turn.y()) if sideways else (self.down, turn.y())
        bar.setValue(bar.value() - round(steps / 60 * bar.singleStep()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        times: dict[int, float] = {
            _Key.Key_Left: self.time - stride,
            _Key.Key_Right: self.time + stride,
            _Key.Key_Home: 0,
            _Key.Key_End: math.inf,
        }
        if event.key() in times:
            self._go_to(times[event.key()])
        elif event.key() in (_Key.Key_Up, _Key.Key_Down) and self.lanes:
            row = self._selected_row() + (1 if event.key() == _Key.Key_Down else -1)
            self.person_chosen.emit(self.lanes[min(max(row, 0), len(self.lanes) - 1)].person)
        elif event.text() in ("+", "=", "-", "0"):
            self.zoom({"-": 1 / ZOOM_STEP, "0": 1e-9}.get(event.text(), ZOOM_STEP))
        else:
            super().keyPressEvent(event)

    @property
    def _start(self) -> float:
        return self.across.value() / 1000

    @property
    def _scale(self) -> float:
        return max(self.width() - self._left - 6, 1) / self.span

    def _time_at(self, x: float) -> float:
        return self._start + (x - self._left) / self._scale

    def _go_to(self, seconds: float) -> None:
        if self.duration:
            self.time_chosen.emit(min(max(seconds, 0), self.duration))

    def _snapped(self, seconds: float, lane: PersonLane | None) -> float:
        if not lane:
            return seconds
        within = np.clip(seconds, *lane.spans.T)
        nearest = float(within[np.abs(within - seconds).argmin()])
        return nearest if abs(nearest - seconds) * self._scale <= SNAP else seconds

    def _selected_row(self) -> int:
        return next((n for n, lane in enumerate(self.lanes) if lane.person in self._selected), -1)

    def _fit_bars(self) -> None:
        room, span = self.height() - self._line, round(1000 * self.span)
        for bar, length, page, step in (
            (self.down, len(self.lanes) * self._line, room, self._line),
            (self.across, round(1000 * (self.duration or 0)), span, span // 20),
        ):
            bar.setRange(0, max(length - page, 0))
            bar.setPageStep(page)
            bar.setSingleStep(step)
            bar.setVisible(length > page)
        self.update()

    def _draw_lanes(self, painter: QPainter) -> None:
        c, line, width = colours(), self._line, self.width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(0.92))
        first = self.down.value() // line
        for row, lane in enumerate(self.lanes[first : first + self.height() // line + 1], first):
            area = QRect(0, round(self.y_of(row) - line / 2), width, line)
            selected, person = lane.person in self._selected, lane.person
            if selected or row % 2 == 0:
                painter.fillRect(area, QColor(c.selection if selected else c.well))
            square = QRect(2, area.top() + 2, line - 4, line - 4)
            draw_picture(painter, square, thumbnail(person.thumbnail))
            painter.setPen(QColor(c.muted if person.poor else c.text))
            label = area.adjusted(line + 4, 0, 0, 0)
            painter.drawText(label, Qt.AlignmentFlag.AlignVCenter, person.label)
            painter.setPen(Qt.PenStyle.NoPen)
            usual = c.faint if person.poor else c.muted
            painter.setBrush(
                QColor(c.series[1] if person.lead else c.accent if selected else usual)
            )
            for left, right in self._bars(lane):
                painter.drawRoundedRect(QRectF(left, area.top() + 6, right - left, line - 12), 2, 2)
        self._draw_clock(painter)

    def _bars(self, lane: PersonLane) -> Iterator[tuple[float, float]]:
        """Tracks that touch on the screen make one bar, so there are never more than pixels."""
        if not self.duration:
            return iter([(self._left, self.width() - 6)])
        spans = lane.spans[lane.spans[:, 1] >= self._start]
        spans = spans[spans[:, 0] <= self._start + self.span]
        lefts, rights = np.maximum(self._left + (spans.T - self._start) * self._scale, self._left)
        rights = np.maximum.accumulate(np.minimum(np.maximum(rights, lefts + 3), self.width()))
        gaps = np.flatnonzero(lefts[1:] > rights[:-1] + 1)
        return zip((*lefts[:1], *lefts[gaps + 1]), (*rights[gaps], *rights[-1:]))

    def _draw_clock(self, painter: QPainter) -> None:
        c, line = colours(), self._line
        painter.fillRect(0, 0, self.width(), line, QColor(c.panel))
        painter.fillRect(0, line - 1, self.width(), 1, QColor(c.line))
        painter.setFont(font(0.85))
        painter.setPen(QColor(c.muted))
        if not self.duration:
            words = "In this photo" if self.lanes else ""
            painter.drawText(QRect(2, 0, self.width(), line), Qt.AlignmentFlag.AlignVCenter, words)
            return
        room = painter.fontMetrics().horizontalAdvance(short_clock(self.duration)) + 6
        step = next((each for each in _TICKS if each * self._scale >= room + 24), _TICKS[-1])
        for tick in range(
            math.ceil(self._start / step) * step, int(self._start + self.span) + 1, step
        ):
            x = round(self.x_of(tick))
            painter.fillRect(x, line - 6, 1, 5, QColor(c.outline))
            left = min(x - room / 2, self.width() - room)
            label = QRectF(left, 0, room, line - 7)
            painter.drawText(label, Qt.AlignmentFlag.AlignCenter, short_clock(tick))
