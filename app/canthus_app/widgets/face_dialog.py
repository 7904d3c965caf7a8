"""Saying which face of a photo is to be scored."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from canthus.arrays import Pixels
from canthus.face.face import Face
from canthus_app.jobs import Job
from canthus_app.widgets.face_editor import EngineSource, FaceEditor, Marked
from canthus_app.widgets.prompt import Prompt


class FaceDialog(Prompt):
    chosen = Signal(Face)

    def __init__(
        self, state: EngineSource, parent: QWidget, pixels: Pixels, face: Face | None
    ) -> None:
        super().__init__(parent, "Which face is meant?", "Use this face")
        self.editor = FaceEditor(state)
        self.body.addWidget(self.editor)
        self.editor.view.setFocus()
        self.resize(640, 600)
        self.proceed.setEnabled(False)
        self.editor.face_changed.connect(lambda: self.proceed.setEnabled(bool(self.editor.face)))
        earlier = Marked(face, face, {}) if face else None
        job = Job(self)
        job.failed.connect(self.notice.error)
        job.start(
            lambda: state.engine().finder.find(pixels), partial(self.editor.resume, pixels, earlier)
        )

    def go_on(self) -> None:
        self.accept()
        self.chosen.emit(self.editor.face)
