"""The probe's face as 3D-GEM turns it: a grid of poses, and one view to turn."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtWidgets import QStackedWidget

from canthus.synthesis.model import FaceModel, build_model
from canthus.synthesis.render import MAX_PITCH
from canthus.synthesis.yaw_range import YawRange
from canthus_app.jobs import Job
from canthus_app.search.pose_grid import PoseGrid
from canthus_app.search.pose_pictures import LOOKS, PosePainter
from canthus_app.search.state import SearchState
from canthus_app.theme import colours, theme
from canthus_app.widgets.controls import Segments, action, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.pictures import rgb
from canthus_app.widgets.saving import ask_to_save_image
from canthus_app.widgets.turntable import Turntable
from canthus_app.wording import degrees

PROFILE = "A profile does not show enough of the face for a frontal view, or for its other side."


class PosesPanel(Panel):
    def __init__(self, search: SearchState) -> None:
        super().__init__("Poses")
        self._search = search
        self._model: FaceModel | None = None
        self._building = Job(self)
        self.looks = Segments("What the views show", *LOOKS.values())
        self.export = action(self, "Export the synthesized &view…", self._export, icon="export")
        self.header.addWidget(self.looks)
        self.header.addWidget(tool_button(self.export))
        self.grid, self.notice = PoseGrid(), Notice()
        self._reach = YawRange()
        self.view = Turntable("Synthesized view", _limits(self._reach), QPointF())
        views = row(self.grid, self.view)
        views.setStretch(0, 7)
        views.setStretch(1, 3)
        advice = "Once a face is chosen, it is turned here to other poses."
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("pose", "No face yet", advice))
        self._pages.addWidget(holder(views))
        self.body.addWidget(self.notice)
        self.body.addWidget(self._pages)
        search.face_changed.connect(self._build)
        self.looks.currentChanged.connect(self._repaint)
        theme().changed.connect(self._repaint)
        self.grid.chosen.connect(self.view.turn_to)
        self.view.turned.connect(self._follow_view)
        for job in (self._building, self.grid.job, self.view.job):
            job.failed.connect(self.notice.error)
        self._build()

    def _build(self) -> None:
        probe, face = self._search.probe, self._search.face
        self._building.cancel()
        self.notice.clear()
        self._set_model(None)
        self._pages.setCurrentIndex(1 if face else 0)
        self.looks.setEnabled(face is not None)
        if probe and face:
            self._building.start(lambda: build_model(probe.photo.pixels, face), self._set_model)

    def _set_model(self, model: FaceModel | None) -> None:
        self._model = model
        if model:
            self._keep_within(YawRange.of(model.yaw))
        self.export.setEnabled(model is not None)
        self._repaint()
        self._follow_view()

    def _keep_within(self, reach: YawRange) -> None:
        if not reach.frontal:
            self.notice.info(PROFILE)
        if reach != self._reach:
            self._reach = reach
            self.view.set_limits(_limits(reach))
            self.view.turn_to(QPointF())

    def _repaint(self) -> None:
        look = list(LOOKS)[self.looks.currentIndex()]
        poses = PosePainter(self._model, look, rgb(colours().well)) if self._model else None
        self.grid.set_poses(poses)
        self.view.set_artist(poses.view if poses else None)

    def _follow_view(self) -> None:
        angles = self.view.angles
        self.grid.mark(angles)
        where = f"yaw {degrees(angles.x())}, pitch {degrees(angles.y())}"
        self.subtitle.setText(where.capitalize() if self._search.face else "")

    def _export(self) -> None:
        ask_to_save_image(self, "synthesized-view.png", self.notice, self.view.image)


def _limits(reach: YawRange) -> QRectF:
    return QRectF(QPointF(reach.lowest, -MAX_PITCH), QPointF(reach.highest, MAX_PITCH))
