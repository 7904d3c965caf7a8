"""Finding the person of a photo in the material."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from canthus.engine import Engine
from canthus.face.face import Face
from canthus.media.address import Address
from canthus.media.limits import check_size
from canthus.media.photo import Photo, decode_photo, read_photo
from canthus.progress import Progress, Workflow
from canthus_app.jobs import Job
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import action
from canthus_app.widgets.face_dialog import FaceDialog
from canthus_app.widgets.frame_dialog import choose_frame, holds_several
from canthus_app.widgets.opening import ask_for_photos
from canthus_app.widgets.saving import png_bytes

PASTED = "the pasted picture"


class PersonFinding(QObject):
    def __init__(self, over: QWidget, state: TriageState) -> None:
        super().__init__(over)
        self._over, self._state = over, state
        self.job = Job(self)
        self.ask = action(self, "&Find a person by photo…", self._ask, "Ctrl+F", "search")
        self.job.failed.connect(state.refused)
        state.replaced.connect(self.job.cancel)
        state.overview_changed.connect(self._enable)
        self._enable()

    def read(self, source: Path | Photo | QImage) -> None:
        app = self._state.app
        self.job.start(lambda: _read(app.engine(), source), self._take)

    def _enable(self) -> None:
        self.ask.setEnabled(bool(self._state.overview and self._state.overview.triage.people))

    def _ask(self) -> None:
        for path in ask_for_photos(self._over, "Find a person by photo"):
            self.read(path)

    def _take(self, found: tuple[Photo, list[Face]] | Path) -> None:
        app = self._state.app
        if isinstance(found, Path):
            if frame := choose_frame(self._over, found, app):
                self.read(frame)
            return
        photo, faces = found
        if len(faces) == 1:
            self._seek(photo, faces[0])
        else:
            dialog = FaceDialog(app, self._over, photo.pixels, None)
            dialog.chosen.connect(lambda face: self._seek(photo, face))
            dialog.open()

    def _seek(self, photo: Photo, face: Face) -> None:
        self._state.arrange(sought=(photo, face), discarded=False)


def _read(
    engine: Engine, source: Path | Photo | QImage
) -> Workflow[tuple[Photo, list[Face]] | Path]:
    """The path itself comes back when the analyst must first choose a page or a frame."""
    yield Progress("Finding faces")
    if isinstance(source, QImage):
        check_size(source.width(), source.height(), PASTED)
        source = decode_photo(png_bytes(source), PASTED)
    elif isinstance(source, Path):
        if Address.parse(source).file == source and holds_several(source):
            return source
        source = read_photo(source)
    return source, engine.finder.find(source.pixels)
