"""One face, large, with who it is: an unsolved face and its images, or an enrolled photo."""

from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from PySide6.QtWidgets import QWidget

from canthus.face.face import Face
from canthus.gallery.gallery import Gallery
from canthus.gallery.records import StoredPhoto
from canthus.gallery.unsolved import UnsolvedFace, unsolved_photo
from canthus.media.photo import Photo
from canthus.workflows.correct import stored_original
from canthus_app.jobs import Job
from canthus_app.widgets.card_painting import CardTile
from canthus_app.widgets.cards import Card
from canthus_app.widgets.controls import action, column, holder, row, tool_button
from canthus_app.widgets.face_view import FacePhotoView
from canthus_app.widgets.text import ElidedLabel, Label


class LargeFace(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.owner, self.view = CardTile(height=52), FacePhotoView(name)
        self.view.set_marked(False)
        self.caption, self._place_label = ElidedLabel(role="muted"), Label(role="muted")
        self.back = action(self, "Previous image", lambda: self._turn(-1), icon="left")
        self.forward = action(self, "Next image", lambda: self._turn(1), icon="right")
        pager = tool_button(self.back), self._place_label, tool_button(self.forward)
        self._pager = holder(row(*pager, spacing=2))
        self.job = Job(self)
        self.job.failed.connect(self.caption.setText)
        self.shown: tuple[Photo, Face] | None = None
        self._images: list[tuple[Callable[[], Photo], Face]] = []
        self._place, self._id = 0, ""
        top = row(self.owner, self._pager)
        top.setStretch(0, 1)
        layout = column(top, self.view, self.caption)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_unsolved(self, gallery: Gallery, card: Card) -> None:
        face: UnsolvedFace = card.record
        self.owner.set_card(card)
        if face.id != self._id:  # a renewal keeps the analyst's image and zoom
            self._id, self._place = face.id, 0
            self._images = [
                (partial(unsolved_photo, gallery, face.id, place), image.face)
                for place, image in enumerate(face.images)
            ]
            self._turn(0)

    def show_enrolled(self, gallery: Gallery, subject: Card, photo: StoredPhoto) -> None:
        self.owner.set_card(subject)
        if photo.id != self._id or not self._images[0][1].coincides(photo.face):
            self._id, self._place = photo.id, 0
            self._images = [(partial(stored_original, gallery, photo.id), photo.face)]
            self._turn(0)

    def clear(self) -> None:
        self.job.cancel()
        self.owner.set_card(None)
        self._id, self._images = "", []
        self._pager.hide()
        self._show(None)

    def _turn(self, step: int) -> None:
        self._place = (self._place + step) % len(self._images)
        read, face = self._images[self._place]
        self._pager.setVisible(len(self._images) > 1)
        self._place_label.setText(f"{self._place + 1} of {len(self._images)}")
        self._show(None)  # the last face must not linger under another's name
        self.job.start(lambda: (read(), face), self._show)

    def _show(self, shown: tuple[Photo, Face] | None) -> None:
        self.shown = shown
        photo, face = shown or (None, None)
        self.view.set_photo(photo.pixels if photo else None)
        self.view.set_faces([face] if face else [], face)
        self.view.show_face()
        facts = (PureWindowsPath(photo.name).name, *photo.preparation.steps()) if photo else ()
        self.caption.setText("  ·  ".join(facts))
