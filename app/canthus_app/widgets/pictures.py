"""Between the engine's pixels and Qt's images."""

import io

import cv2
import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from canthus.arrays import Floats, Pixels
from canthus_app import theme

_VIRIDIS = cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_VIRIDIS)


def to_image(pixels: Pixels) -> QImage:
    """A copy that owns its memory. Any thread may make one."""
    rows = np.ascontiguousarray(pixels)
    height, width = rows.shape[:2]
    borrowed = QImage(rows.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)


def read_image(data: bytes) -> QImage:
    """A stored JPEG or PNG, or a null image if it is absent or damaged. Any thread may read one.

    Qt's own readers connect signals while they hold Python's lock, which can hang the window.
    """
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as image:
            rows = image.convert("RGBA").tobytes()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        return QImage()
    borrowed = QImage(rows, image.width, image.height, QImage.Format.Format_RGBA8888)
    clear = image.has_transparency_data
    return borrowed.convertToFormat(
        QImage.Format.Format_ARGB32 if clear else QImage.Format.Format_RGB32
    )


def shade(shares: Floats) -> Pixels:
    """Values from 0 to 1 in colours that grow evenly lighter: (...) -> (..., 3)."""
    steps = np.rint(255 * np.clip(shares, 0, 1)).astype(np.uint8)
    return np.asarray(_VIRIDIS.reshape(256, 3)[steps, ::-1], np.uint8)


def filled(width: int, height: int, colour: tuple[int, int, int]) -> Pixels:
    return np.tile(np.array(colour, np.uint8), (1, width, 1)).repeat(height, 0)


def oversampling(width: int, height: int) -> int:
    """A small picture is drawn this many times as fine and then reduced, for smooth edges."""
    return 2 if width * height < 250 * 250 else 1


def reduced(pixels: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def rgb(colour: str) -> tuple[int, int, int]:
    value = QColor(colour)
    return value.red(), value.green(), value.blue()


def fitted(size: QSizeF, area: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of `area`."""
    place = QRectF(area.topLeft(), size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(area.center())
    return place


def nearest_within(point: QPointF, area: QRectF) -> QPointF:
    return QPointF(
        min(max(point.x(), area.left()), area.right()),
        min(max(point.y(), area.top()), area.bottom()),
    )


def draw_rounded(painter: QPainter, image: QImage, area: QRectF, radius: float = 4) -> None:
    """Draw an image as large as fits in `area`, with rounded corners."""
    place, outline = fitted(QSizeF(image.size()), area), QPainterPath()
    outline.addRoundedRect(place, radius, radius)
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
    )
    painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
    painter.drawImage(place, image)
    painter.restore()


def draw_picture(painter: QPainter, square: QRect, picture: QImage | None) -> None:
    """None, which has yet to be read, leaves the square blank. A null image gets an icon."""
    radius = min(6, square.width() / 7)
    if picture is not None and not picture.isNull():
        middle = QRect(0, 0, *[min(picture.width(), picture.height())] * 2)
        middle.moveCenter(picture.rect().center())
        draw_rounded(painter, picture.copy(middle), QRectF(square), radius)
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colours().hover))
    painter.drawRoundedRect(square, radius, radius)
    if picture is not None:
        inset = max(0, square.width() - 12) // 3
        theme.icon("face").paint(painter, square.adjusted(inset, inset, -inset, -inset))
