"""The player: one video or photo of the material, with its faces boxed."""

import os
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent

from canthus.errors import InputError
from canthus.media.files import open_file
from canthus.media.preparation import Preparation
from canthus.triaging.material import Source
from canthus.triaging.people import Person
from canthus_app.triage.boxed_view import BoxedView
from canthus_app.triage.state import TriageState
from canthus_app.widgets.controls import action, column, row, tool_button
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.player import Player
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.reels import FrameReel, PageReel, Reel
from canthus_app.widgets.text import ElidedLabel, plain_tip


class FootagePanel(Panel):
    source_changed = Signal()

    def __init__(self, state: TriageState) -> None:
        super().__init__("Footage")
        self._state = state
        self.place: int | None = None  # of the source on show
        self._selected: Collection[Person] = ()
        self._opening = True  # the next picture is the first of its source
        self.player = player = Player(self)
        self.view, self.notice = BoxedView(), Notice(closable=False)
        self.caption, self.notes = ElidedLabel(), ElidedLabel(role="warning")
        self.boxes = action(self, "Show the &boxes", self._mark, "B", "face")
        self.boxes.setCheckable(True)
        self.boxes.setChecked(True)
        self.whole = action(self, "Whole picture", self.view.show_whole, icon="fit")
        self.earlier = action(self, "Pre&vious appearance", partial(self._skip, -1), "[", "earlier")
        self.later = action(self, "&Next appearance", partial(self._skip, 1), "]", "later")
        self.play = tool_button(player.play)
        self.header.addWidget(JobProgress(player.reading, "Reading…"))
        for each in (self.boxes, self.whole):
            self.header.addWidget(tool_button(each))
        moves = map(tool_button, (player.back, player.forward, self.earlier, self.later))
        controls = row(row(self.play, *moves, spacing=2), self.caption, self.notes, player.speed)
        controls.setStretch(2, 1)
        self.body.addLayout(column(self.notice, self.view, controls, spacing=6))
        player.shown.connect(self._show)
        player.failed.connect(self.notice.error)
        self.view.person_chosen.connect(lambda person: state.select([person]))
        state.moment_wanted.connect(self.go_to)
        state.selection_changed.connect(self._follow)
        state.overview_changed.connect(self._follow)
        state.replaced.connect(self._clear)
        self._follow()

    @property
    def source(self) -> Source | None:
        overview = self._state.overview
        return overview.triage.sources[self.place] if overview and self.place is not None else None

    def go_to(self, place: int, seconds: float) -> None:
        assert self._state.overview
        triage, position = self._state.overview.triage, round(1000 * seconds)
        self.player.pause()
        if place == self.place and self.player.reel:
            self.player.seek(position)
            return
        self.place, self._opening, source = place, True, triage.sources[place]
        self.notice.clear()
        self.title.setText("Footage" if source.is_video else "Photo")
        self.subtitle.setText(source.name)
        self.subtitle.setToolTip(plain_tip(f"{source.path}\nSHA-256 {source.sha256 or 'unknown'}"))
        if source.status in ("read", "reading") or place in self._state.overview.with_faces:
            self.player.open(partial(_open, source, triage.material.preparation), position)
        else:
            self.player.close()
            self.notice.warning(source.message)
        self.source_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.player.play.trigger()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()

    def _clear(self) -> None:
        self.place = None
        self.player.close()
        self.notice.clear()
        self.subtitle.setText("")
        self.source_changed.emit()

    def _follow(self) -> None:
        state = self._state
        self._selected = set(state.selected)
        for each in (self.earlier, self.later):
            each.setEnabled(state.person is not None)
        if self.place is None and state.overview and not state.overview.listed:
            read = (n for n, s in enumerate(state.overview.triage.sources) if s.is_video)
            if (first := next(read, None)) is not None:
                self.go_to(first, 0)
        self._mark()

    def _show(self) -> None:
        still, before, source = self.player.still, self.view.pixels, self.source
        if still and source:
            same = not self._opening and before is not None and before.shape == still.pixels.shape
            self._opening = False
            self.view.set_photo(still.pixels, keep_view=same)
            height, width = still.pixels.shape[:2]
            self.caption.setText(still.caption if source.is_video else f"{width:,} × {height:,} px")
            self.notice.clear()
        else:
            self.view.set_photo(None)
            self.caption.setText("")
        self.notes.setText(" ".join(still.notes) if still else "")
        self._mark()

    def _mark(self) -> None:
        still, overview = self.player.still, self._state.overview
        boxes = []
        if still and overview and self.place is not None and self.boxes.isChecked():
            boxes = overview.people_in(self.place).boxes_at(still.position / 1000)
        self.view.set_boxes(boxes, self._selected)

    def _skip(self, way: int) -> None:
        """To the start of the selected person's next or last appearance, in whichever file."""
        assert self._state.person
        starts = [(a.source, round(1000 * (a.start or 0))) for a in self._state.person.appearances]
        now = -1 if self.place is None else self.place, self.player.position
        index = bisect_right(starts, now) if way > 0 else bisect_left(starts, now) - 1
        place, position = starts[index % len(starts)]
        self.go_to(place, position / 1000)


def _open(source: Source, preparation: Preparation) -> Reel:
    """Hashing a long video would take seconds, so that waits until a frame is put to use."""
    with open_file(source.file) as file:
        if source.size and file.seek(0, os.SEEK_END) != source.size:
            raise InputError(f"{source.name} has changed since it was read. Run the triage again.")
    if source.is_video:
        return FrameReel(source.file, source.camera or 1, preparation)
    return PageReel([source.path], preparation)
