"""Setting a probe's preparation, with a live preview."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QDoubleSpinBox, QSpinBox, QWidget

from canthus.arrays import Floats, Pixels
from canthus.media.display import MAX_ASPECT
from canthus.media.photo import Photo, decode
from canthus.media.preparation import MAX_SMOOTHING, UNPREPARED, Preparation
from canthus.media.tone import Tone, histogram
from canthus_app.jobs import Job
from canthus_app.search.crop_view import CropView
from canthus_app.widgets.choices import ASPECTS, STATED
from canthus_app.widgets.controls import action, button, column, combo, holder, row, tool_button
from canthus_app.widgets.levels import Levels
from canthus_app.widgets.prompt import Prompt, form
from canthus_app.widgets.text import Label

FIELDS = {
    None: (STATED, "The top field of a video that is flagged as interlaced, and otherwise both"),
    "top": ("Top", "Lines 1, 3, 5 and so on. One field removes the comb from a moving face."),
    "bottom": ("Bottom", "Lines 2, 4, 6 and so on"),
    "both": ("Both", "Every line"),
}
_MOVING = {"aspect", "rotation", "mirror"}  # the steps that move a crop's pixels from under it
_HINT = (
    "Drag on the picture to crop it, after setting the aspect, rotation and mirror. The wheel"
    " zooms. The original stays as it is, and the case keeps every step."
)


class PrepareDialog(Prompt):
    prepared = Signal(Preparation)

    def __init__(self, parent: QWidget, photo: Photo) -> None:
        super().__init__(parent, "Prepare the probe", "Use this picture")
        self._photo, self.preparation = photo, photo.preparation
        self.previewing, self.view = Job(self), CropView()
        self.steps = Label(role="caption", wrap=True)
        self.steps.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._make_controls()
        self._lay_out()
        self._connect()
        self.resize(1000, 620)
        self._show_controls()
        self._preview()

    def go_on(self) -> None:
        self.accept()
        self.prepared.emit(self.preparation)

    def _make_controls(self) -> None:
        self.field = combo("Field of an interlaced frame", FIELDS, None)
        self.shape = combo("Pixel shape", ASPECTS, None)
        self.shape.setPlaceholderText("Other")
        self.aspect = _number(
            "A pixel's width over its height", 1 / MAX_ASPECT, MAX_ASPECT, 3, 0.05
        )
        self.rotation = _number("Rotation, clockwise", -360, 360, 1, 1, "°")
        self.smoothing = _number("Sigma of a Gaussian blur", 0, MAX_SMOOTHING, 1, 0.1, " px")
        self.mirror, self.grey = QCheckBox("Mirror"), QCheckBox("Grey")
        self.levels = Levels("Levels")
        self.crop = [QSpinBox() for _ in range(4)]
        for box, name in zip(self.crop, ("X", "Y", "Width", "Height")):
            box.setKeyboardTracking(False)
            box.setPrefix(f"{name} ")
            box.setAccessibleName(f"Crop: {name}")
        self.uncrop = action(self, "No crop", lambda: self._change(crop=None), icon="close")
        self.reset = button("Discard every step", lambda: self._set(UNPREPARED))
        self.reset.setAutoDefault(False)

    def _lay_out(self) -> None:
        left = action(self, "Turn a quarter anticlockwise", partial(self._turn, -90), icon="undo")
        right = action(self, "Turn a quarter clockwise", partial(self._turn, 90), icon="redo")
        turning = row(self.rotation, tool_button(left), tool_button(right), self.mirror, spacing=4)
        boxes = column(row(*self.crop[:2], spacing=4), row(*self.crop[2:], spacing=4), spacing=4)
        controls = form(
            ("Field", self.field),
            ("Aspect", holder(row(self.shape, self.aspect, spacing=4))),
            ("Rotation", holder(turning)),
            ("Crop", holder(row(boxes, tool_button(self.uncrop), spacing=4))),
            ("Smoothing", self.smoothing),
            ("Levels", holder(row(self.levels, self.grey))),
        )
        side = column(controls, self.steps, spacing=12)
        side.setStretch(1, 1)
        panel = holder(side)
        panel.setFixedWidth(self.fontMetrics().averageCharWidth() * 46)
        picture = column(self.view, Label(_HINT, "caption", wrap=True))
        picture.setStretch(0, 1)
        self.body.addLayout(row(picture, panel, spacing=16))
        self.buttons.addButton(self.reset, QDialogButtonBox.ButtonRole.ResetRole)

    def _connect(self) -> None:
        change = self._change
        self.field.currentIndexChanged.connect(lambda: change(field=self.field.currentData()))
        self.shape.currentIndexChanged.connect(lambda: change(aspect=self.shape.currentData()))
        self.aspect.valueChanged.connect(lambda value: change(aspect=round(value, 3)))
        self.rotation.valueChanged.connect(lambda value: change(rotation=round(value, 1)))
        self.smoothing.valueChanged.connect(lambda value: change(smoothing=round(value, 1)))
        self.mirror.toggled.connect(lambda on: change(mirror=on))
        self.grey.toggled.connect(lambda on: change(levels=replace(self.levels.tone, grey=on)))
        self.levels.changed.connect(lambda tone: change(levels=tone))
        self.view.cropped.connect(lambda crop: change(crop=tuple(crop)))
        for box in self.crop:
            box.valueChanged.connect(self._type_crop)
        self.previewing.failed.connect(self._fail)

    def _turn(self, degrees: int) -> None:
        self._change(rotation=round(180 - (180 - self.preparation.rotation - degrees) % 360, 1))

    def _type_crop(self) -> None:
        (x, y, across, down), (width, height) = (b.value() for b in self.crop), self._size()
        crop = x, y, min(across, width - x), min(down, height - y)
        self._change(crop=None if crop == (0, 0, width, height) else crop)

    def _change(self, **steps: Any) -> None:
        if steps.keys() & _MOVING:
            steps["crop"] = None
        self._set(replace(self.preparation, **steps))

    def _set(self, preparation: Preparation) -> None:
        before, self.preparation = self.preparation, preparation
        if replace(before, crop=None) != replace(preparation, crop=None):
            self._preview()
        self._show_controls()

    def _size(self) -> tuple[int, int]:
        height, width = (1, 1) if self.view.pixels is None else self.view.pixels.shape[:2]
        return width, height

    def _show_controls(self) -> None:
        chosen, (width, height) = self.preparation, self._size()
        with ExitStack() as stack:
            numbers = self.aspect, self.rotation, self.smoothing, *self.crop
            for control in (self.field, self.shape, self.mirror, self.grey, *numbers):
                stack.enter_context(QSignalBlocker(control))
            self.field.setCurrentIndex(list(FIELDS).index(chosen.field))
            usual = chosen.aspect in ASPECTS
            self.shape.setCurrentIndex(list(ASPECTS).index(chosen.aspect) if usual else -1)
            self.aspect.setValue(chosen.aspect or self._photo.aspect)
            self.rotation.setValue(chosen.rotation)
            self.smoothing.setValue(chosen.smoothing)
            self.mirror.setChecked(chosen.mirror)
            self.grey.setChecked(chosen.levels.grey)
            ranges = (0, width - 1), (0, height - 1), (1, width), (1, height)
            for box, limits, value in zip(self.crop, ranges, chosen.crop or (0, 0, width, height)):
                box.setRange(*limits)
                box.setValue(value)
        self.levels.set_tone(chosen.levels)
        self.view.set_crop(chosen.crop)
        self.uncrop.setEnabled(chosen.crop is not None)
        self.reset.setEnabled(chosen != UNPREPARED)
        self.steps.setText("\n".join(chosen.steps()) or "Nothing is changed.")

    def _preview(self) -> None:
        self.previewing.start(partial(_uncropped, self._photo, self.preparation), self._show)

    def _show(self, preview: tuple[Photo, Floats, Pixels]) -> None:
        self._photo, shares, pixels = preview
        self.view.set_photo(pixels, keep_view=pixels.shape[1::-1] == self._size())
        self.levels.set_histogram(shares)
        self.notice.clear()
        self.proceed.setEnabled(True)
        self._show_controls()

    def _fail(self, problem: str) -> None:
        self.notice.error(problem)
        self.proceed.setEnabled(False)


def _uncropped(photo: Photo, preparation: Preparation) -> tuple[Photo, Floats, Pixels]:
    """The photo before its crop and levels, its histogram, and its pixels under the levels."""
    whole = decode(photo, replace(preparation, crop=None, levels=Tone()))
    return whole, histogram(whole.pixels), preparation.levels.apply(whole.pixels)


def _number(
    name: str, least: float, most: float, decimals: int, step: float, suffix: str = ""
) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, singleStep=step, suffix=suffix)
    box.setKeyboardTracking(False)
    box.setRange(least, most)
    box.setAccessibleName(name)
    box.setToolTip(name)
    return box
