"""Any document as A4 pages: what each page carries at its head and foot, and the file."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QIODevice, QLineF, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QGuiApplication,
    QImage,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from canthus.casework.contents import Contents
from canthus.casework.laboratory import Laboratory, read_laboratory
from canthus.errors import CanthusError
from canthus.progress import Progress, Workflow
from canthus.storage.damage import failing_to
from canthus.storage.drafts import draft
from canthus_app.report import typesetting as t
from canthus_app.report.flow import HEIGHT, WIDTH, Strip, paginate
from canthus_app.report.typesetting import Lines, Style
from canthus_app.widgets.pictures import read_image

# Positions on an A4 page, which is 1190 by 1684 half points.
_PIECE = 1 << 22  # bytes
LEFT, HEAD, TOP = 120.0, 56.0, 184.0
LOGO = QSizeF(220, 60)


@dataclass(frozen=True)
class Document:
    title: str
    strips: Iterable[Strip]
    reference: str  # at the top right of every page
    caution: str  # one short sentence, in a band across every page
    digest: tuple[str, str] = ("", "")  # the name and value of a hash, at the foot of every page
    laboratory: str = ""  # the name to print where none is set for this account


def case_document(
    contents: Contents, title: str, strips: Iterable[Strip], caution: str
) -> Document:
    details = contents.details
    reference = details.reference and f"Case {details.reference}"
    digest = "Last hash of the case's log" * bool(contents.log_hash), contents.log_hash
    return Document(title, strips, reference, caution, digest, details.laboratory)


def start_without_display() -> None:
    """Qt has no fonts until it has an application."""
    if not QGuiApplication.instance():
        # Windows needs no display, and its offscreen platform would find no fonts.
        platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
        QGuiApplication(["canthus", *platform])


def write_pdf(document: Document, path: Path) -> Workflow[None]:
    """A QGuiApplication must exist. The file appears whole or not at all, for its owner only."""
    if not QFontDatabase.families():
        raise CanthusError("A document needs a font, and none is installed.")
    laboratory = read_laboratory()
    laboratory = replace(laboratory, name=laboratory.name or document.laboratory)
    content = yield from _pdf(document, laboratory, paginate(document.strips, HEIGHT))
    with failing_to("write", path), draft(path) as partial, partial.open("wb") as file:
        for start in range(0, content.size(), _PIECE):  # copying it whole would stall the window
            file.write(content.mid(start, _PIECE).data())


def _pdf(
    document: Document, laboratory: Laboratory, pages: list[list[Strip]]
) -> Workflow[QByteArray]:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(t.RESOLUTION)
    writer.setTitle(document.title)
    writer.setCreator("Canthus")
    logo = read_image(laboratory.logo)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.translate(LEFT, 0)
        section = ""
        for done, strips in enumerate(pages):
            yield Progress("Writing the pages", done, len(pages))
            if done:
                writer.newPage()
            continued = f": {section} (continued)" if section and not strips[0].section else ""
            below = document.title + continued if done else laboratory.address
            _draw_head(painter, document, logo, laboratory.name, below)
            section = next((each.section for each in reversed(strips) if each.section), section)
            _draw_strips(painter, strips)
            _draw_foot(painter, document, f"Page {done + 1} of {len(pages)}")
    return buffer.data()


def _draw_strips(painter: QPainter, strips: list[Strip]) -> None:
    y = TOP
    for strip in strips:
        if strip.draw:
            painter.save()
            painter.translate(0, y)
            strip.draw(painter)
            painter.restore()
        y += strip.height


def _draw_head(painter: QPainter, document: Document, logo: QImage, name: str, below: str) -> None:
    x = 0.0
    if not logo.isNull():
        size = QSizeF(logo.size()).scaled(LOGO, Qt.AspectRatioMode.KeepAspectRatio)
        top = HEAD + (LOGO.height() - size.height()) / 2
        painter.drawImage(QRectF(0, top, size.width(), size.height()), logo)
        x = size.width() + 16
    right = replace(t.SMALL, right=True)
    reference = Lines(document.reference, right, 300, most=1)
    reference.draw(painter, WIDTH - 300, HEAD + 4)
    room = WIDTH - x - min(right.width(document.reference), 300) - 24
    Lines(name, t.HEADING, room, most=1).draw(painter, x, HEAD)
    Lines(below, Style(14, 18, colour=t.MUTED), WIDTH - x, most=2).draw(painter, x, HEAD + 32)
    band = QRectF(0, HEAD + 74, WIDTH, 34)
    painter.setPen(QColor(t.INK))
    painter.setBrush(QColor(t.TINT))
    painter.drawRect(band)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setFont(t.STRONG.font)
    painter.drawText(band, Qt.AlignmentFlag.AlignCenter, document.caution)


def _draw_foot(painter: QPainter, document: Document, page: str) -> None:
    y, small = TOP + HEIGHT + 16, Style(14, 23, colour=t.MUTED)
    painter.setPen(QColor(t.RULE))
    painter.drawLine(QLineF(0, y, WIDTH, y))
    name, digest = document.digest
    Lines(name, small, WIDTH).draw(painter, 0, y + 8)
    Lines(digest, replace(small, mono=True), WIDTH).draw(painter, small.width(name) + 16, y + 8)
    Lines(page, Style(16, 23, right=True), WIDTH).draw(painter, 0, y + 8)
