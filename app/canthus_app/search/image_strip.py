"""The images of a probe that has several: what each adds, and which one is on show."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from canthus.media.address import Address
from canthus.media.photo import Photo
from canthus.media.video import SUFFIXES as VIDEO_SUFFIXES
from canthus.workflows.search import SearchResult
from canthus_app.search.state import SearchState
from canthus_app.theme import colours, font, theme
from canthus_app.widgets.controls import action, column, row, tool_button
from canthus_app.widgets.frame_dialog import choose_frame
from canthus_app.widgets.opening import ask_for_photos
from canthus_app.widgets.text import Label, plain_tip
from canthus_app.wording import signed

SIDE = 48


class ImageStrip(QWidget):
    """It shows itself when the probe has more than one image."""

    def __init__(self, search: SearchState) -> None:
        super().__init__()
        self._search = search
        self.add = action(self, "Add &images of this person…", self._ask, "Ctrl+Shift+A", "add")
        self.remove = action(self, "&Take this image out", search.remove_image, icon="close")
        self.list = QListWidget()
        self.list.setIconSize(QSize(SIDE, SIDE))
        self.list.setAccessibleName("The probe's images")
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setWrapping(False)
        self.list.setFont(font(0.85))
        self.list.setGridSize(QSize(SIDE + 12, SIDE + self.list.fontMetrics().height() + 8))
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(self.list.gridSize().height() + 14)
        self.about = Label(role="caption", wrap=True)
        about = row(self.about, tool_button(self.remove))
        about.setStretch(0, 1)
        self.setLayout(column(self.list, about, spacing=0))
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
        for image in self._search.images:
            icon, picture = QIcon(), QPixmap.fromImage(image.thumbnail)
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt would tint the face
                icon.addPixmap(picture, mode)
            self.list.addItem(QListWidgetItem(icon, ""))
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
            item = self.list.item(place)
            caption, sentence = self._words(result, place) if result else ("…", "")
            item.setText(caption)
            doubted = result and place in result.left_out
            item.setForeground(QColor(colours().warning if doubted else colours().text))
            item.setToolTip(plain_tip(f"{image.loaded.photo.name}\n{sentence}"))
            item.setData(
                Qt.ItemDataRole.AccessibleTextRole, f"{image.loaded.photo.name}. {sentence}"
            )
        self.list.setCurrentRow(search.shown)
        self.about.setText(self._words(result, search.shown)[1] if result else "")

    def _words(self, result: SearchResult, place: int) -> tuple[str, str]:
        share, search = result.shares[place], self._search
        if place in result.left_out:
            caption, sentence = "Left out", f"Left out. {result.left_out[place]}"
        elif share:
            caption, sentence = f"{share:.2f}", f"This image has {share:.2f} of the weight."
        else:
            caption, sentence = "0", "This image adds nothing to the others."
        if search.selected is not None and not search.hidden and place not in result.left_out:
            candidate = result.candidates[search.selected]
            alone = signed(candidate.face_scores[place], 2)
            sentence += f" Alone, it scores {alone} against {candidate.subject}."
        return caption, sentence
