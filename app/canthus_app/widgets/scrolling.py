"""Parts one under another, which scroll where they are too many."""

from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from canthus_app.widgets.controls import column, holder


def scrolling(*parts: QWidget | QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(holder(column(*parts, None)))
    return area
