"""Choosing a photo's face and correcting its landmarks, with undo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QUndoStack
from PySide6.QtWidgets import QWidget

from canthus.arrays import Pixels
from canthus.face.face import Face
from canthus_app.jobs import Job
from canthus_app.widgets.controls import action, column, row, tool_button
from canthus_app.widgets.face_view import FacePhotoView
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label
from canthus_app.widgets.undo_step import UndoStep

Pins = Mapping[int, tuple[float, float]]

if TYPE_CHECKING:
    from canthus.engine import Engine


class EngineSource(Protocol):
    """The window's state, which lies in a layer above the widgets."""

    def engine(self) -> "Engine": ...


@dataclass(frozen=True)
class Marked:
    """A face as it was found or placed, and as corrected since."""

    found: Face
    face: Face
    pins: Pins


@dataclass(frozen=True)
class LandmarkEdit:
    faces: tuple[Marked, ...] = ()
    index: int | None = None

    @property
    def chosen(self) -> Marked | None:
        return None if self.index is None else self.faces[self.index]

    def corrected(self, face: Face, pins: Pins) -> "LandmarkEdit":
        faces = (
            Marked(each.found, face, pins) if each is self.chosen else each for each in self.faces
        )
        return replace(self, faces=tuple(faces))


class FaceEditor(QWidget):
    face_changed = Signal()

    def __init__(self, state: EngineSource) -> None:
        super().__init__()
        self._state = state
        self.marking = LandmarkEdit()
        self._pins: Pins = {}  # with those whose refit is still on its way
        self.undo_stack = QUndoStack(self)
        self.fitting = Job(self)
        self.view = FacePhotoView()
        self.view.editable = True
        self.hint = Label(role="caption", wrap=True)
        self.hint.reserve(2)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.notice = Notice()
        self._make_actions()
        tools = row(
            *(tool_button(each) for each in (self.landmarks, self.place, self._undo, self._redo)),
            tool_button(self.reset),
            None,
            tool_button(action(self, "Zoom to the face", self.view.show_face, icon="face")),
            tool_button(action(self, "Show the whole photo", self.view.show_whole, icon="fit")),
            spacing=2,
        )
        self.setLayout(column(self.view, tools, self.hint, self.notice, spacing=4))
        self.view.picked.connect(self._pick)
        self.view.point_moved.connect(lambda i, x, y: self._refit({**self._pins, i: (x, y)}))
        self.view.point_unpinned.connect(self._unpin)
        self.view.eye_placed.connect(self._place_eye)
        self.fitting.failed.connect(self._fail)
        self.clear()

    @property
    def face(self) -> Face | None:
        return self.marking.chosen.face if self.marking.chosen else None

    def edit(
        self, pixels: Pixels | None, faces: Sequence[Face], chosen: Face | None = None
    ) -> None:
        """Start on a photo. With no `chosen`, a sole face is taken; among several, none is."""
        chosen = chosen or (faces[0] if len(faces) == 1 else None)
        every = [*faces, chosen] if chosen and chosen not in faces else list(faces)
        self.view.set_photo(pixels)
        self.undo_stack.clear()
        marked = tuple(Marked(face, face, {}) for face in every)
        self._show(LandmarkEdit(marked, every.index(chosen) if chosen else None))
        self.view.show_face()

    def resume(self, pixels: Pixels, earlier: Marked | None, faces: Sequence[Face]) -> None:
        """Start on a photo where an earlier sitting, if any, left off."""
        self.edit(pixels, () if earlier else faces)
        if not earlier:
            return
        found = earlier.found
        marked = [earlier if found.coincides(face) else Marked(face, face, {}) for face in faces]
        every = marked if any(each is earlier for each in marked) else [*marked, earlier]
        self._show(LandmarkEdit(tuple(every), every.index(earlier)))
        self.view.show_face()

    def clear(self) -> None:
        self.edit(None, ())

    def menu_actions(self) -> list[QAction]:
        return [self.next_face, self.place, self.landmarks, self.reset]

    def _make_actions(self) -> None:
        self.next_face = action(self, "Pick the &next face", self._pick_next, "Ctrl+]")
        self.landmarks = action(self, "Sho&w landmarks", self._guide, "Ctrl+L", "landmarks")
        self.place = action(self, "Place a face by its &eyes", self._guide, "Ctrl+E", "eye")
        self.reset = action(self, "&Discard corrections", lambda: self._refit({}), icon="reset")
        self._undo = action(self, "Undo", self.undo_stack.undo, icon="undo")
        self._redo = action(self, "Redo", self.undo_stack.redo, icon="redo")
        for each, allowed in (
            (self._undo, self.undo_stack.canUndoChanged),
            (self._redo, self.undo_stack.canRedoChanged),
        ):
            each.setEnabled(False)
            allowed.connect(each.setEnabled)
        self.landmarks.setCheckable(True)
        self.landmarks.setChecked(True)
        self.landmarks.toggled.connect(self.view.set_marked)
        self.place.setCheckable(True)
        self.place.toggled.connect(self.view.set_placing)
        self.place.triggered.connect(lambda: self.view.setFocus(Qt.FocusReason.OtherFocusReason))
        self.addActions(self.menu_actions())

    def _show(self, marking: LandmarkEdit) -> None:
        self.fitting.cancel()
        self.notice.clear()
        before, self.marking = self.face, marking
        self._pins = marking.chosen.pins if marking.chosen else {}
        self.view.set_faces([each.face for each in marking.faces], self.face, self._pins)
        has_photo = self.view.pixels is not None
        self.place.setEnabled(has_photo)
        self.place.setChecked(has_photo and not marking.faces)
        self.view.set_placing(self.place.isChecked())
        self.next_face.setEnabled(len(marking.faces) > 1)
        self.reset.setEnabled(bool(self._pins))
        self._guide()
        if self.face is not before:
            self.face_changed.emit()

    def _guide(self) -> None:
        count = len(self.marking.faces)
        if self.place.isChecked():
            hint = "Click the person's right eye (on the left if upright), then the other."
            self.hint.setText(hint if count else f"No face was found. {hint}")
        elif self.marking.index is None:
            self.hint.setText(f"{count} faces were found. Click one." if count else "")
        elif self._pins:
            self.hint.setText(f"{len(self._pins)} pinned. Right-click a pin to free it.")
        else:
            which = f"Face {self.marking.index + 1} of {count}. " if count > 1 else ""
            self.hint.setText(
                f"{which}Drag a landmark to pin it. The others follow, refitted to the photo."
            )

    def _commit(self, text: str, marking: LandmarkEdit) -> None:
        self.undo_stack.push(UndoStep(text, self._show, self.marking, marking))

    def _pick(self, index: int) -> None:
        self._commit("choice of face", replace(self.marking, index=index))
        self.view.show_face()

    def _pick_next(self) -> None:
        index = self.marking.index
        self._pick(0 if index is None else (index + 1) % len(self.marking.faces))

    def _unpin(self, point: int) -> None:
        if point in self._pins:
            self._refit({index: place for index, place in self._pins.items() if index != point})

    def _refit(self, pins: Pins) -> None:
        pixels, marking = self.view.pixels, self.marking
        assert pixels is not None and marking.chosen
        found, self._pins = marking.chosen.found, pins

        def work() -> LandmarkEdit:
            from canthus.face.masm import refit

            # Always from the face as found, so that the same pins give the same landmarks.
            return marking.corrected(refit(pixels, found, dict(pins)) if pins else found, pins)

        self.fitting.start(work, lambda after: self._commit("correction", after))

    def _place_eye(self, eyes: list[tuple[float, float]]) -> None:
        if len(eyes) < 2:
            self.hint.setText("Now click the other eye.")
            return
        pixels, faces = self.view.pixels, self.marking.faces
        assert pixels is not None
        self.view.set_placing(True)

        def placed(face: Face) -> None:
            self._commit(
                "placing of eyes", LandmarkEdit((*faces, Marked(face, face, {})), len(faces))
            )
            self.view.show_face()

        self.fitting.start(
            lambda: self._state.engine().finder.place(pixels, np.array(eyes, float)), placed
        )

    def _fail(self, message: str) -> None:
        self._show(self.marking)
        self.notice.error(message)
