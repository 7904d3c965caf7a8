"""One face of the Faces panel, drawn at the scale that all of them share."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from canthus.arrays import Pixels
from canthus.face.face import Face
from canthus_app.theme import colours
from canthus_app.widgets.canvas import Canvas
from canthus_app.widgets.controls import column
from canthus_app.widgets.head_size import HEAD_HEIGHT, HEAD_WIDTH, head_middle
from canthus_app.widgets.pictures import reduced, to_image
from canthus_app.widgets.text import ElidedLabel

KEPT = 4.0  # distances between the eyes that are kept, on each side of the head's middle
FINEST = 200  # pixels in that distance; a finer photo is reduced to it


@dataclass(frozen=True, eq=False)
class Portrait:
    image: QImage
    area: QRectF  # that it covers, from the head's middle and in distances between the eyes
    eye_distance: float  # in the photo's own pixels, as if the face were frontal

    @classmethod
    def of(cls, pixels: Pixels, face: Face) -> "Portrait":
        """For a worker. The photo is cut and reduced, but never turned or adjusted."""
        scale, middle = face.camera.scale, head_middle(face)
        size = np.array(pixels.shape[1::-1])
        start = np.clip(middle - KEPT * scale, 0, size - 1).astype(int)
        stop = np.clip(middle + KEPT * scale, start + 1, size).astype(int)
        part = pixels[start[1] : stop[1], start[0] : stop[0]]
        if scale > FINEST:
            part = reduced(part, *np.ceil((stop - start) * FINEST / scale).astype(int).tolist())
        area = QRectF(*((start - middle) / scale).tolist(), *((stop - start) / scale).tolist())
        return cls(to_image(part), area, scale)


class PortraitView(Canvas):
    clicked = Signal()
    double_clicked = Signal()

    def __init__(self) -> None:
        super().__init__("Face")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.portrait: Portrait | None = None
        self.selected = False

    @property
    def scale(self) -> float:
        """Screen pixels between the eyes. Views of one size have one scale."""
        return min(self.width() / HEAD_WIDTH, self.height() / HEAD_HEIGHT)

    def draw(self, painter: QPainter) -> None:
        whole = QRectF(self.rect())
        if self.portrait:
            area, scale = self.portrait.area, self.scale
            place = QRectF(whole.center() + QPointF(area.topLeft()) * scale, area.size() * scale)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(place, self.portrait.image)
        if self.selected:
            painter.setPen(QPen(QColor(colours().accent), 4))
            painter.drawRoundedRect(whole.adjusted(1, 1, -1, -1), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class ReviewTile(QWidget):
    """A face over three lines of text. Its size never depends on what it shows."""

    def __init__(self) -> None:
        super().__init__()
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.view = PortraitView()
        self.title, self.standing = ElidedLabel(role="strong"), ElidedLabel()
        self.detail = ElidedLabel(role="caption")
        for label in (self.title, self.standing, self.detail):
            label.setFixedHeight(label.fontMetrics().lineSpacing() + 2)
        lines = column(self.title, self.standing, self.detail, spacing=0)
        self.setLayout(column(self.view, lines, spacing=4))

    def show_face(
        self, portrait: Portrait | None, title: str = "", standing: str = "", detail: str = ""
    ) -> None:
        self.view.portrait = portrait
        self.view.update()
        self.view.setAccessibleName(f"{title}. {standing}")
        self.title.setText(title)
        self.standing.setText(standing)
        eyes = f"Eyes {portrait.eye_distance:.0f} px apart" if portrait else ""
        self.detail.setText("  ·  ".join(filter(None, (detail, eyes))))
