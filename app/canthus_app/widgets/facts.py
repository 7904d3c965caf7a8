"""A short table of names and values."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFormLayout, QSpacerItem, QWidget

from canthus_app.widgets.text import ElidedLabel


class Facts(QWidget):
    def __init__(self, longest_name: str = "A name of a usual length") -> None:
        """A longer name, such as a user's own field can have, is shortened to that one's width."""
        super().__init__()
        self._name_width = ElidedLabel(longest_name).sizeHint().width()
        self.shown: list[tuple[str, str]] = []
        self._form = QFormLayout(self, horizontalSpacing=12, verticalSpacing=3)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def state(self, *groups: Sequence[tuple[str, str]]) -> None:
        self.shown = [fact for group in groups for fact in group]
        while self._form.rowCount():
            self._form.removeRow(0)
        for number, group in enumerate(filter(None, groups)):
            if number:
                self._form.addItem(QSpacerItem(0, 6))
            for name, value in group:
                label = ElidedLabel(name, "muted")
                label.setFixedWidth(min(label.sizeHint().width(), self._name_width))
                self._form.addRow(label, ElidedLabel(value))
