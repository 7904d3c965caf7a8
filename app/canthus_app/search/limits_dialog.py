"""Limiting a search to subjects with certain values in their fields."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QScrollArea,
    QWidget,
)

from canthus.gallery import ranges
from canthus.gallery.browse import field_values
from canthus.gallery.gallery import Gallery
from canthus_app.jobs import Job
from canthus_app.theme import MARGIN
from canthus_app.widgets.controls import column, holder
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.text import Label

_Button = QDialogButtonBox.StandardButton


class LimitsDialog(QDialog):
    def __init__(
        self, parent: QWidget, gallery: Gallery, fields: Sequence[str], where: Mapping[str, str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Limit the search")
        self.boxes = {name: QComboBox(editable=True) for name in fields}
        form = QFormLayout(horizontalSpacing=MARGIN)
        form.setContentsMargins(0, 0, 0, 0)
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setAccessibleName(name)
            box.setMinimumContentsLength(16)
            box.setEditText(where.get(name, ""))
            if edit := box.lineEdit():
                edit.setPlaceholderText("Any")
            form.addRow(Label(name), box)
        scroll, notice = QScrollArea(widgetResizable=True), Notice()
        scroll.setWidget(holder(form))
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel, self)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        advice = "Only people with all of these values are searched. Anyone whose record lacks a "
        advice += f"value, or has it wrong, is left out. {ranges.ADVICE}"
        layout = column(Label(advice, "muted", wrap=True), scroll, notice, buttons, spacing=MARGIN)
        layout.setContentsMargins(*[MARGIN + 4] * 4)
        self.setLayout(layout)
        self.resize(480, min(150 + 36 * len(fields), 560))
        self.boxes[fields[0]].setFocus()
        self.job = Job(self)
        self.job.failed.connect(notice.error)
        self.job.start(lambda: [field_values(gallery, name) for name in fields], self._suggest)

    def where(self) -> dict[str, str]:
        typed = {name: box.currentText().strip() for name, box in self.boxes.items()}
        return {name: value for name, value in typed.items() if value}

    def _suggest(self, values: list[list[str]]) -> None:
        for box, commonest in zip(self.boxes.values(), values):
            typed = box.currentText()
            box.addItems(sorted(commonest, key=str.casefold))
            box.setCurrentIndex(-1)
            box.setEditText(typed)
