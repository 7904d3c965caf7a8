"""Small faces in a list, read from the case one by one."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from canthus.casework.case import Case
from canthus.casework.records import Exhibit, Picture
from canthus.gallery.thumbnail import make_thumbnail
from canthus.progress import Progress, Workflow
from canthus_app.jobs import Job
from canthus_app.widgets.pictures import draw_picture, read_image

SIDE = 44


@dataclass(frozen=True)
class ThumbnailReady(Progress):
    picture: Picture | None = None
    thumbnail: bytes = b""


class ThumbnailList(QListWidget):
    """One row or one column of them, each with a caption."""

    def __init__(self, name: str, *, upright: bool = False) -> None:
        super().__init__()
        self.exhibits: Sequence[Exhibit] = ()
        self._icons: dict[Picture, QIcon] = {}
        self._covered = False
        self._job = Job(self)
        self._job.progressed.connect(self._add_picture)
        self.setAccessibleName(name)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setIconSize(QSize(SIDE, SIDE))
        self.setGridSize(QSize(SIDE + 12, SIDE + self.fontMetrics().height() + 10))
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        if upright:
            self.setFlow(QListView.Flow.TopToBottom)
            self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedWidth(self.gridSize().width() + 10)
        else:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setFixedHeight(self.gridSize().height() + 10)

    def fill(self, case: Case, exhibits: Sequence[Exhibit], covered: bool = False) -> None:
        """They are read in the order shown, since another order could give the ranks away."""
        if (exhibits, covered) == (self.exhibits, self._covered):
            return
        self.exhibits, self._covered = exhibits, covered
        wanted = set() if covered else {each.picture for each in exhibits}
        self._icons = {key: icon for key, icon in self._icons.items() if key in wanted}
        self.clear()
        for each in exhibits:
            QListWidgetItem(self._icons.get(each.picture) or _icon(None), "", self)
        lacking = [each for each in exhibits if each.picture in wanted - self._icons.keys()]
        self._job.start(lambda: _thumbnails(case, lacking)) if lacking else self._job.cancel()

    def _add_picture(self, progress: Progress) -> None:
        if isinstance(progress, ThumbnailReady) and progress.picture:
            icon = self._icons[progress.picture] = _icon(read_image(progress.thumbnail))
            for place, each in enumerate(self.exhibits):
                if each.picture == progress.picture:
                    self.item(place).setIcon(icon)


def _thumbnails(case: Case, exhibits: Sequence[Exhibit]) -> Workflow[None]:
    for each in exhibits:
        thumbnail = make_thumbnail(case.photo(each.picture).pixels, each.face)
        yield ThumbnailReady("Reading the photos", picture=each.picture, thumbnail=thumbnail)


def _icon(picture: QImage | None) -> QIcon:
    square = QPixmap(2 * SIDE, 2 * SIDE)
    square.fill(QColor(0, 0, 0, 0))
    square.setDevicePixelRatio(2)
    with QPainter(square) as painter:
        draw_picture(painter, QRect(0, 0, SIDE, SIDE), picture)
    icon = QIcon(square)
    icon.addPixmap(square, QIcon.Mode.Selected)  # Qt would tint the face
    return icon
