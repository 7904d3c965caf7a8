"""The PSR at each pose of the reference, laid out like the grid of poses."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from canthus.workflows.correlate import PsrByPose
from canthus_app.theme import colours, font
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.pictures import shade
from canthus_app.wording import degrees

_CENTRED = Qt.AlignmentFlag.AlignCenter


class PoseTable(Canvas):
    def __init__(self) -> None:
        super().__init__("PSR by pose", on_ground=False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.by_pose: PsrByPose | None = None

    def draw(self, painter: QPainter) -> None:
        if not (by_pose := self.by_pose):
            return
        line = self.fontMetrics().height()
        left, top = 2.4 * line, 1.2 * line
        pitches, psr = by_pose.pitches[::-1], by_pose.psr[::-1]  # the nose up at the top
        wide, high = (self.width() - left) / psr.shape[1], (self.height() - top) / psr.shape[0]
        painter.setFont(font(0.85))
        painter.setPen(QColor(colours().muted))
        for column, yaw in enumerate(by_pose.yaws):
            painter.drawText(QRectF(left + column * wide, 0, wide, top), _CENTRED, degrees(yaw))
        for row, pitch in enumerate(pitches):
            painter.drawText(QRectF(0, top + row * high, left, high), _CENTRED, degrees(pitch))
        for (row, column), share in np.ndenumerate((psr - psr.min()) / (np.ptp(psr) or 1)):
            cell = QRectF(left + column * wide + 1, top + row * high + 1, wide - 2, high - 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(*shade(np.array(share)).tolist()))
            painter.drawRoundedRect(cell, 3, 3)
            painter.setFont(font(0.92, strong=bool(share == 1)))
            painter.setPen(QColor("black" if share > 0.5 else "white"))
            painter.drawText(cell, _CENTRED, f"{psr[row, column]:.1f}")
