"""A photo's histogram, with handles for its black, middle and white."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from canthus.arrays import Floats
from canthus.media.tone import Tone
from canthus_app.theme import colours
from canthus_app.widgets.canvas import ARROWS, Canvas

HANDLES = {"black": "#000000", "middle": "#8c8c8c", "white": "#ffffff"}
NARROWEST = 8  # levels between black and white
_INSET = 8


class Levels(Canvas):
    """Drag a handle. Up and down choose one, left and right move it."""

    changed = Signal(Tone)

    def __init__(self, name: str) -> None:
        super().__init__(name, on_ground=False)
        self.setFixedHeight(34)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip("Levels: drag the black, middle or white point")
        self.tone = Tone()
        self.shares: Floats = np.zeros(0)
        self._handle = 0

    def set_histogram(self, shares: Floats) -> None:
        self.shares = shares
        self.update()

    def set_tone(self, tone: Tone) -> None:
        self.tone = tone
        self.setAccessibleDescription(", ".join(map("{} {:.0f}".format, HANDLES, self._values())))
        self.update()

    def draw(self, painter: QPainter) -> None:
        floor, c = self.height() - 8, colours()
        painter.setOpacity(1 if self.isEnabled() else 0.4)
        if len(self.shares):
            heights = np.sqrt(self.shares / self.shares.max()) * (floor - 2)
            values = np.linspace(0, 255, len(heights))
            outline = [QPointF(self._x(v), floor - h) for v, h in zip(values, heights)]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(c.outline))
            painter.drawPolygon([QPointF(_INSET, floor), *outline, QPointF(self._x(255), floor)])
        painter.setPen(QPen(QColor(c.faint), 1.5))
        painter.drawLine(QLineF(_INSET, floor, self._x(255), floor))
        for index, (value, fill) in enumerate(zip(self._values(), HANDLES.values())):
            lit = self.hasFocus() and index == self._handle
            painter.setPen(QPen(QColor(c.accent if lit else c.muted), 2 if lit else 1))
            painter.setBrush(QColor(fill))
            painter.drawEllipse(QPointF(self._x(value), floor), 5, 5)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        gaps = [abs(self._x(value) - event.position().x()) for value in self._values()]
        self._handle = gaps.index(min(gaps))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move(255 * (event.position().x() - _INSET) / (self.width() - 2 * _INSET))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(event.key()):
            self._handle = (self._handle + step.y()) % len(HANDLES)
            if step.x():
                self._move(self._values()[self._handle] + 2 * step.x())
            self.update()
        else:
            super().keyPressEvent(event)

    def _x(self, value: float) -> float:
        return _INSET + value / 255 * (self.width() - 2 * _INSET)

    def _values(self) -> tuple[float, float, float]:
        tone = self.tone
        return tone.black, tone.black + tone.middle * (tone.white - tone.black), tone.white

    def _move(self, value: float) -> None:
        tone = self.tone
        if self._handle == 0:
            tone = replace(tone, black=round(min(max(value, 0), tone.white - NARROWEST)))
        elif self._handle == 2:
            tone = replace(tone, white=round(max(min(value, 255), tone.black + NARROWEST)))
        else:
            share = (value - tone.black) / (tone.white - tone.black)
            tone = replace(tone, middle=round(min(max(share, 0.05), 0.95), 3))
        self.changed.emit(tone)
