"""Choosing the material, and what becomes of the triage that is on screen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QRadioButton, QWidget

from canthus.media.photo import SUFFIXES
from canthus.media.video import SUFFIXES as VIDEO_SUFFIXES
from canthus.triaging.forgetting import without_searches
from canthus.triaging.people import Triage
from canthus.workflows.demo import CLIP
from canthus_app.triage.state import TriagePlan, TriageState
from canthus_app.widgets.choices import ASPECTS
from canthus_app.widgets.controls import action, button, choice_menu, column
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.prompt import Prompt
from canthus_app.widgets.text import ElidedLabel, confirm, counted

_ADVICE = (
    "Drop videos, folders or zip archives here. Every face is followed and grouped by person,"
    " and each person is searched once."
)
_NO_CASE = "Open or make a case first, and a long job can be resumed after it is stopped."


class TriageStarting(QObject):
    photo_offered = Signal(Path)  # whose person is to be found

    def __init__(self, over: QWidget, state: TriageState) -> None:
        super().__init__(over)
        self._over, self._state = over, state
        self.files = action(self, "Choose fi&les…", self._ask_for_files)
        self.folder = action(self, "Choose a f&older…", self._ask_for_folder)
        self.demo = action(self, "Try the demo's cli&p", partial(self.offer, [CLIP]))
        self.again = action(self, "&Resume", self._resume)
        self.close = action(self, "Close t&he triage", self._close)
        shapes = {caption: aspect for aspect, (caption, _) in ASPECTS.items()}
        self.aspects = choice_menu(over, "Pi&xel aspect", shapes, None, self._set_aspect)
        self._aspect: float | None = None
        for signal in (state.status_changed, state.app.gallery_opened):
            signal.connect(self._follow)
        self._follow()

    def offer(self, paths: Sequence[Path]) -> None:
        if not self._state.plan:
            self._state.start(TriagePlan(paths, self._aspect))
            return
        dialog = MoreMaterialDialog(self._over, paths, self._state)
        dialog.planned.connect(self._state.start)
        dialog.photo_offered.connect(self.photo_offered)
        dialog.open()

    def _follow(self) -> None:
        state = self._state
        self.demo.setVisible(state.app.demo is not None)
        self.again.setEnabled(bool(state.unfinished) and not state.reading.busy)
        self.again.setText("&Resume" if state.saved else "Sta&rt again")
        self.close.setEnabled(bool(state.plan))
        if state.plan:
            self._aspect = state.plan.aspect
        for item, aspect in zip(self.aspects.actions(), ASPECTS):
            item.setChecked(aspect == self._aspect)

    def _agreed(self, question: str, verb: str, loss: str) -> bool:
        return not loss or confirm(self._over, question, loss, verb)

    def _resume(self) -> None:
        state = self._state
        if state.unfinished and self._agreed("Read on?", "Read on", state.lost_by_reading_again()):
            state.start(state.unfinished)

    def _set_aspect(self, aspect: float | None) -> None:
        state, question = self._state, "Read the material again, with that pixel aspect?"
        if not state.plan:
            self._aspect = aspect
        elif aspect != state.plan.aspect and self._agreed(
            question, "Read again", state.lost_by_reading_again()
        ):
            state.start(replace(state.plan, aspect=aspect))
        self._follow()

    def _close(self) -> None:
        if self._agreed("Close the triage?", "Close", self._state.lost_by_closing()):
            self._aspect = None
            self._state.close()

    def _ask_for_files(self) -> None:
        patterns = " ".join(f"*{each} *{each.upper()}" for each in (*SUFFIXES, ".zip"))
        kinds = f"Videos, photos and zip archives ({patterns});;All files (*)"
        self._ask(QFileDialog.FileMode.ExistingFiles, kinds)

    def _ask_for_folder(self) -> None:
        self._ask(QFileDialog.FileMode.Directory)

    def _ask(self, mode: QFileDialog.FileMode, kinds: str = "") -> None:
        dialog = QFileDialog(self._over, "Choose the material", str(Path.home()), kinds)
        dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
        dialog.setFileMode(mode)
        names = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        if names:
            self.offer([Path(name) for name in names])


class StartPanel(Panel):
    """What the workspace shows while there is no triage."""

    def __init__(self, state: TriageState, starting: TriageStarting) -> None:
        super().__init__("")
        self._state = state
        self.demo = button("Try the demo's clip", starting.demo.trigger, primary=True)
        self.files = button("Choose files…", starting.files.trigger)
        self.folder = button("Choose a folder…", starting.folder.trigger)
        self._empty = EmptyState("triage", "", "", self.demo, self.files, self.folder)
        self.body.addWidget(self._empty)
        for signal in (state.app.gallery_opened, state.app.case_state.changed):
            signal.connect(self._describe)
        self._describe()

    def _describe(self) -> None:
        app = self._state.app
        self.demo.setVisible(app.demo is not None)
        advice = _ADVICE if app.case_state.path else f"{_ADVICE}\n{_NO_CASE}"
        self._empty.say("Find the people in footage and photos", advice)


class MoreMaterialDialog(Prompt):
    planned = Signal(TriagePlan)
    photo_offered = Signal(Path)

    def __init__(self, parent: QWidget, paths: Sequence[Path], state: TriageState) -> None:
        super().__init__(parent, "What is to be done with this?", "Go on")
        self.setWindowTitle("Triage")
        assert state.plan
        self._paths, self._plan, self._state = paths, state.plan, state
        self.seek = QRadioButton("Find its person in the material")
        self.add = QRadioButton("Add it to the material")
        self.anew = QRadioButton("Start a new triage with it")
        what = paths[0].name if len(paths) == 1 else counted(len(paths), "file or folder", "files")
        self.body.addWidget(ElidedLabel(what, "muted"))
        self.body.addLayout(column(self.seek, self.add, self.anew))
        is_photo = len(paths) == 1 and paths[0].suffix.lower() in {*SUFFIXES} - {*VIDEO_SUFFIXES}
        seekable = is_photo and bool(state.triage and state.triage.people)
        self.seek.setVisible(seekable)
        for each in (self.seek, self.add, self.anew):
            each.toggled.connect(self._warn)
        (self.seek if seekable else self.add).setChecked(True)

    def _earlier(self) -> Triage | None:
        """Without its searches, since an erasure would not reach them there."""
        triage = self._state.triage
        return without_searches(triage) if triage and triage.complete else self._plan.earlier

    def _warn(self) -> None:
        if self.seek.isChecked():
            self.notice.clear()
        elif self.add.isChecked():
            self.notice.warning(self._state.lost_by_reading_again(bool(self._earlier())))
        else:
            self.notice.warning(self._state.lost_by_closing())

    def go_on(self) -> None:
        self.accept()
        if self.seek.isChecked():
            self.photo_offered.emit(self._paths[0])
        elif self.add.isChecked():
            paths = list(dict.fromkeys((*self._plan.paths, *self._paths)))
            self.planned.emit(TriagePlan(paths, self._plan.aspect, self._earlier()))
        else:
            self.planned.emit(TriagePlan(self._paths))
