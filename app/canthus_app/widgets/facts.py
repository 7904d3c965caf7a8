"""A short table of names and values."""

from collections.abc import Iterable

from PySide6.QtWidgets import QFormLayout, QWidget

from canthus_app.widgets.text import ElidedLabel


class Facts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: list[tuple[str, str]] = []
        self._form = QFormLayout(self, horizontalSpacing=12, verticalSpacing=3)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def state(self, facts: Iterable[tuple[str, str]]) -> None:
        self.shown = list(facts)
        while self._form.rowCount():
            self._form.removeRow(0)
        for name, value in self.shown:
            label = ElidedLabel(name, "muted")
            label.setFixedWidth(min(label.sizeHint().width(), 150))
            self._form.addRow(label, ElidedLabel(value))
