"""Choosing one frame of a video, or one page of a file that holds several photos."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, QSignalBlocker
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QWidget

from canthus.face.face import Face
from canthus.media.container import count_cameras
from canthus.media.photo import Photo, photo_paths
from canthus.media.video import is_video
from canthus.workflows.next_face import next_face
from canthus_app.jobs import Job
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import Slider, button, column, row, tool_button
from canthus_app.widgets.face_editor import EngineSource
from canthus_app.widgets.face_marks import draw_corners
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.photo_view import PhotoView
from canthus_app.widgets.player import Player
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.reels import FrameReel, PageReel
from canthus_app.widgets.text import ElidedLabel, Label


def holds_several(path: Path) -> bool:
    """Whether the analyst must choose a picture of this file. It reads the file: use a job."""
    return is_video(path) or len(photo_paths(path)) > 1


class _MarkedView(PhotoView):
    face: Face | None = None

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if self.face:
            box = QRectF(*self.face.box)
            place = QRectF(self.to_view(box.topLeft()), self.to_view(box.bottomRight()))
            draw_corners(painter, place.adjusted(-6, -6, 6, 6))


class FrameDialog(QDialog):
    """Once accepted, `photo` is the picture that was on screen, with its place in the file."""

    def __init__(
        self,
        parent: QWidget,
        path: Path,
        app: EngineSource,
        triage: Callable[[], object] | None = None,
    ) -> None:
        """`triage` takes the whole file to the Triage workspace, where that is on offer."""
        super().__init__(parent)
        self.setWindowTitle("Choose a picture")
        self.resize(820, 600)
        self.photo: Photo | None = None
        self._path, self._app, self._triage = path, app, triage
        self.job, self.looking, self.player = Job(self), Job(self), Player(self)
        self._found: tuple[int, Face] | None = None  # by `next_face`, and its position
        self.view = _MarkedView()
        self.slider = Slider("Position", 0)
        self.caption, self.notice = Label(), Notice(closable=False)
        self.camera = QComboBox(self)
        self.camera.setAccessibleName("Camera")
        self.camera.hide()
        self.triage = button("Find the people in it…", self._hand_to_triage)
        self.triage.setToolTip("Triage follows every face, and picks each person's best views.")
        self.next_face = button("Next face", self._look)
        self.next_face.setToolTip("Go on to the best view of the next face that comes into sight.")
        for each in (self.triage, self.next_face):
            each.setAutoDefault(False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.use = buttons.addButton("Use this picture", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setDefault(True)
        self.use.setEnabled(False)
        self.play = tool_button(self.player.play)
        self._lay_out(buttons)
        self.slider.setFocus()
        self.slider.valueChanged.connect(self.player.seek)
        self.camera.currentIndexChanged.connect(self._open)
        buttons.accepted.connect(self._take)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._let_go)
        self.player.opened.connect(self._fit_slider)
        self.player.moved.connect(self._move_slider)
        self.player.moved.connect(self.looking.cancel)
        self.player.shown.connect(self._show)
        for failed in (self.job.failed, self.looking.failed, self.player.failed):
            failed.connect(self.notice.error)
        self.job.start(lambda: count_cameras(path) if is_video(path) else None, self._offer)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        player = self.player
        heading = row(ElidedLabel(self._path.name, "heading"), self.camera)
        heading.setStretch(0, 1)
        steps = tool_button(player.back), self.slider, tool_button(player.forward)
        progress = (
            JobProgress(job, "Reading…") for job in (self.job, self.looking, player.reading)
        )
        layout = column(
            heading,
            self.view,
            self.notice,
            row(self.play, *steps, self.caption, player.speed),
            row(self.next_face, self.triage, *progress, None, buttons),
        )
        layout.setContentsMargins(MARGIN, MARGIN, MARGIN, MARGIN)
        self.setLayout(layout)
        self.triage.setVisible(self._triage is not None)

    def _offer(self, cameras: int | None) -> None:
        """Before any camera is opened, so that one that is damaged does not hide the others."""
        for control in (self.play, self.player.speed, self.next_face):
            control.setVisible(cameras is not None)
        count = cameras or 0
        with QSignalBlocker(self.camera):
            self.camera.addItems([f"Camera {n} of {count}" for n in range(1, count + 1)])
        self.camera.setVisible(count > 1)
        self._open()

    def _open(self) -> None:
        """Another camera opens at the same time, and nothing can be taken until it shows."""
        self.looking.cancel()
        self._found = None
        path, camera = self._path, max(self.camera.currentIndex(), 0) + 1
        self.player.open(
            lambda: FrameReel(path, camera) if is_video(path) else PageReel(photo_paths(path))
        )

    def _fit_slider(self) -> None:
        if reel := self.player.reel:
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(reel.last)
            self.slider.setSingleStep(reel.stride)
            self.slider.setPageStep(max(reel.last // 20, reel.stride))

    def _move_slider(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(self.player.position)

    def _show(self) -> None:
        still, before = self.player.still, self.view.pixels
        for each in (self.use, self.next_face):
            each.setEnabled(still is not None)
        position, face = self._found or (None, None)
        self.view.face = face if still and still.position == position else None
        if still:
            same_size = before is not None and before.shape == still.pixels.shape
            self.view.set_photo(still.pixels, keep_view=same_size)
            self.caption.setText(still.caption)
            if (notes := "\n".join(still.notes)) != self.notice.text():
                self.notice.info(notes)
        elif not self.photo:
            self.view.set_photo(None)

    def _take(self) -> None:
        self.player.pause()
        reel, still = self.player.reel, self.player.still
        assert reel and still
        self.job.start(lambda: reel.photo(still.position), self._finish)

    def _hand_to_triage(self) -> None:
        assert self._triage
        self.reject()
        self._triage()

    def _look(self) -> None:
        self.player.pause()
        app, reel, after = self._app, self.player.reel, self.player.position / 1000
        assert isinstance(reel, FrameReel)
        self.looking.start(lambda: next_face(app.engine(), reel.playback, after), self._go_to_face)

    def _go_to_face(self, found: tuple[float, Face] | None) -> None:
        if found:
            self._found = round(1000 * found[0]), found[1]
            self.player.seek(self._found[0])
        else:
            self.notice.warning("No face was found from here to the end.")

    def _let_go(self) -> None:
        self.job.cancel()
        self.looking.cancel()
        self.player.close()

    def _finish(self, photo: Photo) -> None:
        self.photo = photo
        self.accept()


def choose_frame(
    parent: QWidget, path: Path, app: EngineSource, triage: Callable[[], object] | None = None
) -> Photo | None:
    dialog = FrameDialog(parent, path, app, triage)
    dialog.exec()
    dialog.deleteLater()
    return dialog.photo
