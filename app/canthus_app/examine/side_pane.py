"""One of the two photos, with the ways of looking at it. None of them alters the original."""

from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QStackedWidget, QWidget

from canthus.casework.records import SIDES
from canthus.face.face import Face
from canthus.media.photo import Photo
from canthus.media.tone import Tone
from canthus.progress import Workflow
from canthus_app.examine.original_view import OriginalView
from canthus_app.examine.photo_strip import PhotoStrip
from canthus_app.examine.state import ExaminedPhoto, ExamineState
from canthus_app.jobs import Job
from canthus_app.search import loading
from canthus_app.widgets.controls import action, button, column, holder, row, tool_button
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.face_dialog import FaceDialog
from canthus_app.widgets.frame_dialog import choose_frame
from canthus_app.widgets.levels import Levels
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.opening import ask_for_photos
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.text import ElidedLabel, Label, plain_tip
from canthus_app.wording import taken

_ADVICE = (
    "Open or drop one, or examine a candidate in Search.",
    "Open or drop the photo to compare it with.",
)
_COVERED = (
    "It is shown once there is a questioned photo, and that has been analysed.",
    "It is shown once the case knows which examiner is here.",
    "Analyse the questioned photo first, so that this one cannot shape what you see in it.",
)


class SidePane(QWidget):
    adjusted = Signal()  # by the examiner
    turned = Signal()

    def __init__(self, examine_state: ExamineState, index: int) -> None:
        super().__init__()
        self._examine_state, self._index, title = examine_state, index, SIDES[index].capitalize()
        self.side: ExaminedPhoto | None = None
        self._tone, self._untouched = Tone(), False
        self._kept_with: str | None = None  # the questioned photo under which the case has these
        self._showing_unprepared = False
        self.reading, self.toning = Job(self), Job(self)
        self.view, self.levels = OriginalView(f"{title} photo"), Levels(f"{title} photo's levels")
        self.name, self.caption = ElidedLabel(), ElidedLabel(role="caption")
        self.notice = Notice()
        self.open = action(self, f"Open the &{SIDES[index]} photo…", self._ask, icon="folder")
        self.choose = action(self, "Choose the face…", self._ask_for_face, icon="landmarks")
        self.grey = action(self, "Grey", self._switch_grey, icon="grey")
        self.grey.setCheckable(True)
        self.level = action(self, "Turn until the eyes are level", self._level, icon="level")
        self.reset = action(self, "Discard the adjustments", self._reset, icon="reset")
        self.rotation = QDoubleSpinBox(minimum=-180, maximum=180, decimals=1, suffix="°")
        self.rotation.setWrapping(True)
        self.rotation.setFixedWidth(self.fontMetrics().horizontalAdvance("−180.0°") + 38)
        self.rotation.setAccessibleName(f"{title} photo's rotation")
        self.rotation.setToolTip("Rotation, clockwise")
        self.strip = PhotoStrip(examine_state, index)
        self.uncover = button("Show it now", examine_state.uncover)
        self.cover = EmptyState("blind", "The known photo is covered", "", self.uncover)
        self._pages = QStackedWidget()
        self._lay_out(title)
        self.levels.changed.connect(self._set_tone)
        self.rotation.valueChanged.connect(self._adjust)
        self.reading.failed.connect(self.notice.error)
        self.toning.failed.connect(self.notice.error)
        examine_state.sides_changed.connect(self._follow)
        examine_state.edited.connect(self.describe)
        examine_state.pair_changed.connect(
            lambda: self.reading.cancel() if examine_state.lineup else None
        )
        self._follow()

    def set_untouched(self, untouched: bool) -> None:
        self._untouched = self.view.bare = untouched
        self._render()

    def describe(self) -> None:
        examine_state, side = self._examine_state, self.side
        covered = self._show_page()
        self.name.setText(
            self._name(side) if side and not (covered and examine_state.lineup) else ""
        )
        side = None if covered else side
        # A candidate's faces are those that were searched, and cannot be chosen here.
        own = bool(side) and not examine_state.lineup
        self._choose_button.setVisible(own)
        styles = Qt.ToolButtonStyle
        self._choose_button.setToolButtonStyle(
            styles.ToolButtonIconOnly if self.view.face else styles.ToolButtonTextBesideIcon
        )
        opened = examine_state.opened
        locked = opened and (opened.sealed or opened.unclaimed or opened.case.read_only)
        self.choose.setEnabled(own and not locked)
        facts = []
        if side:
            picture = side.exhibit.picture
            zoom = self.view.zoom * self.view.devicePixelRatioF()
            height, width = (side.unprepared if self._untouched else side.photo.pixels).shape[:2]
            facts = [f"{width:,} × {height:,} px at {zoom:,.0%}"]
            facts += [taken(picture.captured), self._condition(side)]
            self.caption.setToolTip(
                plain_tip("\n".join((*picture.notes, *picture.preparation.steps())))
            )
        self.caption.setText("  ·  ".join(facts))

    def _show_page(self) -> bool:
        """Returns whether the photo is covered."""
        examine_state, opened = self._examine_state, self._examine_state.opened
        filled = bool(self.side or opened)
        covered = bool(self._index and filled and examine_state.covered)
        self._pages.setCurrentIndex(2 if covered else filled)
        self.uncover.setVisible(bool(opened and not opened.unclaimed))
        self.cover.advice.setText(_COVERED[0 if not opened else 1 if opened.unclaimed else 2])
        return covered

    def _lay_out(self, title: str) -> None:
        self._choose_button = tool_button(self.choose)
        top = row(Label(title, "strong"), self.name, self._choose_button, tool_button(self.open))
        top.setStretch(1, 1)
        tools = row(
            self.levels,
            tool_button(self.grey),
            self.rotation,
            tool_button(self.level),
            tool_button(self.reset),
            spacing=3,
        )
        self.open_button = button("Open a photo…", self._ask)
        empty = EmptyState(
            "photo", f"No {title.lower()} photo", _ADVICE[self._index], self.open_button
        )
        self._pages.addWidget(empty)
        photos = (self.view, self.strip) if self._index else (self.strip, self.view)
        self._pages.addWidget(
            holder(column(row(*photos, spacing=3), self.caption, tools, spacing=3))
        )
        self._pages.addWidget(self.cover)
        self.strip.hide()
        self.setLayout(column(top, self.notice, self._pages, JobProgress(self.reading), spacing=3))

    def _name(self, side: ExaminedPhoto) -> str:
        lineup, exhibit = self._examine_state.lineup, side.exhibit
        if lineup and lineup.blind and exhibit.subject_id:
            return f"Candidate {lineup.letter(self._examine_state.rank)}"
        return exhibit.subject or PureWindowsPath(exhibit.picture.name).name

    def _is_adjusted(self) -> bool:
        return self._tone != Tone() or self.rotation.value() != 0

    def _condition(self, side: ExaminedPhoto) -> str:
        if self._untouched:
            return "Untouched"
        if side.photo.preparation:
            return "Prepared and adjusted" if self._is_adjusted() else "Prepared"
        return "Adjusted" if self._is_adjusted() else "Untouched"

    def _ask(self) -> None:
        for path in ask_for_photos(self, f"Open the {SIDES[self._index]} photo"):
            self.read(path)

    def read(self, source: Path | Photo | QImage) -> None:
        def work() -> Workflow[ExaminedPhoto | Path]:
            engine = self._examine_state.app.engine()
            if isinstance(source, Photo):
                found: loading.LoadedPhoto | Path = yield from loading.find_faces(engine, source)
            elif isinstance(source, QImage):
                found = yield from loading.pasted_probe(engine, source)
            else:
                found = yield from loading.read_probe(engine, source)
            if isinstance(found, Path):
                return found
            return ExaminedPhoto.of(found.photo, found.faces[0] if len(found.faces) == 1 else None)

        self.notice.clear()
        self.reading.start(work, self._take)

    def use_face(self, photo: Photo, face: Face) -> None:
        self.reading.start(lambda: ExaminedPhoto.of(photo, face), self._take)

    def _take(self, side: ExaminedPhoto | Path) -> None:
        if isinstance(side, ExaminedPhoto):
            self._examine_state.put(self._index, side)
        elif photo := choose_frame(self, side, self._examine_state.app):
            self.read(photo)

    def _ask_for_face(self) -> None:
        assert self.side
        dialog = FaceDialog(
            self._examine_state.app, self, self.side.photo.pixels, self.side.exhibit.face
        )
        dialog.chosen.connect(partial(self._examine_state.set_face, self._index))
        dialog.open()

    def _follow(self) -> None:
        before, self.side = self.side, self._examine_state.sides[self._index]
        side = self.side
        self.view.face = side.exhibit.face if side and not self._showing_unprepared else None
        self.level.setEnabled(bool(side and side.exhibit.face))
        if (before and before.photo) is not (side and side.photo):
            self.levels.set_histogram(side.histogram if side else np.zeros(0))
            self.view.set_photo(side.photo.pixels if side else None)
            self._set_controls(Tone(), 0)
            self.adjusted.emit()
            self._render()
        elif self._is_adjusted() and self._questioned() != self._kept_with:
            self._keep()  # it was set before this pair was made
        self.view.update()
        self.describe()

    def _switch_grey(self) -> None:
        self._set_tone(replace(self._tone, grey=self.grey.isChecked()))

    def _level(self) -> None:
        face = self.side and self.side.exhibit.face
        assert face
        across, down = face.eyes[1] - face.eyes[0]
        self.rotation.setValue(-np.degrees(np.arctan2(down, across)))

    def _reset(self) -> None:
        self._set_controls(Tone(), 0)
        self._adjust()

    def _set_tone(self, tone: Tone) -> None:
        if tone != self._tone:
            self._set_controls(tone, self.rotation.value())
            self._adjust()

    def _set_controls(self, tone: Tone, rotation: float) -> None:
        self._tone = tone
        self.levels.set_tone(tone)
        self.grey.setChecked(tone.grey)
        with QSignalBlocker(self.rotation):
            self.rotation.setValue(rotation)

    def _adjust(self) -> None:
        self._keep()
        self.adjusted.emit()
        self._render()

    def _questioned(self) -> str | None:
        opened = self._examine_state.opened
        return opened.exhibits[0].picture.sha256 if opened else None

    def _keep(self) -> None:
        self._kept_with = self._questioned()
        self._examine_state.adjust(self._index, self._tone, self.rotation.value())

    def _render(self) -> None:
        angle = 0 if self._untouched else self.rotation.value()
        if angle != self.view.angle:
            self.view.angle = angle
            self.turned.emit()
        self.toning.cancel()
        if self.side:
            pixels, show = self.side.photo.pixels, partial(self.view.set_photo, keep_view=True)
            self._show_unprepared(self.side)
            if self._untouched or self._tone == Tone():
                show(self.side.unprepared if self._untouched else pixels)
            else:
                self.toning.start(partial(self._tone.apply, pixels), show)
        self.reset.setEnabled(self._is_adjusted())
        self.describe()

    def _show_unprepared(self, side: ExaminedPhoto) -> None:
        """To or from a prepared photo's original, where the face may lie somewhere else."""
        wanted = self._untouched and bool(side.photo.preparation)
        if wanted != self._showing_unprepared:
            self._showing_unprepared = wanted
            self.view.face = None if wanted else side.exhibit.face
            pixels = side.unprepared if wanted else side.photo.pixels
            self.view.set_photo(pixels, keep_view=side.unprepared.shape == side.photo.pixels.shape)
