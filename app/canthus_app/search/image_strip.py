"""The images of a probe that has several: what each adds, and which one is on show."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QSizePolicy, QWidget

from canthus.media.address import Address
from canthus.media.photo import Photo
from canthus.media.video import SUFFIXES as VIDEO_SUFFIXES
from canthus.workflows.search import SearchResult
from canthus_app.search.state import SearchState
from canthus_app.theme import colours, font, theme
from canthus_app.widgets.controls import action, button, column, row
from canthus_app.widgets.frame_dialog import choose_frame
from canthus_app.widgets.opening import ask_for_photos
from canthus_app.widgets.pictures import draw_rounded
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip
from canthus_app.wording import share, signed

PICTURE = QSize(46, 52)  # a square face, and a bar under it


class ImageStrip(QWidget):
    """It shows itself when the probe has more than one image."""

    def __init__(self, search: SearchState) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._search = search
        self.add = action(self, "Add &images of this person…", self._ask, "Ctrl+Shift+A", "add")
        self.remove = action(self, "&Take this image out", search.remove_image)
        self.list = QListWidget()
        self.list.setIconSize(PICTURE)
        self.list.setAccessibleName("The probe's images")
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setWrapping(False)
        self.list.setFont(font(0.85))
        self.list.setGridSize(PICTURE + QSize(7, self.list.fontMetrics().height() + 6))
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(self.list.gridSize().height() + 12)
        self.count, self.about = ElidedLabel(role="strong"), Label(role="caption", wrap=True)
        self.take_out = button("Take out", self.remove.trigger)
        self.take_out.setFlat(True)
        self.take_out.setToolTip("Search without the image on show. The case keeps it.")
        heading = row(self.count, self.take_out)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.list, self.about, spacing=0))
        self.list.currentRowChanged.connect(search.show_image)
        search.images_changed.connect(self._fill)
        for signal in (search.listing_changed, search.selection_changed, search.probe_changed):
            signal.connect(self._describe)
        theme().changed.connect(self._describe)
        self.hide()
        self.remove.setEnabled(False)

    def _ask(self) -> None:
        added: list[Path | Photo] = []
        for path in ask_for_photos(self.window(), "Add images", several=True):
            if Address.parse(path).file.suffix.lower() not in VIDEO_SUFFIXES:
                added.append(path)
            elif frame := choose_frame(self.window(), path, self._search.app):
                added.append(frame)
        if added:
            self._search.add_images(added)

    def _fill(self) -> None:
        self.list.blockSignals(True)
        self.list.clear()
        self.list.addItems([str(place + 1) for place in range(len(self._search.images))])
        self.list.blockSignals(False)
        self.setVisible(self.list.count() > 0)
        self.remove.setEnabled(self.list.count() > 0)
        self._describe()

    def _describe(self) -> None:
        search = self._search
        result = search.listing.result if search.listing and search.listing.result.basis else None
        if len(search.images) != self.list.count() or (
            result and len(result.samples) != len(search.images)
        ):
            result = None
        for place, image in enumerate(search.images[: self.list.count()]):
            item, name = self.list.item(place), image.loaded.photo.name
            out = bool(result and place in result.left_out)
            item.setText(f"{place + 1} out" if out else str(place + 1))
            item.setForeground(QColor(colours().warning if out else colours().text))
            bar = result.shares[place] / max(result.shares) if result else 0
            item.setSizeHint(self.list.gridSize() - QSize(1, 1))
            item.setIcon(self._icon(image.thumbnail, bar, out))
            sentence = self._sentence(result, place)
            item.setToolTip(plain_tip(f"{name}\n{sentence}"))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{name}. {sentence}")
        self.list.doItemsLayout()  # or each stays where it lay before it had a picture
        self.list.setCurrentRow(search.shown)
        self.count.setText(f"{len(search.images)} images, searched as one")
        self.about.setText(self._sentence(result, search.shown))

    def _icon(self, thumbnail: QImage, bar: float, faded: bool) -> QIcon:
        """The face, over a bar that is full for the image with the most weight."""
        ratio, side = self.devicePixelRatioF(), PICTURE.width()
        picture = QPixmap(PICTURE * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            for length, colour in ((1, colours().line), (bar, colours().accent)):
                painter.fillRect(QRectF(0, side + 2, side * length, 4), QColor(colour))
            painter.setOpacity(0.4 if faded else 1)
            draw_rounded(painter, thumbnail, QRectF(0, 0, side, side))
        icon = QIcon()
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt would tint the face
            icon.addPixmap(picture, mode)
        return icon

    def _sentence(self, result: SearchResult | None, place: int) -> str:
        search = self._search
        if not result:
            return f"Image {place + 1} is on show."
        sentence = part_played(result, place)
        if search.selected is not None and not search.hidden and place not in result.left_out:
            candidate = result.candidates[search.selected]
            alone = signed(candidate.face_scores[place], 2)
            sentence += f" Alone, it scores {alone} against {candidate.subject}."
        return sentence


def part_played(result: SearchResult, place: int) -> str:
    if place in result.left_out:
        return f"Image {place + 1} was left out. {result.left_out[place]}"
    if not result.shares[place]:
        return f"Image {place + 1} adds nothing to the others."
    return f"Image {place + 1} has {share(result.shares[place])} of the weight."
